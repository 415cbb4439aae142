"""A study's analysis."""

from django.http import HttpRequest, HttpResponseBase

from recommender.admin.pages import page_of, render_page
from study.models import Study
from study.reading import has_simulated, included_choices


@page_of(Study, "analysis")
def analysis(request: HttpRequest, study: Study) -> HttpResponseBase:
    # Imported here, so that a worker that serves only participants stays small.
    from study.analysis.results import analyze
    from study.reporting.page import analysis_context

    context = analysis_context(analyze(included_choices(study)), has_simulated(study))
    return render_page(request, study, "analysis", "Analysis", context)
