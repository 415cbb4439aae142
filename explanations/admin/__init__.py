from explanations.admin import catalog_export, items

__all__ = ["catalog_export", "items"]
