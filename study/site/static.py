"""WhiteNoise, serving straight from the packages.

Its own compressed storage would need a collectstatic step after every install and upgrade.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest
from django.views.decorators.gzip import gzip_page
from whitenoise.middleware import WhiteNoiseMiddleware

TEXT = (".css", ".js", ".svg")


class VersionedStorage(StaticFilesStorage):
    """An address carries its file's hash, so browsers keep it for good and still see upgrades."""

    def url(self, name: str | None) -> str:
        return _versioned(name)


@cache
def _versioned(name: str) -> str:
    url, found = StaticFilesStorage().url(name), finders.find(name)
    if not found or not Path(found).is_file():
        return url
    return f"{url}?v={hashlib.sha256(Path(found).read_bytes()).hexdigest()[:12]}"


class StaticFiles(WhiteNoiseMiddleware):
    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> Any:
        def plain(request: HttpRequest) -> Any:
            return WhiteNoiseMiddleware.serve(static_file, request)

        plain_get = request.method == "GET" and "Range" not in request.headers
        whole_text = plain_get and request.path.endswith(TEXT)
        response = (gzip_page(plain) if whole_text else plain)(request)
        if "v" in request.GET:
            response["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
