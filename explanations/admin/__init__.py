from explanations.admin import audit, catalog_export, curation, items, spreadsheets, texts, writing

__all__ = ["audit", "catalog_export", "curation", "items", "spreadsheets", "texts", "writing"]
