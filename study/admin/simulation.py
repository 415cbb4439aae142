"""Filling a rehearsal with simulated participants, as a background job."""

from django import forms
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from recommender.admin.pages import page_of, render_page
from recommender.jobs.queue import enqueue
from study.analysis.chooser import Effects
from study.models import Study
from study.models.studies import MAX_PARTICIPANTS
from study.participation.simulation import check_can_simulate, fill_rehearsal


class SimulationForm(forms.Form):
    participants = forms.IntegerField(
        min_value=1, max_value=MAX_PARTICIPANTS, help_text="Until this many have finished."
    )
    effect = forms.FloatField(
        min_value=-20, max_value=20, initial=Effects.dose, help_text="Log odds per step of dose."
    )
    format_effect = forms.FloatField(
        min_value=-20,
        max_value=20,
        initial=Effects.dose_x_format,
        help_text="How much larger that is for itemized than for fluent.",
    )
    dropout = forms.FloatField(
        min_value=0, max_value=0.95, initial=0, help_text="The share who leave, such as 0.2."
    )


@page_of(Study, "simulate", "change")
def simulate(request: HttpRequest, study: Study) -> HttpResponseBase:
    check_can_simulate(study)
    form = SimulationForm(request.POST or None, initial={"participants": study.target})
    if not form.is_valid():
        return render_page(request, study, "simulate", "Simulate participants", {"form": form})
    job = enqueue(
        fill_rehearsal,
        f"Simulate participants in {study.slug}",
        user=request.user,
        arguments={"slug": study.slug, **form.cleaned_data},
    )
    return HttpResponseRedirect(job.get_absolute_url())
