"""The exported tables. Rows stream from the reader connection, so memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet

from study.materials import Materials, materials_for
from study.models import Card, Participant, QuestionAnswer, RatingPage, Study, Trial
from study.reading import READER

Row = Sequence[Any]
TIMING = ("response_ms", "browser_ms", "hidden_ms", "shown_at", "answered_at")


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[str]
    rows: Iterable[Row]


def tables(study: Study, with_identifiers: bool = False) -> list[Table]:
    materials = materials_for(study)
    return [
        _participants(study, with_identifiers),
        _ratings(study),
        _rating_pages(study),
        _trials(study),
        _cards(study, materials),
        _questionnaire(study),
        _items(materials),
        _aspects(materials),
    ]


def _stream(queryset: QuerySet[Any], *fields: Any) -> Iterator[Row]:
    return queryset.using(READER).values_list(*fields).iterator(chunk_size=2000)


def _table(name: str, queryset: QuerySet[Any], *columns: str | tuple[str, Any]) -> Table:
    """A column is a field's name, or a pair of the column's name and its source."""
    pairs = [(column, column) if isinstance(column, str) else column for column in columns]
    return Table(name, [pair[0] for pair in pairs], _stream(queryset, *(p[1] for p in pairs)))


def _participants(study: Study, with_identifiers: bool) -> Table:
    return _table(
        "participants",
        Participant.objects.filter(study=study).order_by("id"),
        ("participant", "public_id"),
        "status",
        "included",
        ("slot", "claim__slot__number"),
        "started_at",
        "finished_at",
        "exclusion_reason",
        "simulated",
        ("elicitation", "study__elicitation"),
        "stage",
        "seed",
        "consent_version",
        "consented_at",
        ("triples", "study__triples"),
        *(("platform_id", "submission_id") if with_identifiers else ()),
    )


def _answered_pages(study: Study) -> QuerySet[RatingPage]:
    pages = RatingPage.objects.filter(participant__study=study, answered_at__isnull=False)
    return pages.order_by("participant_id", "number")


def _ratings(study: Study) -> Table:
    pages = _stream(_answered_pages(study), "participant__public_id", "number", "items", "answers")
    rows = (
        (person, key, answers[key], number)
        for person, number, items, answers in pages
        for key in items
    )
    return Table("ratings", ["participant", "item", "answer", "page"], rows)


def _rating_pages(study: Study) -> Table:
    return _table(
        "rating_pages",
        _answered_pages(study),
        ("participant", "participant__public_id"),
        ("page", "number"),
        "corrections",
        *TIMING,
        "after_freeze",
    )


def _trials(study: Study) -> Table:
    return _table(
        "trials",
        Trial.objects.filter(participant__study=study).order_by("participant_id", "position"),
        ("participant", "participant__public_id"),
        ("included", "participant__included"),
        ("slot", "participant__claim__slot__number"),
        *("position", "condition", "format", "dose", "triple", "biased_bucket"),
        *("screen_order", "aspect_order", "chosen_bucket", "chosen_item"),
        *TIMING,
        ("simulated", "participant__simulated"),
    )


def _cards(study: Study, materials: Materials) -> Table:
    cards = Card.objects.filter(trial__participant__study=study)
    stored = _table(
        "cards",
        cards.order_by("trial__participant_id", "trial__position", "screen_position"),
        ("participant", "trial__participant__public_id"),
        ("position", "trial__position"),
        *("screen_position", "item", "bucket", "rank", "candidates", "positives", "negatives"),
        "explanation",
        ("chosen", Q(item=F("trial__chosen_item"))),
        "writer",
    )

    def with_materials(row: Row) -> Row:
        item = materials.items[row[3]]
        shown = item.phrases(True)[: row[7]] + item.phrases(False)[: row[8]]
        texts = {phrase.text for phrase in shown}
        sources = sorted({a["source"] for a in item.aspects if a["text"] in texts})
        return (*row[:4], item.title, *row[4:], "; ".join(sources), item.synopsis_source)

    columns = [
        *stored.columns[:4],
        "title",
        *stored.columns[4:],
        "aspect_source",
        "synopsis_source",
    ]
    return Table("cards", columns, map(with_materials, stored.rows))


def _questionnaire(study: Study) -> Table:
    return _table(
        "questionnaire",
        QuestionAnswer.objects.filter(participant__study=study).order_by("participant_id", "id"),
        ("participant", "participant__public_id"),
        "question",
        "answer",
    )


def _items(materials: Materials) -> Table:
    return Table(
        "items",
        ["item", "title", "year", "synopsis", "synopsis_source", "recommendable"],
        (
            (i.key, i.title, i.year, i.synopsis, i.synopsis_source, bool(i.aspects))
            for i in materials.items.values()
        ),
    )


def _aspects(materials: Materials) -> Table:
    rows = (
        (item.key, sentiment, aspect["text"], aspect["link"], rank, aspect["source"])
        for item in materials.items.values()
        for sentiment, positive in (("positive", True), ("negative", False))
        for rank, aspect in enumerate((a for a in item.aspects if a["positive"] == positive), 1)
    )
    return Table("aspects", ["item", "sentiment", "text", "link", "rank", "source"], rows)
