"""An opened study's snapshot, as participant code reads it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.core.files.storage import default_storage
from django.utils.safestring import SafeString

from explanations.fluent.mixes import Phrase
from recommender.algorithms.ensemble import Ensemble
from recommender.catalogs import load_ensemble
from recommender.models import MODEL_WRITTEN
from study.models import Snapshot, Study
from study.wording import as_html


@dataclass(frozen=True)
class FrozenItem:
    key: str
    title: str
    year: int | None
    synopsis: str
    synopsis_source: str
    poster: str
    ratings: int
    aspects: list[dict[str, Any]]
    """Each has text, link, positive and source. Empty unless the item is recommendable."""
    texts: dict[str, dict[str, str]]
    """By mix key; each has text, writer and model_version."""

    def phrases(self, positive: bool) -> list[Phrase]:
        return [
            Phrase(aspect["text"], aspect["link"], positive)
            for aspect in self.aspects
            if aspect["positive"] == positive
        ]

    def label(self) -> dict[str, Any]:
        """How the item is named to a participant."""
        poster = default_storage.url(self.poster) if self.poster else ""
        return {"item": self.key, "title": self.title, "year": self.year, "poster": poster}


class Materials:
    def __init__(self, content: dict[str, Any]) -> None:
        self.content = content
        self.title: str = content["title"]
        self.catalog: dict[str, str] = content["catalog"]
        self.design: dict[str, Any] = content["design"]
        self.questions: list[dict[str, Any]] = content["questions"]
        self.consent_version: str = content["consent_version"]
        # Most rated first.
        self.items = {item["key"]: FrozenItem(**item) for item in content["items"]}
        self.asked = list(self.items)[: self.design["items_to_rate"]]
        self.recommendable = frozenset(key for key, item in self.items.items() if item.aspects)

    @property
    def ensemble(self) -> Ensemble:
        return load_ensemble(self.catalog["model_file"])

    @cached_property
    def wording(self) -> dict[str, SafeString]:
        return {name: as_html(text) for name, text in self.content["wording"].items()}

    @cached_property
    def model_written(self) -> bool:
        """Whether a language model wrote any aspect that can be shown."""
        sources = {aspect["source"] for item in self.items.values() for aspect in item.aspects}
        return any(source.startswith(MODEL_WRITTEN) for source in sources)


def materials_for(study: Study) -> Materials:
    assert study.snapshot_id, "only an opened study has materials"
    return _load(study.snapshot_id)


@lru_cache(maxsize=8)
def _load(digest: str) -> Materials:
    return Materials(Snapshot.objects.get(digest=digest).content)
