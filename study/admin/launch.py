"""Opening a study from the admin."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase

from study.admin.pages import back_to, study_page, study_path
from study.launch.checklist import blockers
from study.launch.freezing import freeze
from study.launch.opening import open_study
from study.materials import Materials
from study.models import Study


def launch(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        open_study(study)
        messages.success(request, f"{study.slug} is open.")
        return back_to(study)
    problems = blockers(Materials(freeze(study).content))
    return study_page(request, study, "launch", "Open the study", {"blockers": problems})


urls = [study_path("launch", launch, "change")]
