"""The pages that import a catalog's reviews and extract aspects from them."""

import os
from typing import Any

from django import forms
from django.contrib.admin.helpers import AdminForm
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from explanations import review_jobs
from explanations.extraction import OFFLINE
from explanations.llm.settings import Settings
from explanations.models import Review
from explanations.reviews.sampling import MAX_PER_SIGN, PER_SIGN
from recommender.admin.import_forms import scale_field
from recommender.admin.pages import page_of, render_page
from recommender.errors import SlantError
from recommender.jobs import queue, uploads
from recommender.models import Catalog, Job


class ReviewsForm(forms.Form):
    reviews = forms.FileField(
        help_text="Amazon’s JSON lines, or a table with item, rating and text. It may be gzipped."
    )
    mapping = forms.FileField(
        required=False, help_text="For Amazon’s reviews of MovieLens films: Reviews2Movielens.csv."
    )
    scale = scale_field()
    per_sign = forms.IntegerField(
        label="Reviews per sign", initial=PER_SIGN, min_value=1, max_value=MAX_PER_SIGN
    )
    seed = forms.IntegerField(
        initial=0, min_value=0, max_value=2**53, help_text="The same seed draws the same sample."
    )


class ExtractionForm(forms.Form):
    extractor = forms.ChoiceField(
        choices=[
            (OFFLINE, "Offline, on this machine"),
            ("gemini", "Gemini"),
            ("openai", "An OpenAI-compatible server"),
        ]
    )
    limit = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=10**6,
        help_text="Stop after so many items, to try an extractor out.",
    )
    replace = forms.BooleanField(
        required=False, help_text="Also redo the items that this extractor has done."
    )

    def clean_extractor(self) -> str:
        if (extractor := self.cleaned_data["extractor"]) != OFFLINE:
            try:
                Settings.read(extractor, os.environ)
            except SlantError as error:
                raise forms.ValidationError(str(error)) from error
        return extractor


@page_of(Catalog, "reviews", "change")
def import_reviews(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    form = ReviewsForm(request.POST, request.FILES) if request.method == "POST" else ReviewsForm()
    if not form.is_valid():
        return _page(request, catalog, form, "import_reviews", "Import reviews")
    given = form.cleaned_data
    kept = {
        name: uploads.keep(given[name]) if given[name] else "" for name in ("reviews", "mapping")
    }
    job = queue.enqueue(
        review_jobs.from_upload,
        f"Import reviews into {catalog}",
        user=request.user,
        catalog=catalog,
        arguments={**given, **kept, "name": catalog.name},
    )
    return redirect(job)


@page_of(Catalog, "extract", "change")
def extract_aspects(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    form = ExtractionForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _page(request, catalog, form, "extract_aspects", "Extract aspects")
    # A second click must not pay for the same calls again.
    job = catalog.jobs.filter(
        function=f"{review_jobs.__name__}.{review_jobs.extract.__name__}",
        state__in=[Job.State.QUEUED, Job.State.RUNNING],
    ).first() or queue.enqueue(
        review_jobs.extract,
        f"Extract aspects for {catalog}",
        user=request.user,
        catalog=catalog,
        arguments={**form.cleaned_data, "name": catalog.name},
    )
    return redirect(job)


def _page(request: HttpRequest, catalog: Catalog, form: Any, name: str, title: str) -> HttpResponse:
    reviews = Review.objects.filter(sample__item__catalog=catalog)
    context = {
        "adminform": AdminForm(form, [(None, {"fields": list(form.fields)})], {}),
        "stored": reviews.aggregate(reviews=Count("pk"), reviewed=Count("sample", distinct=True)),
        "calls": reviews.order_by().values("sample", "sentiment").distinct().count(),
    }
    return render_page(request, catalog, name, title, context)
