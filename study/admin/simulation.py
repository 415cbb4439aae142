"""Filling a rehearsal with simulated participants, as a background job."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase

from recommender.admin.jobs import start
from recommender.admin.pages import address_of, page_of, render_page
from recommender.jobs.models import Made
from recommender.progress import Progress
from study.access import study_for
from study.admin.effects import EffectsForm
from study.launch.slots import raise_target
from study.materials import materials_for
from study.models import Study
from study.models.studies import MAX_PARTICIPANTS
from study.participation.simulation import check_can_simulate, fill_rehearsal


class SimulationForm(EffectsForm):
    participants = forms.IntegerField(
        min_value=1, max_value=MAX_PARTICIPANTS, help_text="Until this many have finished."
    )
    dropout = forms.FloatField(
        min_value=0, max_value=0.95, initial=0, help_text="The share who leave, such as 0.2."
    )


@page_of(Study, "simulate", "change")
def simulate(request: HttpRequest, study: Study) -> HttpResponseBase:
    check_can_simulate(study)
    design = materials_for(study).design
    form = SimulationForm(design, request.POST or None, initial={"participants": study.target})
    if not form.is_valid():
        return render_page(request, study, "simulate", "Simulate participants", {"form": form})
    arguments = {"study": study.pk, "user": request.user.pk, **form.values()}
    return start(request, simulate_people, f"Simulate participants in {study}", arguments)


def simulate_people(
    progress: Progress, study: int, user: int, participants: int, **options: Any
) -> Made:
    found, owner = study_for(study, user)
    raised = " Its target was raised to match." * raise_target(found, participants, owner)
    summary = fill_rehearsal(progress, found.slug, participants, **options)
    return Made(summary + raised, address_of(found, "analysis"), "See the analysis")
