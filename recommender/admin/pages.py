"""Admin pages that belong to one object, such as a catalog's evidence or a study's analysis."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from recommender.admin.editing import MergingAdmin
from recommender.errors import SlantError

View = Callable[..., HttpResponseBase]
_PAGES: dict[type[Model], list[URLPattern]] = {}


def page_of(model: type[Model], route: str, permission: str = "view") -> Callable[[View], View]:
    """Serve `view(request, object)` below the object's page, as `admin:APP_MODEL_VIEW`.

    The object must be one that its admin lists for the user. A SlantError becomes a message.
    """

    def register(view: View) -> View:
        def guarded(request: HttpRequest, object_pk: int, **arguments: Any) -> Any:
            model_admin = admin.site.get_model_admin(model)
            found = get_object_or_404(model_admin.get_queryset(request), pk=object_pk)
            if not getattr(model_admin, f"has_{permission}_permission")(request, found):
                raise PermissionDenied
            try:
                return view(request, found, **arguments)
            except SlantError as error:
                messages.error(request, str(error))
                return back_to(found)

        name = f"{model._meta.app_label}_{model._meta.model_name}_{view.__name__}"
        url = path(f"<int:object_pk>/{route}/", admin.site.admin_view(guarded), name=name)
        _PAGES.setdefault(model, []).append(url)
        return view

    return register


class AdminWithPages(MergingAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [*_PAGES.get(self.model, []), *super().get_urls()]


def render_page(
    request: HttpRequest, owner: Model, name: str, title: str, context: dict[str, Any]
) -> TemplateResponse:
    """Render admin/APP/MODEL/NAME.html, in which the owner goes by its model's name."""
    meta = owner._meta
    shared = {"opts": meta, "original": owner, str(meta.model_name): owner, "title": title}
    return TemplateResponse(
        request,
        f"admin/{meta.app_label}/{meta.model_name}/{name}.html",
        {**admin.site.each_context(request), **shared, **context},
    )


def back_to(owner: Model) -> HttpResponseRedirect:
    name = f"admin:{owner._meta.app_label}_{owner._meta.model_name}_change"
    return HttpResponseRedirect(reverse(name, args=[owner.pk]))
