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
from study.design.conditions import CONDITIONS, Condition
from study.launch.freezing import freeze_item
from study.materials import FrozenItem, materials_for
from study.models import Card, Study
from study.participation.stages.choice import card_content
from study.participation.trials import explain

_ORDERS = {"P": "Positives first", "N": "Negatives first", "": "Either order"}


@page_of(Catalog, "cards")
def cards(request: HttpRequest, catalog: Catalog) -> HttpResponseBase:
    items = list(catalog.items.all())
    frozen = FrozenItem(**freeze_item(materials_of_item(_chosen(request, items))))
    return _page(request, catalog, items, frozen, "as a study opened now would show them")


@page_of(Study, "cards")
def frozen_cards(request: HttpRequest, study: Study) -> HttpResponseBase:
    if not study.snapshot_id:
        raise SlantError("A draft has frozen no cards yet. Preview them from its catalog.")
    items = sorted(materials_for(study).items.values(), key=lambda item: item.title)
    return _page(request, study, items, _chosen(request, items), "as this study shows them")


def _chosen(request: HttpRequest, items: Sequence[Any]) -> Any:
    key = request.GET.get("item")
    for item in items:
        if key in (None, item.key):
            return item
    raise Http404


def _page(
    request: HttpRequest, owner: Catalog | Study, items: Sequence[Any], item: FrozenItem, when: str
) -> HttpResponseBase:
    conditions = [c for c in CONDITIONS.values() if c.format == "none" or item.aspects]
    context = {
        "owner": owner,
        "back": back_to(owner).url,
        "when": when,
        "items": items,
        "item": item,
        "conditions": [(condition, list(_variants(item, condition))) for condition in conditions],
    }
    return render(request, "admin/study/cards.html", context)


def _variants(item: FrozenItem, condition: Condition) -> Iterator[dict[str, Any]]:
    """The card in each aspect order that changes it. One whose text is not written has no card."""
    format, dose = condition.format, condition.dose
    mixes = [Mix.for_dose(dose, "P"), Mix.for_dose(dose, "N")]
    for mix in mixes[:1] if format == "none" else dict.fromkeys(mixes):
        caption = (
            "" if format == "none" else f"{mix.positives} / {mix.negatives} · {_ORDERS[mix.order]}"
        )
        if format == "fluent" and mix.key not in item.texts:
            yield {"caption": caption}
        else:
            card = Card(item=item.key, **explain(item, format, dose, mix.order))
            yield {
                "caption": caption,
                "writer": card.writer,
                "card": card_content(item, card, format),
            }
