"""A study's analysis and export."""

from django.http import FileResponse, HttpRequest, HttpResponseBase

from recommender.admin.pages import page_of, render_page
from study.export.writing import export_zip
from study.models import Study
from study.reading import has_simulated, included_choices


@page_of(Study, "analysis")
def analysis(request: HttpRequest, study: Study) -> HttpResponseBase:
    # Imported here, so that a worker that serves only participants stays small.
    from study.analysis.results import analyze
    from study.reporting.page import analysis_context

    context = analysis_context(analyze(included_choices(study)), has_simulated(study))
    return render_page(request, study, "analysis", "Analysis", context)


@page_of(Study, "export")
def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    return FileResponse(export_zip(study), as_attachment=True, filename=f"{study.slug}.zip")
