"""The shapes of a researcher's requests and replies."""

from typing import Any

from django.conf import settings
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request

from study.export.answers import TRIALS
from study.export.formats import FORMATS
from study.export.table import Column
from study.fieldwork.blinding import is_blind, is_interim
from study.models import Study

FIELDS = {
    "string": serializers.CharField,
    "integer": serializers.IntegerField,
    "number": serializers.FloatField,
    "boolean": serializers.BooleanField,
    "datetime": serializers.DateTimeField,
}


class Pages(CursorPagination):
    """A cursor, unlike a page number, skips no row when someone withdraws meanwhile."""

    ordering = "id"
    page_size, max_page_size = 500, 5000
    page_size_query_param = "page_size"

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        page = super().paginate_queryset(queryset, request, view)
        if settings.PUBLIC_URL:  # behind a proxy, the request itself may say http
            self.base_url = settings.PUBLIC_URL + request.get_full_path()
        return page

    def decode_cursor(self, request: Request) -> Any:
        cursor = super().decode_cursor(request)
        position = cursor and cursor.position
        if position is not None and not (position.isdecimal() and len(position) < 19):
            raise NotFound(self.invalid_cursor_message)
        return cursor


class StudySerializer(serializers.ModelSerializer):
    catalog = serializers.CharField(source="catalog.name")
    interim = serializers.SerializerMethodField(help_text="Whether real data may still arrive.")
    blind = serializers.SerializerMethodField(help_text="Whether its outcomes are still hidden.")

    class Meta:
        model = Study
        fields = [
            *("slug", "title", "catalog", "status", "rehearsal", "interim", "blind", "target"),
            *("seed", "assignment", "elicitation", "items_to_rate", "triples", "sittings"),
            *("generated", "created_at", "opened_at"),
        ]

    def get_interim(self, study: Study) -> bool:
        return is_interim(study)

    def get_blind(self, study: Study) -> bool:
        return is_blind(study)


class ProgressSerializer(serializers.Serializer):
    target = serializers.IntegerField()
    arrived = serializers.IntegerField()
    finished = serializers.IntegerField(help_text="Included, excluded or overflow.")
    included = serializers.IntegerField()
    excluded = serializers.IntegerField(help_text="Finished, and left out by a rule or by hand.")
    simulated = serializers.IntegerField(help_text="How many of the arrivals are simulated.")
    by_status = serializers.DictField(child=serializers.IntegerField())
    by_stage = serializers.DictField(child=serializers.IntegerField())


class TrialSerializer(serializers.Serializer):
    """A row of the export's trials table. What does not apply is null."""

    def get_fields(self) -> dict[str, serializers.Field]:
        return {column.name: _field(column) for column in TRIALS.columns}


def _field(column: Column) -> serializers.Field:
    options = {"source": column.source, "help_text": column.description, "allow_null": True}
    if column.values:
        return serializers.ChoiceField(column.values, **options)
    return FIELDS[column.type](**options)


class AnalysisSerializer(serializers.Serializer):
    """What `analyze_results --format json` prints, of which these are the main keys."""

    participants = serializers.IntegerField()
    frequencies = serializers.DictField(help_text="The paper's tables, with Goodman intervals.")
    model = serializers.DictField(help_text="The conditional logit, with its `terms`.")
    simulated = serializers.BooleanField()
    interim = serializers.BooleanField()
    agent = serializers.CharField(allow_null=True, help_text="The model that answered, in a pilot.")


class ExportOptionsSerializer(serializers.Serializer):
    format = serializers.ChoiceField(FORMATS, default="csv")
    with_identifiers = serializers.BooleanField(default=False, help_text="Add the platform's ids.")
    bom = serializers.BooleanField(default=False, help_text="Mark CSV files as UTF-8, for Excel.")
