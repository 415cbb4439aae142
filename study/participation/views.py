"""Participant pages. The token in the address is the credential: no session, no cookie."""

import logging
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods

from study.materials import materials_for
from study.models import Participant, Study
from study.participation import entry, flow
from study.participation.rendering import step_html
from study.participation.turns import page_turn
from study.participation.visit import Answers, InvalidAnswers, StaleStep
from study.recruitment.platforms import PASS_PARAMETER
from study.site.throttle import client_address

logger = logging.getLogger(__name__)
# Not stored, so that Back asks the server and lands on the current step.
FRESH = {"Cache-Control": "no-store"}


@require_GET
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        study = Study.objects.filter(slug=slug).first()
        if study is None:
            return _notice("unknown", 404)
        try:
            return _onward(entry.enter(study, request.GET.dict(), client_address(request)))
        except entry.TurnedAway as refusal:
            with _language(study.language):
                status = {"no_id": 400, "crowded": 429, "unavailable": 503}.get(refusal.reason, 403)
                link = [pair for pair in request.GET.items() if pair[0] != PASS_PARAMETER]
                context = {"reason": refusal.reason, "contact": study.contact, "link": link}
                return _page("notice", context, status)
    except (DatabaseError, InterfaceError):
        return _retry(request)


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def step(request: HttpRequest, token: str, step: str = "") -> HttpResponse:
    # Read before taking a turn, since a phone may send slowly.
    answers = request.POST.dict() if request.method == "POST" else {}
    try:
        with page_turn():
            person = flow.find_participant(token)
            if person is None:
                return _notice("unknown", 404)
            try:
                with _language(materials_for(person.study).settings.language):
                    return _serve(request, person, step, answers)
            except StaleStep:
                person.refresh_from_db(fields=["stage", "page", "status"])
                return _onward(person)
    except (DatabaseError, InterfaceError):
        return _retry(request)


def _serve(request: HttpRequest, person: Participant, step: str, answers: Answers) -> HttpResponse:
    problems = {}
    if request.method == "POST":
        try:
            flow.answer(person, step, answers)
            return _onward(person)
        except InvalidAnswers as invalid:
            problems = invalid.problems
    return HttpResponse(
        step_html(person, flow.show(person, step), answers, problems), headers=FRESH
    )


def _onward(person: Participant) -> HttpResponse:
    return HttpResponseRedirect(person.get_absolute_url(), headers=FRESH)


def _language(code: str) -> AbstractContextManager[Any]:
    return nullcontext() if code == settings.LANGUAGE_CODE else translation.override(code)


def _notice(reason: str, status: int) -> HttpResponse:
    return _page("notice", {"reason": reason}, status)


def _retry(request: HttpRequest) -> HttpResponse:
    logger.exception("A participant's request failed, and they were asked to retry")
    answers = list(request.POST.items())
    return _page("retry", {"answers": answers, "posted": request.method == "POST"}, 503)


def _page(name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    html = render_to_string(f"participant/{name}.html", context)
    return HttpResponse(html, status=status, headers=FRESH)
