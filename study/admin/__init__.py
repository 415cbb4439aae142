from django.contrib import admin

from study.admin import (
    accounts,
    cards,
    downloads,
    explainers,
    export,
    fieldwork,
    launch,
    login,
    overview,
    participants,
    payment,
    planning,
    preview,
    prolific,
    results,
    simulation,
    studies,
    tokens,
)

__all__ = [
    "accounts",
    "cards",
    "downloads",
    "explainers",
    "export",
    "fieldwork",
    "launch",
    "login",
    "overview",
    "participants",
    "payment",
    "planning",
    "preview",
    "prolific",
    "results",
    "simulation",
    "studies",
    "tokens",
]

admin.site.site_header = admin.site.site_title = "Slant"
admin.site.site_url = None
admin.site.enable_nav_sidebar = False  # the analysis tables need the width
