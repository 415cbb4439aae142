"""Words that are made for each person, behind the wait page.

Their cards are stored as fallbacks. A worker fills them in, but only while the participant has
not reached a trial, so what is stored is always what was shown.
"""

from typing import Any, cast

from django.db import transaction
from django.db.models import QuerySet

from explanations.explainers.base import Reader, Wanted, Words
from recommender.jobs.queue import enqueue
from recommender.progress import Progress
from study.materials import materials_for
from study.models import Card, Participant
from study.participation.elicitation import answers_of

FALLBACK = "fallback: "
"""Starts a card's `writer` if its own words are missing. The reason follows."""
UNWRITTEN, SIMULATED = f"{FALLBACK}late", "simulated"
Stage = Participant.Stage


def inscribe(card: Card, words: Words) -> None:
    card.explanation, card.writer = words.text, words.writer
    card.image, card.alt = words.image, words.alt
    card.aspects = [{"text": each.text, "positive": each.positive} for each in words.aspects]
    card.positives = sum(each.positive for each in words.aspects)
    card.negatives = len(words.aspects) - card.positives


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
    written = _written(person)
    with transaction.atomic():
        if not early.select_for_update(no_key=True).exists():
            return "Too late: the fallbacks stand."
        for card, words in written:
            if words.fault:
                card.writer = FALLBACK + words.fault
            else:
                inscribe(card, words)
            card.save()
        settle(person)
        early.filter(stage=Stage.PREPARING).update(stage=Stage.CHOICE, page=1)
    return (
        f"{sum(not words.fault for _, words in written)} of {len(written)} cards have their words."
    )


def _written(person: Participant) -> list[tuple[Card, Words]]:
    materials, answers = materials_for(person.study), answers_of(person)
    liked = [materials.items[key].title for key, answer in answers.items() if answer == "liked"]
    reader = Reader(person.public_id, answers, liked)
    waiting = unwritten(person).select_related("trial").order_by("pk")
    written: list[tuple[Card, Words]] = []
    for name, explainer in materials.design.used.items():
        if cards := [card for card in waiting if card.explainer == name]:
            wanted = [
                Wanted(materials.items[card.item], card.dose, cast(Any, card.trial.aspect_order))
                for card in cards
            ]
            words = explainer.write(wanted, reader, materials.stock(name))
            written += zip(cards, words, strict=True)
    return written


def settle(person: Participant) -> None:
    """End the wait. A lone card without words would stand out, so its whole trial loses them."""
    for trial in person.trials.filter(fallback=True).prefetch_related("cards"):
        failed = [card for card in trial.cards.all() if card.writer.startswith(FALLBACK)]
        if not failed:
            trial.fallback = False
            trial.save(update_fields=["fallback"])
        elif not all(card.explanation for card in failed):
            for card in trial.cards.all():
                inscribe(card, Words(writer=card.writer if card in failed else ""))
                card.dose = 0
                card.save()
