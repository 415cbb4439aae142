"""A study's export."""

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponseBase

from recommender.admin.pages import page_of, render_page
from study.blinding import is_blind, is_interim
from study.export.tables import tables
from study.export.writing import check_can_export, export_zip, zip_name
from study.models import Study


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        choices=[
            ("csv", "CSV, for any program"),
            ("xlsx", "Excel workbook, with a sheet for each table (slow for a large study)"),
            ("parquet", "Parquet, with typed columns for R or Python"),
        ],
        initial="csv",
        widget=forms.RadioSelect,
    )
    with_identifiers = forms.BooleanField(
        required=False, label="Add the recruitment platform's ids. Do not publish that copy."
    )


@page_of(Study, "export")
def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    check_can_export(study)
    form = ExportForm(request.POST or None)
    if form.is_valid():
        # With the mark, because a download is opened by a double click.
        archive = export_zip(study, **form.cleaned_data, bom=True, user=request.user)
        name = zip_name(study, form.cleaned_data["with_identifiers"])
        return FileResponse(archive, as_attachment=True, filename=name)
    context = {
        "form": form,
        "tables": tables(),
        "blind": is_blind(study),
        "interim": is_interim(study),
    }
    return render_page(request, study, "export", "Export", context)
