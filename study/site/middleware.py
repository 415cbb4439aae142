"""What every request passes through. Participants' pages pay for it, so it stays light."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.urls import is_valid_path

Handler = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def participant_shortcut(get_response: Handler) -> Handler:
    """Serve a participant's steps here. What follows is for logins and files, which they lack."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        match = request.path_info.startswith("/p/") and is_valid_path(request.path_info)
        if not match:
            return get_response(request)
        request.get_host()  # refuses a foreign one
        response = _too_large(request) or match.func(request, **match.kwargs)
        response["Content-Length"] = len(response.getvalue())
        return response

    return middleware


def size_limit(get_response: Handler) -> Handler:
    """Refuse a large request before it is read. Only a logged-in researcher may send one."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return _too_large(request) or get_response(request)

    return middleware


def _too_large(request: HttpRequest) -> HttpResponse | None:
    length = request.META.get("CONTENT_LENGTH", "")
    if not length and "HTTP_TRANSFER_ENCODING" in request.META:  # Django would read it as empty
        detail = "Nothing was stored. Send it again with a Content-Length, not in chunks."
        return JsonResponse({"code": "length_required", "detail": detail}, status=411)
    if not length.isdecimal() or int(length) <= settings.MAX_REQUEST_MB * 10**6:
        return None
    researcher = request.path.startswith("/admin/") and request.user.is_staff
    limit = settings.MAX_UPLOAD_MB if researcher else settings.MAX_REQUEST_MB
    if int(length) <= limit * 10**6:
        return None
    if request.path.startswith("/api/"):
        detail = f"A request may hold {limit} MB. Send one step's answers at a time."
        return JsonResponse({"code": "too_large", "detail": detail}, status=413)
    return render(request, "413.html", {"limit": limit, "upload": researcher}, status=413)
