from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet, URLField
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from recommender.admin.pages import AdminWithPages
from study.access import may_read_studies, may_see_identifiers
from study.admin.definition import import_page
from study.admin.fieldwork import site_address
from study.launch.drafts import create_study
from study.launch.slots import follow_target
from study.models import Claim, Event, Participant, Question, Study
from study.recruitment.platforms import ending_problems, needs_id

FROZEN = ("slug", "title", "catalog", "rehearsal", "contact", *Study.DESIGN, *Study.WORDING)
BASICS = ("slug", "title", "catalog", "target", "platform", "contact")
DESIGN = [name for name in Study.DESIGN if name not in (*Study.RULES, "language")]


def _section(title: str, fields: Any, description: str = "") -> Any:
    return title, {"fields": fields, "classes": ["collapse"], "description": description}


class StudyForm(ModelForm):
    def clean_target(self) -> int:
        target: int = self.cleaned_data["target"]
        held = Claim.objects.filter(slot__study_id=self.instance.pk, live=True)
        if held.filter(slot__number__gte=target).exists():
            raise ValidationError("People already hold slots beyond that. Close the study instead.")
        return target

    def _post_clean(self) -> None:
        super()._post_clean()  # type: ignore[misc]
        for field, problem in ending_problems(self.instance).items():
            self.add_error(field, problem)


class QuestionInline(admin.StackedInline):
    model = Question
    extra = 0
    fields = [("position", "key"), "text", ("kind", "points"), "options"]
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
    form = StudyForm
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    fieldsets = [
        (None, {"fields": [*BASICS, "rehearsal"]}),
        _section("Design", DESIGN),
        _section("Wording", [*Study.WORDING, "language"], "Markdown, without HTML or images."),
        _section(
            "Quality rules",
            Study.RULES,
            "Fixed at launch. A flag is always recorded, and excludes only if you say so here.",
        ),
        _section(
            "Endings",
            [(f"{ending}_code", f"{ending}_url") for ending in Participant.Ending.values],
            "{code} and {id} in an address become the code and the person's platform id. "
            "Prolific needs no addresses.",
        ),
        _section(
            "Entry",
            [
                *("participant_parameter", "submission_parameter", "allow_anonymous"),
                *("idle_minutes", "invitation_hours"),
            ],
        ),
        _section("Sharing", ["members"]),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        included = Count("participants", filter=Q(participants__included=True))
        return Study.objects.visible_to(request.user).annotate(included_count=included)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_read_studies(request.user)

    def has_contact_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """For pages that list platform ids."""
        return self.has_change_permission(request, obj) and may_see_identifiers(request.user)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(import_page)
        return [path("import/", view, name="study_study_import"), *super().get_urls()]

    def get_fieldsets(self, request: HttpRequest, obj: Study | None = None) -> Any:
        if obj and obj.rehearsal_of_id:
            return [each for each in self.fieldsets if "members" not in each[1]["fields"]]
        return self.fieldsets if obj else [(None, {"fields": [*BASICS, "attention_checks"]})]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"attention_checks": 3}

    def get_inlines(self, request: HttpRequest, obj: Study | None = None) -> Any:
        return [QuestionInline] if obj else []

    def get_readonly_fields(self, request: HttpRequest, obj: Study | None = None) -> Any:
        return FROZEN if obj and obj.status != Study.Status.DRAFT else ()

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if study := kwargs.get("obj"):
            context["link"] = site_address(request) + study.get_absolute_url()
            context["needs_id"] = needs_id(study)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Study, form: ModelForm, change: bool) -> None:
        if not change:
            create_study(obj).members.add(request.user.pk)  # type: ignore[arg-type]
            return
        edited = [name for name in form.changed_data if name != "members"]
        if obj.status != Study.Status.DRAFT and edited:
            follow_target(obj, request.user)
            target = f"target {form.initial['target']} to {obj.target}"
            detail = ", ".join(target if name == "target" else name for name in edited)
            Event.record(obj, Event.Kind.EDITED, request.user, detail=detail)
        obj.save(update_fields=edited)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """A rehearsal goes with its participants; a real study with any is protected."""
        (study,) = objs
        people = study.participants.count()
        protected = [] if study.rehearsal or not people else [f"{people} participants"]
        return [str(study)], {"participants": people}, set(), protected

    def delete_model(self, request: HttpRequest, obj: Study) -> None:
        if obj.rehearsal:
            obj.participants.all().delete()
        obj.delete()

    @admin.display(ordering="included_count")
    def included(self, study: Any) -> str:
        return f"{study.included_count} of {study.target}"

    def results(self, study: Study) -> str:
        if study.status == Study.Status.DRAFT:
            return ""
        return format_html(
            '<a href="{}">Monitor</a> · <a href="{}">Analysis</a> · <a href="{}">Export</a>',
            reverse("admin:study_study_monitor", args=[study.pk]),
            reverse("admin:study_study_analysis", args=[study.pk]),
            reverse("admin:study_study_export", args=[study.pk]),
        )
