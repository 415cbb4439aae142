from explanations.admin import (
    audit,
    catalog_export,
    curation,
    erra,
    items,
    own_texts,
    reviews,
    spreadsheets,
    texts,
    writing,
)

__all__ = [
    "audit",
    "catalog_export",
    "curation",
    "erra",
    "items",
    "own_texts",
    "reviews",
    "spreadsheets",
    "texts",
    "writing",
]
