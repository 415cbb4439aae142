"""Aspects, tasks and texts as downloads, and aspects as an upload."""

import tempfile
from pathlib import Path

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from explanations import sheets
from explanations.curation.importing import DEFAULT_SOURCE, MAX_SOURCE, import_aspects
from recommender.admin.pages import page_of, render_page
from recommender.errors import SlantError
from recommender.models import Catalog
from recommender.sources.output import write_csv

_SHEETS = {"aspects": sheets.aspects, "tasks": sheets.tasks, "texts": sheets.texts}


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="CSV, TSV or .xlsx, with the columns item, sentiment and text."
    )
    source = forms.CharField(
        initial=DEFAULT_SOURCE,
        max_length=MAX_SOURCE,
        help_text="Who wrote the new aspects, where the file does not say.",
    )
    skip_unknown = forms.BooleanField(
        required=False, label="Skip other items", help_text="For a file from another catalog."
    )


@page_of(Catalog, "spreadsheets", "change")
def spreadsheets(request: HttpRequest, catalog: Catalog) -> HttpResponseBase:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        upload = form.cleaned_data.pop("file")
        try:
            with tempfile.TemporaryDirectory(prefix="slant-") as folder:
                path = Path(folder, "upload")
                with path.open("wb") as copy:
                    copy.writelines(upload.chunks())
                summary = import_aspects(catalog, path, name=upload.name, **form.cleaned_data)
        except SlantError as error:
            form.add_error("file", str(error).splitlines())
        else:
            messages.success(request, summary)
            return redirect("admin:recommender_catalog_curation", catalog.pk)
    return render_page(request, catalog, "spreadsheets", "Aspects in spreadsheets", {"form": form})


@page_of(Catalog, "spreadsheets/<slug:name>")
def sheet(request: HttpRequest, catalog: Catalog, name: str) -> HttpResponse:
    if name not in _SHEETS:
        raise Http404
    disposition = content_disposition_header(True, f"{catalog.name}-{name}.csv")
    response = HttpResponse(
        content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )
    write_csv(response, *_SHEETS[name](catalog), bom=True)  # type: ignore[arg-type]
    return response
