"""ERRA's sentences on the cards of condition 2.

The cards are stored with their fallbacks. A worker replaces those, but only while the participant
has not reached a trial, so what is stored is always what was shown.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from explanations.personal import fallback, writer_for
from recommender.jobs.queue import enqueue
from recommender.progress import Progress
from study.materials import FrozenItem, materials_for
from study.models import Card, Participant
from study.participation.elicitation import answers_of

WRITER, UNWRITTEN = "erra", "fallback: late"
Stage = Participant.Stage


def fallback_card(item: FrozenItem, noun: str) -> dict[str, Any]:
    top = item.phrases(positive=True)[0]
    return {
        "positives": 1,
        "aspects": [{"text": top.text, "positive": True}],
        "explanation": fallback(top, noun),
        "writer": UNWRITTEN,
    }


def request_sentences(person: Participant) -> None:
    if not person.simulated:  # they read nothing, and would hold up those who do
        title = f"Sentences for {person.public_id}"
        enqueue(write_sentences, title, arguments={"participant": person.pk}, urgent=True)


def unwritten(person: Participant) -> QuerySet[Card]:
    return Card.objects.filter(trial__participant=person, writer=UNWRITTEN)


def write_sentences(progress: Progress, participant: int) -> str:
    early = Participant.objects.filter(pk=participant, stage__in=[Stage.PREPARING, Stage.WELCOME])
    if (person := early.first()) is None:
        return "Too late: the fallbacks stand."
    cards = list(unwritten(person))
    writer = writer_for(materials_for(person.study).content["erra"]["files"])
    sentences = writer.write(answers_of(person), [card.item for card in cards])
    with transaction.atomic():
        if not early.select_for_update(no_key=True).exists():
            return "Too late: the fallbacks stand."
        for card, sentence in zip(cards, sentences, strict=True):
            if sentence.fault:
                card.writer = f"fallback: {sentence.fault}"
            else:
                card.writer, card.explanation = WRITER, sentence.text
                card.positives, card.aspects = 0, []
            card.save()
        early.filter(stage=Stage.PREPARING).update(stage=Stage.CHOICE, page=1)
    return f"{sum(not s.fault for s in sentences)} of {len(cards)} cards show ERRA's sentence."
