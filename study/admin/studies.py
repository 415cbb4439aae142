from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from recommender.admin.pages import AdminWithPages
from study.launch.drafts import create_study
from study.launch.slots import store_slots
from study.models import Question, Study

FROZEN = ("slug", "title", "catalog", "rehearsal", "contact", *Study.DESIGN, *Study.WORDING)
BASICS = ("slug", "title", "catalog", "target", "rehearsal")


class QuestionInline(admin.StackedInline):
    model = Question
    extra = 0
    classes = ["collapse"]
    verbose_name_plural = "questionnaire"

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and obj.status == Study.Status.DRAFT

    has_add_permission = has_delete_permission = has_change_permission


@admin.register(Study)
class StudyAdmin(AdminWithPages):
    list_display = ["slug", "status", "rehearsal", "catalog", "included", "results"]
    list_filter = ["status", "rehearsal"]
    filter_horizontal = ["members"]
    view_on_site = False
    actions = None
    fieldsets = [
        (None, {"fields": [*BASICS, "contact"]}),
        ("Design", {"fields": Study.DESIGN, "classes": ["collapse"]}),
        ("Wording", {"fields": Study.WORDING, "classes": ["collapse"], "description": "Markdown."}),
        (
            "Recruitment",
            {
                "fields": [
                    *("participant_parameter", "submission_parameter", "allow_anonymous"),
                    *("completed_code", "ineligible_code", "declined_code", "idle_minutes"),
                ],
                "classes": ["collapse"],
            },
        ),
        ("Sharing", {"fields": ["members"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        included = Count("participants", filter=Q(participants__included=True))
        return Study.objects.visible_to(request.user).annotate(included_count=included)

    def get_fieldsets(self, request: HttpRequest, obj: Study | None = None) -> Any:
        return self.fieldsets if obj else [(None, {"fields": BASICS})]

    def get_inlines(self, request: HttpRequest, obj: Study | None = None) -> Any:
        return [QuestionInline] if obj else []

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> Any:
        return FROZEN if obj and obj.status != Study.Status.DRAFT else ()

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if study := kwargs.get("obj"):
            address = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
            context["link"] = address + study.get_absolute_url()
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Study, form: ModelForm, change: bool) -> None:
        if not change:
            create_study(obj).members.add(request.user.pk)  # type: ignore[arg-type]
            return
        # Only what was edited: the study may have been opened since this form was loaded.
        obj.save(update_fields=[name for name in form.changed_data if name != "members"])
        if obj.status != Study.Status.DRAFT:
            store_slots(obj, obj.target)

    @admin.display(ordering="included_count")
    def included(self, study: Any) -> str:
        return f"{study.included_count} of {study.target}"

    def results(self, study: Study) -> str:
        if study.status == Study.Status.DRAFT:
            return ""
        return format_html(
            '<a href="{}">Analysis</a> · <a href="{}">Export</a>',
            reverse("admin:study_study_analysis", args=[study.pk]),
            reverse("admin:study_study_export", args=[study.pk]),
        )
