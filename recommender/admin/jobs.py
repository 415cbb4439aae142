from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from recommender.admin.pages import AdminWithPages, back_to, page_of, render_page
from recommender.jobs import queue
from recommender.jobs.models import Job

REFRESH_SECONDS = 2


@admin.register(Job)
class JobAdmin(AdminWithPages):
    """Whoever could start a job can follow it, so ownership stands in for permissions."""

    list_display = ["title", "state", "catalog", "user", "created_at"]
    list_select_related = ["catalog", "user"]
    list_filter = ["state"]

    def get_queryset(self, request: Any) -> QuerySet[Job]:
        jobs = Job.objects.all()
        return jobs if request.user.is_superuser else jobs.filter(user=request.user)

    def has_module_permission(self, request: Any) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: Any, obj: Job | None = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        job = self.get_object(request, object_id)
        if job is None:
            raise Http404
        response = render_page(request, job, "progress", job.title, {"original": None})
        if not job.finished:
            response["Refresh"] = REFRESH_SECONDS
        return response


@page_of(Job, "retry")
@require_POST
def retry(request: HttpRequest, job: Job) -> HttpResponse:
    queue.retry(job)
    return back_to(job)
