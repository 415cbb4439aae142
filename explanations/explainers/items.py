"""An item as a study froze it."""

from dataclasses import dataclass

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from explanations.fluent.mixes import Link, Mix, Phrase


class FrozenAspect(TypedDict):
    text: str
    link: Link
    positive: bool
    source: str


class FrozenText(TypedDict):
    text: str
    writer: str
    model_version: str


@dataclass(frozen=True)
class FrozenItem:
    key: str
    title: str
    year: int | None
    synopsis: str
    synopsis_source: str
    poster: str
    ratings: int
    aspects: list[FrozenAspect]
    """Best first within each sign. Empty unless there are four or more of each."""
    texts: dict[str, FrozenText]
    """The fluent ones, by mix key."""

    def phrases(self, positive: bool) -> list[Phrase]:
        return [
            Phrase(aspect["text"], aspect["link"], positive)
            for aspect in self.aspects
            if aspect["positive"] == positive
        ]

    def mixed(self, mix: Mix) -> list[Phrase]:
        return mix.select(self.phrases(positive=True), self.phrases(positive=False))
