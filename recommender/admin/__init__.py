from recommender.admin import catalogs, evidence, jobs

__all__ = ["catalogs", "evidence", "jobs"]
