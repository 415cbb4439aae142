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
from study.participation.progress import percent_done
from study.participation.stages import correction, withdrawal
from study.participation.visit import Answers, InvalidAnswers, StaleStep
from study.quality import attention
from study.site.throttle import client_address

logger = logging.getLogger(__name__)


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
                status = {"no_id": 400, "crowded": 429}.get(refusal.reason, 403)
                return _notice(refusal.reason, status, study.contact)
    except (DatabaseError, InterfaceError):
        return _retry(request)


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def step(request: HttpRequest, token: str, step: str = "") -> HttpResponse:
    try:
        person = flow.find_participant(token)
        if person is None:
            return _notice("unknown", 404)
        try:
            with _language(materials_for(person.study).design["language"]):
                return _serve(request, person, step)
        except StaleStep:
            person.refresh_from_db(fields=["stage", "page"])
            return _onward(person)
    except (DatabaseError, InterfaceError):
        return _retry(request)


def _serve(request: HttpRequest, person: Participant, step: str) -> HttpResponse:
    if request.method != "POST":
        return _step_page(person, step)
    answers = request.POST.dict()
    try:
        flow.answer(person, step, answers)
    except InvalidAnswers as invalid:
        return _step_page(person, step, answers=answers, problems=invalid.problems)
    return _onward(person)


def _step_page(
    person: Participant, step: str, answers: Answers | None = None, problems: Answers | None = None
) -> HttpResponse:
    content = flow.show(person, step)
    answers, problems = answers or content.get("answers", {}), problems or {}

    def filled(entry: dict[str, Any], field: str) -> dict[str, Any]:
        state = {"answer": answers.get(field, ""), "problem": problems.get(field, "")}
        return {**entry, "field": field, **state}

    rows = [filled(item, f"item-{item['item']}") for item in content.get("items", ())]
    if "check" in content:
        rows.insert(len(rows) // 2, filled({"title": content["check"]}, attention.FIELD))
    materials = materials_for(person.study)
    return _page(
        content["stage"],
        {
            **content,
            "items": rows,
            "questions": [filled(q, f"question-{q['key']}") for q in content.get("questions", ())],
            "problems": problems,
            "title": materials.title,
            "contact": materials.content["contact"],
            "catalog": materials.catalog,
            "rehearsal": person.study.rehearsal,
            "percent": percent_done(person),
            "correction": correction.step_for(person),
            "withdrawal": step != "withdrawal" and withdrawal.step_for(person),
        },
    )


def _onward(person: Participant) -> HttpResponse:
    return HttpResponseRedirect(person.get_absolute_url(), headers={"Cache-Control": "no-store"})


def _language(code: str) -> AbstractContextManager[Any]:
    return nullcontext() if code == settings.LANGUAGE_CODE else translation.override(code)


def _notice(reason: str, status: int, contact: str = "") -> HttpResponse:
    return _page("notice", {"reason": reason, "contact": contact}, status)


def _retry(request: HttpRequest) -> HttpResponse:
    logger.exception("A participant's request failed, and they were asked to retry")
    answers = list(request.POST.items())
    return _page("retry", {"answers": answers, "posted": request.method == "POST"}, 503)


def _page(name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    # Not stored, so that Back asks the server and lands on the current step.
    html = render_to_string(f"participant/{name}.html", context)
    return HttpResponse(html, status=status, headers={"Cache-Control": "no-store"})
