"""Opening a study from the admin."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase

from recommender.admin.pages import back_to, page_of, render_page
from study.launch.checklist import blockers
from study.launch.freezing import freeze
from study.launch.opening import open_study
from study.materials import Materials
from study.models import Study


@page_of(Study, "launch", "change")
def launch(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        open_study(study)
        messages.success(request, f"{study.slug} is open.")
        return back_to(study)
    problems = blockers(Materials(freeze(study).content))
    return render_page(request, study, "launch", "Open the study", {"blockers": problems})
