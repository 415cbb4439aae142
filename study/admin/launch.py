"""Checking, opening, pausing, closing and rehearsing a study."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from recommender.admin.pages import back_to, page_of, render_page
from study.launch import checklist
from study.launch.freezing import current_materials
from study.launch.opening import change_status, open_study
from study.launch.rehearsals import rehearse as make_rehearsal
from study.models import Event, Study
from study.participation.progress import expected_minutes
from study.quality.rules import describe


@page_of(Study, "launch", "change")
def launch(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        open_study(study, request.user)
        messages.success(request, "The study is open.")
        return back_to(study)
    materials = current_materials(study)
    context = {
        "blockers": checklist.blockers(materials),
        "warnings": checklist.warnings(study, materials),
        "minutes": expected_minutes(materials),
        "rules": describe(materials.settings),
        "asked": len(materials.asked),
        "offered": len(materials.recommendable.intersection(materials.asked)),
        "nouns": materials.catalog.noun_plural,
    }
    return render_page(request, study, "launch", "Launch checklist", context)


@page_of(Study, "pause", "change")
@require_POST
def pause(request: HttpRequest, study: Study) -> HttpResponseBase:
    change_status(study, Event.Kind.PAUSED, request.user)
    messages.success(request, "Paused. Newcomers are turned away; whoever has begun can finish.")
    return back_to(study)


@page_of(Study, "resume", "change")
@require_POST
def resume(request: HttpRequest, study: Study) -> HttpResponseBase:
    change_status(study, Event.Kind.RESUMED, request.user)
    messages.success(request, "The study is open again.")
    return back_to(study)


@page_of(Study, "close", "change")
def close(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method != "POST":
        return render_page(request, study, "close", "Close the study", {})
    change_status(study, Event.Kind.CLOSED, request.user)
    messages.success(request, "The study is closed.")
    return back_to(study)


@page_of(Study, "rehearse", "change")
@require_POST
def rehearse(request: HttpRequest, study: Study) -> HttpResponseBase:
    copy = make_rehearsal(study, request.user)
    messages.success(request, f"This is a rehearsal of {study.slug}. Open its link to preview.")
    return back_to(copy)
