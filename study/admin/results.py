"""A study's analysis, its report and their downloads.

Reporting is imported inside each view, so that a worker that serves only participants stays small.
"""

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse

from recommender.admin.pages import page_of, render_page
from recommender.errors import SlantError
from study.admin.documents import attachment, download, linked_context
from study.blinding import is_blind, unblind
from study.models import Study


@page_of(Study, "analysis")
def analysis(request: HttpRequest, study: Study) -> HttpResponseBase:
    from study.reporting.document import Document
    from study.reporting.findings import findings_of
    from study.reporting.page import page_context
    from study.reporting.sample import sample_section

    if request.method == "POST":
        unblind(study, request.user, "analysis page")
        return HttpResponseRedirect(request.path)
    if not is_blind(study):
        document = findings_of(study).as_document()
        if "download" in request.GET:
            return download(request, study, document)
        context = linked_context(request, document)
    elif "download" in request.GET:
        return HttpResponseRedirect(request.path)
    else:
        context = page_context(Document(study.slug, [sample_section(study)])) | {"blind": True}
    return render_page(request, study, "analysis", "Analysis", context)


@page_of(Study, "report")
def report(request: HttpRequest, study: Study) -> HttpResponseBase:
    from study.reporting.findings import findings_of
    from study.reporting.page import standalone_html

    if study.status == Study.Status.DRAFT:
        raise SlantError(
            "A draft has no results to report. Its methods are in the pre-registration."
        )
    if is_blind(study):
        return HttpResponseRedirect(reverse("admin:study_study_analysis", args=[study.pk]))
    html = standalone_html(findings_of(study, with_methods=True).as_document())
    return attachment(html.encode(), f"{study.slug}-report.html")
