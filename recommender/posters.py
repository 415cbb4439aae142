"""Storing and serving posters. None is ever deleted, since an opened study may still show it."""

import re

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from recommender import storage
from recommender.errors import SlantError

# Django's storage adds a suffix when two writers race for one name.
_NAME = re.compile(r"[0-9a-f]{64}(?:_[0-9A-Za-z]{7})?\.jpg")
_YEAR = 365 * 24 * 3600


def store_poster(jpeg: bytes) -> str:
    return storage.store("posters", jpeg, ".jpg")


@require_safe
@cache_control(public=True, max_age=_YEAR, immutable=True)
def serve_poster(request: HttpRequest, name: str) -> HttpResponse:
    """The only media that is public. Ratings, models and uploads lie in the same storage."""
    if not _NAME.fullmatch(name):
        raise Http404
    try:
        return HttpResponse(storage.load(f"posters/{name}"), content_type="image/jpeg")
    except SlantError:
        raise Http404 from None
