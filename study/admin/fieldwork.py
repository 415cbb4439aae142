"""Recruiting, watching, inviting back, debriefing and paying."""

import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from recommender.admin.pages import back_to, page_of, render_page
from recommender.errors import SlantError
from study import monitoring
from study.materials import materials_for
from study.models import Participant, Study
from study.participation.stages import end
from study.recruitment import debriefing, payment, platforms, reconciliation, sittings, stopping

Ending = Participant.Ending
MAX_EXPORT_BYTES = 50_000_000


def site_address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


@page_of(Study, "recruit", "change")
def recruit(request: HttpRequest, study: Study) -> HttpResponseBase:
    endings = [e for e in Ending if study.sittings == 2 or e != Ending.FIRST_SITTING]
    context = {
        "link": platforms.entry_link(study, site_address(request)),
        "parameters": [name for name in platforms.id_parameters(study) if name],
        "endings": [
            {
                "label": ending.label,
                "code": platforms.code_for(study, ending),
                "url": platforms.return_template(study, ending),
                "paid": ending in (*payment.EARNED, Ending.FIRST_SITTING),
            }
            for ending in endings
        ],
    }
    return render_page(request, study, "recruit", "Recruitment", context)


@page_of(Study, "monitor")
def monitor(request: HttpRequest, study: Study) -> HttpResponseBase:
    context = monitoring.monitor(study, timezone.now())
    context["events"] = study.events.reverse()[: monitoring.MOST_LISTED]
    return render_page(request, study, "monitor", "Monitor", context)


@page_of(Study, "invite", "change")
def invite(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        count = sittings.invite(study, request.user)
        messages.success(request, f"{count} more now have their trials. Invite the people below.")
        return HttpResponseRedirect(request.path)
    context = {
        "waiting": sittings.waiting(study).count(),
        "people": list(sittings.expected_back(study)),
        "address": site_address(request),
        "link": platforms.entry_link(study, site_address(request), second_sitting=True),
    }
    return render_page(request, study, "invite", "Second sitting", context)


@page_of(Study, "debrief", "change")
def debrief(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        count = debriefing.mark_debriefed(study, _listed(request), request.user)
        messages.success(request, f"Marked {count} as debriefed.")
        return HttpResponseRedirect(request.path)
    context: dict[str, Any] = {"people": list(debriefing.undebriefed(study))}
    if context["people"]:
        context |= end.debrief(materials_for(study))
    return render_page(request, study, "debrief", "Dropouts to debrief", context)


@page_of(Study, "end", "change")
def end_collection(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        count = stopping.end_collection(study, request.user)
        messages.success(request, f"Collection has ended, with {count} cut off unfinished.")
        return back_to(study)
    people = study.participants.able_to_answer()
    context = {
        "unfinished": people.count(),
        "expected": people.filter(place_until__gt=timezone.now()).count(),
    }
    return render_page(request, study, "end", "End collection", context)


class ExportForm(forms.Form):
    file = forms.FileField(label="Prolific's export")
    sitting = forms.TypedChoiceField(choices=[(1, "First"), (2, "Second")], coerce=int)


@page_of(Study, "pay", "change")
def pay(request: HttpRequest, study: Study) -> HttpResponseBase:
    form = ExportForm(request.POST, request.FILES) if request.method == "POST" else ExportForm()
    if study.sittings == 1:
        del form.fields["sitting"]
    result = None
    if form.is_valid():
        try:
            submissions = _read(form.cleaned_data["file"])
        except SlantError as error:
            form.add_error("file", str(error))
        else:
            sitting = form.cleaned_data.get("sitting", 1)
            result = reconciliation.reconcile(study, submissions, sitting)
            payment.mark_paid(study, result.approved, request.user)
    context = {
        "form": form,
        "result": result,
        "people": list(payment.unpaid(study)),
        "identified": study.participants.exclude(platform_id="").count(),
    }
    return render_page(request, study, "pay", "Payment", context)


@page_of(Study, "pay/done", "change")
@require_POST
def mark_paid(request: HttpRequest, study: Study) -> HttpResponseBase:
    count = payment.mark_paid(study, _listed(request), request.user)
    messages.success(request, f"Marked {count} as paid.")
    return HttpResponseRedirect("../")


@page_of(Study, "pay/purge", "change")
@require_POST
def purge(request: HttpRequest, study: Study) -> HttpResponseBase:
    count = payment.purge_platform_ids(study, request.user)
    messages.success(request, f"Purged {count} platform ids.")
    return HttpResponseRedirect("../")


def _listed(request: HttpRequest) -> list[int]:
    """The people whom the page showed. Anyone who has qualified since is left for next time."""
    return [int(pk) for pk in request.POST.get("people", "").split() if pk.isdecimal()]


def _read(upload: Any) -> list[reconciliation.Submission]:
    if upload.size > MAX_EXPORT_BYTES:
        raise SlantError(f"{upload.name} is over {MAX_EXPORT_BYTES // 10**6} MB. Is it the export?")
    # The export holds demographics, so it is read and not kept.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export" + "".join(Path(upload.name).suffixes[-1:]))
        path.write_bytes(upload.read())
        return reconciliation.read_submissions(path, upload.name)
