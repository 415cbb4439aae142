"""The pages that start imports and fits as jobs."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.helpers import AdminForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from recommender.admin import import_forms as forms
from recommender.admin.pages import page_of
from recommender.errors import SlantError
from recommender.models import Catalog


def new_catalog(request: HttpRequest) -> HttpResponse:
    if request.GET.get("from") == "movielens":
        return _page(
            request, None, forms.MovieLensForm, "movielens", "Add a catalog from MovieLens"
        )
    return _page(request, None, forms.NewFromTablesForm, "new", "Add a catalog from your files")


@page_of(Catalog, "import", "change")
def import_files(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    return _page(request, catalog, forms.UpdateForm, "update", "Import items, ratings or posters")


@page_of(Catalog, "tmdb", "change")
def tmdb(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    title = "Fetch synopses and posters from TMDB"
    linked = catalog.items.exclude(tmdb_id=None).count()
    has_key = bool(settings.TMDB_API_KEY)
    return _page(request, catalog, forms.TmdbForm, "tmdb", title, has_key=has_key, linked=linked)


@page_of(Catalog, "refit", "change")
def refit(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if not catalog.ratings_file:
        raise SlantError("This catalog has no ratings to fit on. Import some first.")
    return _page(request, catalog, forms.RefitForm, "refit", "Fit the ensemble again")


def _page(
    request: HttpRequest,
    catalog: Catalog | None,
    form_class: Any,
    kind: str,
    title: str,
    **context: Any,
) -> HttpResponse:
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if form.is_valid():
        return redirect(form.enqueue(request.user, catalog))
    context |= {
        "adminform": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),
        "kind": kind,
        "opts": Catalog._meta,
        "original": catalog,
        "title": title,
    }
    template = "admin/recommender/catalog/start_job.html"
    return TemplateResponse(request, template, admin.site.each_context(request) | context)
