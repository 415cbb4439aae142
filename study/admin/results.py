"""A study's analysis, its report and their downloads.

Reporting is imported inside each view, so that a worker that serves only participants stays small.
"""

from io import BytesIO
from typing import IO, Any

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse

from recommender.admin.pages import page_of, render_page
from recommender.errors import SlantError
from recommender.progress import Progress
from study.admin.documents import download, linked_context
from study.admin.downloads import deliver
from study.blinding import is_blind, unblind
from study.models import Study

AT_ONCE = 300
"""With more participants, the report is written by a job."""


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
    if study.status == Study.Status.DRAFT:
        raise SlantError(
            "A draft has no results to report. Its methods are in the pre-registration."
        )
    if is_blind(study):
        return HttpResponseRedirect(reverse("admin:study_study_analysis", args=[study.pk]))
    small = study.participants.count() <= AT_ONCE
    return deliver(request, study, report_file, f"Write the report of {study}", small=small)


def report_file(progress: Progress, study: Study, user: Any) -> tuple[str, IO[bytes]]:
    from study.reporting.findings import findings_of
    from study.reporting.page import standalone_html

    progress("Analysing", 0, 2)
    document = findings_of(study, with_methods=True).as_document()
    progress("Drawing the figures", 1, 2)
    return f"{study.slug}-report.html", BytesIO(standalone_html(document).encode())
