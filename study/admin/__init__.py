from django.contrib import admin

from study.admin import (
    accounts,
    cards,
    export,
    fieldwork,
    launch,
    login,
    participants,
    payment,
    planning,
    results,
    simulation,
    studies,
    tokens,
)

__all__ = [
    "accounts",
    "cards",
    "export",
    "fieldwork",
    "launch",
    "login",
    "participants",
    "payment",
    "planning",
    "results",
    "simulation",
    "studies",
    "tokens",
]

admin.site.site_header = admin.site.site_title = "Slant"
admin.site.index_title = "Studies and materials"
admin.site.site_url = None
admin.site.enable_nav_sidebar = False  # the analysis tables need the width
