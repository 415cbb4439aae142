"""What the pages under a study in the admin share."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from recommender.errors import SlantError
from study.models import Study


def study_path(route: str, view: Callable[..., HttpResponseBase], permission: str) -> URLPattern:
    """A page for the study's members. `view` gets the study; a SlantError becomes a message."""

    def guarded(request: HttpRequest, study_id: int, **arguments: Any) -> Any:
        study = get_object_or_404(Study.objects.visible_to(request.user), pk=study_id)
        if not request.user.has_perm(f"study.{permission}_study"):
            raise PermissionDenied
        try:
            return view(request, study, **arguments)
        except SlantError as error:
            messages.error(request, str(error))
            return back_to(study)

    name = f"study_study_{view.__name__}"
    return path(f"<int:study_id>/{route}/", admin.site.admin_view(guarded), name=name)


def study_page(
    request: HttpRequest, study: Study, name: str, title: str, context: dict[str, Any]
) -> TemplateResponse:
    shared = {**admin.site.each_context(request), "opts": Study._meta, "study": study}
    return TemplateResponse(
        request, f"admin/study/study/{name}.html", {**shared, "title": title, **context}
    )


def back_to(study: Study) -> HttpResponseRedirect:
    return HttpResponseRedirect(reverse("admin:study_study_change", args=[study.pk]))


def participant_link(request: HttpRequest, study: Study) -> str:
    address = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    return address + study.get_absolute_url()
