"""Filling catalogs. Each function returns a summary, for a command or a job to show."""
