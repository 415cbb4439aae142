"""From stage 1's answers to twelve stored trials."""

from datetime import datetime
from typing import Any, cast

from explanations.fluent.mixes import Mix
from recommender.algorithms.offers import Ineligible, Offer
from study.design.conditions import BUCKETS, CONDITIONS, GENERATED, GENERATED_CONDITION
from study.design.plans import Plan, overflow_plan
from study.launch.slots import plan_of
from study.materials import FrozenItem, Materials
from study.models import Card, Participant, Trial
from study.participation import claims, elicitation, generated, places
from study.participation.visit import Visit


def begin_choices(visit: Visit) -> None:
    """End stage 1: with the first trial, the wait for a second sitting, or as ineligible."""
    offer = elicitation.outcome(visit)
    if isinstance(offer, Ineligible):
        visit.end(Participant.Status.INELIGIBLE, offer.reason, rated_at=visit.now)
    elif visit.materials.design["sittings"] == 2:
        visit.advance(
            Participant.Stage.WAITING,
            status=Participant.Status.WAITING,
            ending=Participant.Ending.FIRST_SITTING,
            place_until=None if visit.participant.exclusion_reason else places.FOR_GOOD,
            rated_at=visit.now,
        )
    else:
        visit.advance(Participant.Stage.CHOICE, 1, rated_at=visit.now)
        give_trials(visit, offer, places.idle_deadline(visit.participant.study, visit.now))
        wait_for_sentences(visit)


def wait_for_sentences(visit: Visit) -> None:
    """Hold back the first trial while generated sentences are still being written."""
    if visit.materials.design["generated"] and generated.unwritten(visit.participant).exists():
        visit.advance(Participant.Stage.PREPARING)


def give_trials(visit: Visit, offer: Offer, claim_until: datetime) -> None:
    person, materials = visit.participant, visit.materials
    slot = claims.claim(person, visit.now, claim_until)
    plan = plan_of(slot) if slot else overflow_plan(materials.design["seed"], str(person.seed))
    _store(person, materials, plan, offer)
    if materials.design["generated"]:
        generated.request_sentences(person)


def _store(person: Participant, materials: Materials, plan: Plan, offer: Offer) -> None:
    formats = {number: str(condition.format) for number, condition in CONDITIONS.items()}
    if materials.design["generated"]:
        formats[GENERATED_CONDITION] = GENERATED
    trials = Trial.objects.bulk_create(
        Trial(
            participant=person,
            position=planned.position,
            condition=planned.condition,
            format=formats[planned.condition],
            dose=CONDITIONS[planned.condition].dose,
            triple=planned.triple,
            biased_bucket=planned.biased_bucket,
            screen_order=planned.screen_order,
            aspect_order=planned.aspect_order,
        )
        for planned in plan
    )
    cards = []
    for trial in trials:
        for screen_position, bucket in enumerate(trial.screen_order, 1):
            rank, key = offer.triples[trial.triple - 1][BUCKETS.index(bucket)]
            dose = trial.dose if bucket == trial.biased_bucket else 0
            item = materials.items[key]
            if trial.format == GENERATED:
                words = generated.fallback_card(item, materials.catalog["noun"])
            else:
                words = explain(item, trial.format, dose, trial.aspect_order)
            cards.append(
                Card(
                    trial=trial,
                    screen_position=screen_position,
                    item=key,
                    bucket=bucket,
                    rank=rank,
                    candidates=offer.candidates,
                    **words,
                )
            )
    Card.objects.bulk_create(cards)


def explain(item: FrozenItem, format: str, dose: int, aspect_order: str) -> dict[str, Any]:
    """The fields of a card that hold its explanation."""
    if format == "none":
        return {}
    mix = Mix.for_dose(dose, cast(Any, aspect_order))
    phrases = mix.select(item.phrases(positive=True), item.phrases(positive=False))
    fields = {
        "positives": mix.positives,
        "negatives": mix.negatives,
        "aspects": [{"text": phrase.text, "positive": phrase.positive} for phrase in phrases],
    }
    if format == "itemized":
        listed = (f"{phrase.text} ({'+' if phrase.positive else '-'})" for phrase in phrases)
        return fields | {"explanation": "; ".join(listed)}
    fluent = item.texts[mix.key]
    return fields | {"explanation": fluent["text"], "writer": fluent["writer"]}
