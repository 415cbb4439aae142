"""Downloading a study's definition, and importing one."""

import tempfile

from django import forms
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import FileResponse, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.template.response import TemplateResponse

from recommender.admin.pages import page_of, render_page
from recommender.jobs import uploads
from recommender.jobs.queue import enqueue
from recommender.progress import Progress
from study.definition.writing import write_definition
from study.models import Study


class ImportForm(forms.Form):
    file = forms.FileField(label="Definition (zip)")
    slug = forms.SlugField(max_length=50, required=False, help_text="Empty keeps the original's.")


@page_of(Study, "definition")
def definition(request: HttpRequest, study: Study) -> HttpResponseBase:
    if request.method != "POST":
        return render_page(request, study, "definition", "Definition", {})
    file = tempfile.TemporaryFile()  # noqa: SIM115
    write_definition(study, file, "with_ratings" in request.POST, "with_erra" in request.POST)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{study.slug}-definition.zip")


@permission_required(["study.add_study", "recommender.add_catalog"], raise_exception=True)
def import_page(request: HttpRequest) -> HttpResponseBase:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if not form.is_valid():
        context = {"opts": Study._meta, "title": "Import a definition", "form": form}
        return TemplateResponse(
            request, "admin/study/study/import.html", admin.site.each_context(request) | context
        )
    arguments = {
        "upload": uploads.keep(form.cleaned_data["file"]),
        "slug": form.cleaned_data["slug"],
        "member": request.user.pk,
    }
    job = enqueue(import_upload, "Import a study", user=request.user, arguments=arguments)
    return HttpResponseRedirect(job.get_absolute_url())


def import_upload(progress: Progress, upload: str, slug: str, member: int) -> str:
    from study.definition.reading import import_definition

    progress("Importing the study", 0, 0)
    with uploads.local(upload) as path:
        study = import_definition(path, slug)
    study.members.add(member)
    return f"Created the draft {study.slug}. Add your contact details, then check and open it."
