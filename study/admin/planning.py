"""Before a study is paid for: its power, and a draft of its pre-registration."""

from dataclasses import replace

from django import forms
from django.http import HttpRequest, HttpResponseBase

from recommender.admin.pages import page_of, render_page
from study.admin.documents import attachment, download, linked_context
from study.analysis.limits import RANGES
from study.models import Study


def _number(name: str, label: str, help_text: str = "") -> forms.FloatField:
    low, high = RANGES[name]
    return forms.FloatField(label=label, help_text=help_text, min_value=low, max_value=high)


class PowerForm(forms.Form):
    participants = forms.IntegerField(
        min_value=int(RANGES["participants"][0]), max_value=int(RANGES["participants"][1])
    )
    effect = _number("effect", "Effect of bias", "Log odds per step.")
    format_effect = _number("format_effect", "Effect of format", "Itemized minus fluent.")
    target_power = _number("target_power", "Power wanted", "0.8 is 80%.")
    minutes = _number("minutes", "Minutes each")
    hourly_rate = _number("hourly_rate", "Hourly rate", "In any currency.")
    fee_percent = _number("fee_percent", "Platform fee (%)")


@page_of(Study, "power")
def power(request: HttpRequest, study: Study) -> HttpResponseBase:
    from study.reporting.planning import Proposal, power_analysis
    from study.reporting.power import power_document
    from study.reporting.study_settings import StudySettings

    proposal = Proposal.of(StudySettings(study))
    defaults = {name: getattr(proposal, name) for name in PowerForm.base_fields}
    form = PowerForm(defaults | request.GET.dict(), label_suffix="")
    context = {}
    if form.is_valid():
        document = power_document(power_analysis(replace(proposal, **form.cleaned_data)))
        if "download" in request.GET:
            return download(request, study, document)
        context = linked_context(request, document)
    return render_page(request, study, "power", "Power", context | {"form": form})


@page_of(Study, "preregistration")
def preregistration(request: HttpRequest, study: Study) -> HttpResponseBase:
    from study.reporting.markdown import as_markdown
    from study.reporting.page import page_context
    from study.reporting.preregistration import preregistration

    document = preregistration(study)
    if "download" in request.GET:
        return attachment(as_markdown(document).encode(), f"{study.slug}-preregistration.md")
    return render_page(
        request, study, "preregistration", "Pre-registration", page_context(document)
    )
