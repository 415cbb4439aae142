"""What the kinds share whose texts are stored with the catalog and frozen at opening."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from explanations.explainers.base import Stock

if TYPE_CHECKING:
    from recommender.models import Catalog

FIELDS = ("text", "image", "alt", "writer", "model_version", "basis")

Frozen = dict[str, str]
"""By `FIELDS`."""


def freeze_texts(catalog: "Catalog", stock: Stock, template: str = "") -> dict[str, Any]:
    """Its texts at the design's doses, by item and then by dose."""
    rows = catalog.items.filter(
        own_texts__explainer=stock.name,
        own_texts__template=template,
        own_texts__dose__in=stock.doses,
    ).values_list("key", "own_texts__dose", *(f"own_texts__{name}" for name in FIELDS))
    texts: dict[str, dict[str, Frozen]] = defaultdict(dict)
    for key, dose, *values in rows:
        texts[key][str(dose)] = dict(zip(FIELDS, values, strict=True))
    return {"template": template, "texts": dict(texts)}


def frozen_text(stock: Stock, item: str, dose: int) -> Frozen | None:
    found: Frozen | None = stock.data.get("texts", {}).get(item, {}).get(str(dose))
    return found


def frozen_texts(stock: Stock) -> Iterator[Frozen]:
    for by_dose in stock.data.get("texts", {}).values():
        yield from (each for each in by_dose.values() if each["text"] or each["image"])


def writer_of(text: Frozen) -> str:
    return ": ".join(filter(None, [text["writer"], text["model_version"]]))[:200]


def writers(stock: Stock) -> str:
    """Like: 380 by openai: gpt-6, 20 by researcher."""
    counts = Counter(map(writer_of, frozen_texts(stock)))
    return ", ".join(f"{count:,} by {writer}" for writer, count in counts.most_common())
