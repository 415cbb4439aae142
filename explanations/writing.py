"""Writing a catalog's fluent texts."""

from explanations.fluent import template
from explanations.materials import materials_of
from explanations.models import FluentText
from recommender.models import Catalog


def write_by_rule(catalog: Catalog) -> int:
    """Write every missing or outdated text with the rule-based writer, and say how many."""
    texts = [
        FluentText(
            item=materials.item,
            positives=mix.positives,
            negatives=mix.negatives,
            aspect_order=mix.order,
            text=template.write(materials.phrases(mix), catalog.noun),
            writer="template",
            basis=materials.basis(mix),
        )
        for materials in materials_of(catalog)
        for mix in materials.unwritten
    ]
    FluentText.objects.bulk_create(
        texts,
        update_conflicts=True,
        unique_fields=["item", "positives", "negatives", "aspect_order"],
        update_fields=["text", "writer", "basis"],
    )
    return len(texts)
