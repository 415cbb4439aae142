"""The way into the API. A worker loads REST framework only if someone comes this way."""

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.urls import Resolver404, resolve
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

URLCONF = "study.api.urls"


@csrf_exempt  # a token in a header is the only credential; no cookie counts
@never_cache
def dispatch(request: HttpRequest) -> HttpResponseBase:
    try:
        view, arguments, named = resolve(request.path_info, URLCONF)
    except Resolver404:
        detail = "There is no such address. Each ends in a slash, and /api/v1/docs/ lists them."
        return JsonResponse({"code": "not_found", "detail": detail}, status=404)
    return view(request, *arguments, **named)
