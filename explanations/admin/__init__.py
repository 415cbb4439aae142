from explanations.admin import (
    audit,
    catalog_export,
    curation,
    erra,
    items,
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
    "spreadsheets",
    "texts",
    "writing",
]
