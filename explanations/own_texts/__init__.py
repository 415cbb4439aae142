"""The stored texts of a researcher's own explainers: imported tables, and replies to prompts."""
