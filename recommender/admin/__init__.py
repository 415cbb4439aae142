from recommender.admin import catalogs, jobs

__all__ = ["catalogs", "jobs"]
