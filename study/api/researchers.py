"""Reading the studies that are shared with a researcher."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from study.api import results
from study.api.authentication import IsResearcher, ResearcherToken
from study.api.errors import Refusal, errors
from study.export.answers import TRIALS, trials_of
from study.export.writing import export_zip, zip_name
from study.fieldwork.blinding import is_blind, unblind
from study.fieldwork.counts import count_people
from study.models import Study
from study.reading import READER


def described(name: str, summary: str, reply: Any, *statuses: int, **options: Any) -> Any:
    replies = reply if isinstance(reply, dict) else {200: reply}
    return extend_schema(
        operation_id=name,
        summary=summary,
        tags=["Researchers"],
        responses={**replies, **errors(401, 403, 404, *statuses)},
        **options,
    )


class StudyView(GenericAPIView):
    authentication_classes, permission_classes = [ResearcherToken], [IsResearcher]
    lookup_field = "slug"
    pagination_class = results.Pages

    def get_queryset(self) -> QuerySet[Study]:
        return Study.objects.visible_to(self.request.user).select_related("catalog")

    def unblinded_study(self) -> Study:
        study = self.get_object()
        if is_blind(study):
            raise Refusal(
                403,
                "blind",
                f"{study.slug} is still collecting data, so its outcomes are hidden. To look "
                f"anyway, POST to /api/v1/studies/{study.slug}/unblind/. The report will say so.",
            )
        return study


class StudyList(StudyView):
    @described("list_studies", "List your studies", results.StudySerializer(many=True))
    def get(self, request: Request) -> Response:
        """Those that are shared with you. A superuser sees all."""
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(results.StudySerializer(page, many=True).data)


class StudyDetail(StudyView):
    @described("read_study", "Read a study's settings", results.StudySerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(results.StudySerializer(self.get_object()).data)


class Progress(StudyView):
    @described("read_progress", "Count its participants", results.ProgressSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """It shows no outcome, so it works while the study is blind."""
        study = self.get_object()
        counts = {"target": study.target, **asdict(count_people(study))}
        return Response(results.ProgressSerializer(counts).data)


class Unblind(StudyView):
    @described("unblind", "Unblind it", results.StudySerializer, request=None)
    def post(self, request: Request, slug: str) -> Response:
        """Opens the outcomes of a study that is still collecting data, to all its researchers.

        The first look is logged under your name, and the report says so. It cannot be undone.
        """
        study = self.get_object()
        unblind(study, request.user, "API")
        return Response(results.StudySerializer(study).data)


class Trials(StudyView):
    @described("list_trials", "List its trials", results.TrialSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every stored trial, included or not. For all of them as of one moment, use the export."""
        trials = trials_of(self.unblinded_study()).using(READER)
        page = self.paginate_queryset(trials.values("id", *(c.lookup for c in TRIALS.columns)))
        rows = [{name: None if v == "" else v for name, v in row.items()} for row in page]
        return self.get_paginated_response(results.TrialSerializer(rows, many=True).data)


class Analysis(StudyView):
    @described("read_analysis", "Analyse it", results.AnalysisSerializer, 409)
    def get(self, request: Request, slug: str) -> Response:
        from study.reporting.findings import analysis_json  # slow to load

        return Response(analysis_json(self.unblinded_study()))


class WhateverIsAccepted(DefaultContentNegotiation):
    """The reply is a zip and a refusal is JSON, whichever of the two the client names."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Export(StudyView):
    content_negotiation_class = WhateverIsAccepted

    @described(
        "export",
        "Download its export",
        {(200, "application/zip"): OpenApiTypes.BINARY},
        *(400, 409),
        parameters=[results.ExportOptionsSerializer],
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        """A zip of what `export_results` writes."""
        study = self.unblinded_study()
        options = results.ExportOptionsSerializer(data=request.query_params.dict())
        options.is_valid(raise_exception=True)
        archive = export_zip(study, **options.validated_data, user=request.user)
        name = zip_name(study, options.validated_data["with_identifiers"])
        return FileResponse(archive, as_attachment=True, filename=name)
