"""The tables of all that the study could show, as frozen when it opened."""

from collections.abc import Iterator, Sequence

from explanations.fluent.mixes import MIXES
from study.export.table import Column, Row, Table
from study.materials import materials_for
from study.models import Study

ITEM = Column("item", "string", "The source's own id, such as the MovieLens movieId.")
TITLE = Column("title", "string", "The item's title.")
SYNOPSIS_SOURCE = Column(
    "synopsis_source", "string", "Who wrote the synopsis, such as model-written."
)


def _items(study: Study, columns: Sequence[Column]) -> Iterator[Row]:
    for item in materials_for(study).items.values():
        shown = item.key, item.title, item.year, item.synopsis, item.synopsis_source
        yield *shown, bool(item.aspects), item.ratings, item.poster


def _aspects(study: Study, columns: Sequence[Column]) -> Iterator[Row]:
    for item in materials_for(study).items.values():
        for sentiment, positive in (("positive", True), ("negative", False)):
            ranked = (aspect for aspect in item.aspects if aspect["positive"] == positive)
            for rank, aspect in enumerate(ranked, 1):
                yield item.key, sentiment, aspect["text"], aspect["link"], rank, aspect["source"]


def _explanations(study: Study, columns: Sequence[Column]) -> Iterator[Row]:
    for item in materials_for(study).items.values():
        sources = {aspect["text"]: aspect["source"] for aspect in item.aspects}
        for mix in MIXES:
            if fluent := item.texts.get(mix.key):
                phrases = mix.select(item.phrases(True), item.phrases(False))
                source = "; ".join(sorted({sources[phrase.text] for phrase in phrases}))
                shown = item.key, mix.positives, mix.negatives, mix.order, fluent["text"]
                yield *shown, fluent["writer"], source


ITEMS = Table(
    "items",
    "One row for each item in the pool, most rated first.",
    ["item"],
    [
        ITEM,
        TITLE,
        Column("year", "integer", "The year shown beside the title."),
        Column("synopsis", "string", "The synopsis on its card."),
        SYNOPSIS_SOURCE,
        Column("recommendable", "boolean", "Whether it has four aspects of each sign."),
        Column("training_ratings", "integer", "Its ratings in the recommender's training data."),
        Column("poster", "string", "Its poster in the media folder. Images are not exported."),
    ],
    _items,
)

ASPECTS = Table(
    "aspects",
    "One row for each aspect of a recommendable item.",
    ["item", "sentiment", "rank"],
    [
        ITEM,
        Column("sentiment", "string", "The aspect's sign.", values=("positive", "negative")),
        Column("text", "string", "The aspect's words."),
        Column("link", "string", "The verb that joins it to the item.", values=("is", "has")),
        Column("rank", "integer", "A card with k aspects of this sign shows ranks 1 to k."),
        Column("source", "string", "Who wrote the aspect, such as model-written."),
    ],
    _aspects,
)

EXPLANATIONS = Table(
    "explanations",
    "One row for each fluent text, whether or not anyone met it.",
    ["item", "positives", "aspect_order"],
    [
        ITEM,
        Column("positives", "integer", "How many positive aspects it holds."),
        Column("negatives", "integer", "How many negative aspects it holds."),
        Column(
            "aspect_order",
            "string",
            "P: positive aspects first. N: negative first. Empty if all have one sign.",
            values=("P", "N"),
        ),
        Column("text", "string", "The words."),
        Column("writer", "string", "What wrote them: the template, a language model or a person."),
        Column("aspect_source", "string", "Who wrote its aspects, such as model-written."),
    ],
    _explanations,
)
