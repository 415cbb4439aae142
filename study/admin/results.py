"""A study's analysis and export."""

from django.http import FileResponse, HttpRequest, HttpResponseBase

from study.admin.pages import study_page, study_path
from study.export.writing import export_zip
from study.models import Study
from study.reading import has_simulated, included_choices


def analysis(request: HttpRequest, study: Study) -> HttpResponseBase:
    # Imported here, so that a worker that serves only participants stays small.
    from study.analysis.results import analyze
    from study.reporting.page import analysis_context

    context = analysis_context(analyze(included_choices(study)), has_simulated(study))
    return study_page(request, study, "analysis", "Analysis", context)


def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    return FileResponse(export_zip(study), as_attachment=True, filename=f"{study.slug}.zip")


urls = [study_path("analysis", analysis, "view"), study_path("export", export, "view")]
