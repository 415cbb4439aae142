from django.db import DatabaseError, InterfaceError
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from study.models import Study


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Study.objects.exists()
    except (DatabaseError, InterfaceError):
        return HttpResponse("database unavailable\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


def not_found(request: HttpRequest, rest: str) -> HttpResponse:
    raise Http404


def server_error(request: HttpRequest) -> HttpResponse:
    """A participant gets their answers back, in a form that sends them again."""
    if request.path.startswith("/p/"):
        context = {"answers": list(request.POST.items()), "posted": request.method == "POST"}
        html = render_to_string("participant/retry.html", context)
    else:
        html = render_to_string("500.html")
    return HttpResponse(html, status=500, headers={"Cache-Control": "no-store"})
