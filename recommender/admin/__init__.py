from recommender.admin import catalogs

__all__ = ["catalogs"]
