"""A study's export."""

from django.http import FileResponse, HttpRequest, HttpResponseBase

from recommender.admin.pages import page_of
from study.export.writing import export_zip
from study.models import Study


@page_of(Study, "export")
def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    return FileResponse(export_zip(study), as_attachment=True, filename=f"{study.slug}.zip")
