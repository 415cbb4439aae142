"""The tables of what each participant was shown and answered, in both stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from django.db.models import F, Q, QuerySet, Value

from study.analysis.choices import FORMAT_CONTRAST, SCREEN_POSITIONS
from study.blinding import is_interim
from study.design.conditions import BUCKETS, GENERATED
from study.export.people import INCLUDED, PARTICIPANT, SIMULATED, SLOT
from study.export.stimuli import ITEM, SYNOPSIS_SOURCE, TITLE
from study.export.table import Column, Row, Table, stored, stream
from study.materials import materials_for
from study.models import Card, RatingPage, Study, Trial
from study.participation.stages.rating import ANSWERS

PAGE = Column("page", "integer", "The page of stage 1, from 1.", "number")
POSITION = Column("position", "integer", "The trial's place in the participant's order, 1 to 12.")
TIMING = [
    Column("response_ms", "integer", "From shown_at to answered_at, in milliseconds."),
    Column("browser_ms", "integer", "Time on the page by the browser. Empty without JavaScript."),
    Column("hidden_ms", "integer", "Time for which the browser's tab was hidden."),
    Column("shown_at", "datetime", "When the server first sent the page."),
    Column("answered_at", "datetime", "When the server stored the answer."),
]


def _answered_pages(study: Study) -> QuerySet[RatingPage]:
    pages = RatingPage.objects.filter(participant__study=study, answered_at__isnull=False)
    return pages.order_by("participant_id", "number")


def _ratings(study: Study, columns: Sequence[Column]) -> Iterator[Row]:
    pages = stream(_answered_pages(study), PARTICIPANT.lookup, "number", "items", "answers")
    for person, number, items, answers in pages:
        for key in items:
            yield person, key, answers[key], number


def trials_of(study: Study) -> QuerySet[Trial]:
    trials = Trial.objects.filter(participant__study=study).annotate(
        interim=Value(is_interim(study))
    )
    return trials.order_by("participant_id", "position")


def _cards(study: Study, columns: Sequence[Column]) -> Iterator[Row]:
    items = materials_for(study).items

    @cache
    def frozen(key: str, positives: int, negatives: int) -> dict[str, str]:
        item = items[key]
        shown = item.phrases(True)[:positives] + item.phrases(False)[:negatives]
        texts = {phrase.text for phrase in shown}
        sources = sorted({aspect["source"] for aspect in item.aspects if aspect["text"] in texts})
        return {
            "title": item.title,
            "aspect_source": "; ".join(sources),
            "synopsis_source": item.synopsis_source,
        }

    cards = Card.objects.filter(trial__participant__study=study)
    cards = cards.order_by("trial__participant_id", "trial__position", "screen_position")
    header = [column.name for column in columns]
    lookups = {column.name: column.lookup for column in columns if column.source is not _FROZEN}
    for values in stream(cards, *lookups.values()):
        card = dict(zip(lookups, values, strict=True))
        card |= frozen(card["item"], card["positives"], card["negatives"])
        yield tuple(map(card.__getitem__, header))


_FROZEN = object()  # the source of what a card takes from the study's snapshot

RATINGS = Table(
    "ratings",
    "One row for each answer in stage 1. An item without a row was not asked: it is not unseen.",
    ["participant", "item"],
    [
        PARTICIPANT,
        ITEM,
        Column("answer", "string", "The answer, after any correction.", values=ANSWERS),
        PAGE,
    ],
    _ratings,
)

RATING_PAGES = Table(
    "rating_pages",
    "One row for each answered page of stage 1, with its timing.",
    ["participant", "page"],
    [
        PARTICIPANT,
        PAGE,
        Column("corrections", "integer", "How often they went back and changed the page."),
        *TIMING,
        Column("check_expected", "string", "The answer that its attention check asked for."),
        Column("check_answer", "string", "The answer given to that check."),
        Column(
            "after_freeze",
            "boolean",
            "Whether a quick stage 1 had frozen the ranking, so that these answers only "
            "confirmed that items were unseen.",
        ),
    ],
    stored(_answered_pages),
)

TRIALS = Table(
    "trials",
    "One row for each trial. All twelve are stored before the first is shown, so someone who "
    "left has trials without a choice.",
    ["participant", "position"],
    [
        PARTICIPANT,
        replace(INCLUDED, source="participant__included"),
        replace(SLOT, source="participant__claim__slot__number"),
        POSITION,
        Column(
            "condition",
            "integer",
            "1 and 2: no explanation, unless the format is generated. 3 and 4: no bias. 5 and 6: "
            "dose +1. 7 and 8: -1. 9 and 10: +2. 11 and 12: -2. From 3 on, odd ones are itemized "
            "and even ones fluent.",
        ),
        Column(
            "format",
            "string",
            "How the cards were explained. Generated trials are not analysed.",
            values=list(dict.fromkeys([*FORMAT_CONTRAST, GENERATED])),
        ),
        Column("dose", "integer", "The biased card's positive aspects, less 2: from -2 to +2."),
        Column("triple", "integer", "Which of the participant's triples was shown, 1 to 12."),
        Column("biased_bucket", "string", "The biased card's bucket, if any.", values=BUCKETS),
        Column(
            "screen_order",
            "string",
            "The cards' buckets, from the first on the screen to the last.",
            values=list(SCREEN_POSITIONS),
        ),
        Column(
            "aspect_order",
            "string",
            "P: positive aspects first. N: negative first. Empty without aspects.",
            values=("P", "N"),
        ),
        Column("chosen_bucket", "string", "The chosen card's bucket.", values=BUCKETS),
        Column("chosen_item", "string", "The chosen card's item."),
        *TIMING,
        replace(SIMULATED, source="participant__simulated"),
        # With these two, this table alone gives the whole analysis.
        Column("status", "string", "As in participants.", "participant__status"),
        Column("interim", "boolean", "True if the study was a real one, and had not closed."),
    ],
    stored(trials_of),
)

CARDS = Table(
    "cards",
    "One row for each of a trial's three cards, with its exact words and who wrote them.",
    ["participant", "position", "screen_position"],
    [
        replace(PARTICIPANT, source="trial__participant__public_id"),
        replace(POSITION, source="trial__position"),
        Column("screen_position", "integer", "The card's place on the screen, 1 to 3."),
        ITEM,
        replace(TITLE, source=_FROZEN),
        Column(
            "bucket",
            "string",
            "The item's third of the participant's ranking. A is the best.",
            values=BUCKETS,
        ),
        Column("rank", "integer", "The item's rank for this participant, from 1."),
        Column("candidates", "integer", "n, the number of items that were ranked."),
        Column("positives", "integer", "How many positive aspects the card showed."),
        Column("negatives", "integer", "How many negative aspects it showed."),
        Column(
            "explanation",
            "string",
            "The words shown. Itemized aspects are joined by semicolons, each with (+) or (-) "
            "for its thumb.",
        ),
        Column(
            "chosen",
            "boolean",
            "Whether this card was chosen. False on all three if the trial was not answered.",
            Q(item=F("trial__chosen_item")),
        ),
        Column(
            "writer",
            "string",
            "What wrote a fluent or generated explanation. A generated one has erra, or fallback "
            "and why ERRA's sentence was not shown.",
        ),
        Column("aspect_source", "string", "Who wrote its aspects, such as model-written.", _FROZEN),
        replace(SYNOPSIS_SOURCE, source=_FROZEN),
    ],
    _cards,
)
