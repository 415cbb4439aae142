"""An item's card in every condition, made by the code and templates that participants get."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render

from explanations.fluent.mixes import Mix
from explanations.materials import materials_of_item
from recommender.admin.pages import back_to, page_of
from recommender.errors import SlantError
from recommender.models import Catalog
from study.design.conditions import CONDITIONS, GENERATED, GENERATED_CONDITION, Condition
from study.launch.freezing import freeze_item
from study.materials import FrozenItem, materials_for
from study.models import Card, Study
from study.participation import generated
from study.participation.stages.choice import card_content
from study.participation.trials import explain

Sections = dict[int, tuple[str, list[dict[str, Any]]]]
"""By condition: its description, and its cards with their captions."""

_ORDERS = {"P": "Positives first", "N": "Negatives first", "": "Either order"}


@page_of(Catalog, "cards")
def cards(request: HttpRequest, catalog: Catalog) -> HttpResponseBase:
    items = list(catalog.items.all())
    item = FrozenItem(**freeze_item(materials_of_item(_chosen(request, items))))
    return _page(request, catalog, items, item, _sections(item))


@page_of(Study, "cards")
def frozen_cards(request: HttpRequest, study: Study) -> HttpResponseBase:
    if not study.snapshot_id:
        raise SlantError("A draft has frozen no cards yet. Preview them from its catalog.")
    materials = materials_for(study)
    items = sorted(materials.items.values(), key=lambda item: item.title)
    item = _chosen(request, items)
    sections = _sections(item)
    if materials.design["generated"] and item.aspects:
        card = Card(**generated.fallback_card(item, materials.catalog["noun"]))
        caption = "The fallback. Each participant’s own sentence is written for them."
        variant = {"caption": caption, "card": card_content(item, card, GENERATED)}
        sections[GENERATED_CONDITION] = (GENERATED, [variant])
    return _page(request, study, items, item, sections)


def _chosen(request: HttpRequest, items: Sequence[Any]) -> Any:
    key = request.GET.get("item")
    for item in items:
        if key in (None, item.key):
            return item
    raise Http404


def _page(
    request: HttpRequest,
    owner: Catalog | Study,
    items: Sequence[Any],
    item: FrozenItem,
    sections: Sections,
) -> HttpResponseBase:
    context = {
        "owner": owner,
        "back": back_to(owner).url,
        "frozen": isinstance(owner, Study),
        "items": items,
        "item": item,
        "sections": sections,
    }
    return render(request, "admin/study/cards.html", context)


def _sections(item: FrozenItem) -> Sections:
    sections: Sections = {}
    for number, condition in CONDITIONS.items():
        if condition.format == "none":
            plain = card_content(item, Card(), condition.format)
            sections[number] = ("no explanation", [{"card": plain}])
        elif item.aspects:
            dose = f"dose {condition.dose:+d}" if condition.biased else "neutral"
            sections[number] = (f"{condition.format}, {dose}", list(_variants(item, condition)))
    return sections


def _variants(item: FrozenItem, condition: Condition) -> Iterator[dict[str, Any]]:
    """The card in each aspect order that changes it. One whose text is not written has no card."""
    format, dose = condition.format, condition.dose
    for mix in dict.fromkeys([Mix.for_dose(dose, "P"), Mix.for_dose(dose, "N")]):
        caption = f"{mix.positives} / {mix.negatives} · {_ORDERS[mix.order]}"
        if format == "fluent" and mix.key not in item.texts:
            yield {"caption": caption}
        else:
            card = Card(**explain(item, format, dose, mix.order))
            writer = f" · Writer: {card.writer}" if card.writer else ""
            yield {"caption": caption + writer, "card": card_content(item, card, format)}
