"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["SLANT_DATA_DIR"] = tempfile.mkdtemp(prefix="slant-test-")
atexit.register(shutil.rmtree, os.environ["SLANT_DATA_DIR"], ignore_errors=True)
# Never the researcher's own database, broker or keys.
os.environ["DATABASE_URL"] = os.environ.get("SLANT_TEST_DATABASE_URL", "")
DROPPED = ("SLANT_", "CELERY_", "GEMINI_", "TMDB_", "PROLIFIC_")
KEPT = ("SLANT_DATA_DIR", "SLANT_TEST_", "SLANT_REQUIRE_")
for name in list(os.environ):
    if name.startswith(DROPPED) and not name.startswith(KEPT):
        del os.environ[name]
os.environ["SLANT_DATABASE_POOL"] = "8"

from study.site.settings import *  # noqa: E402, F403
from study.site.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, so that threads meet SQLite's real locks.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
# No test may reach the real services.
MOVIELENS_URL = PROLIFIC_URL = TMDB_URL = TMDB_LOGO_URL = "unset"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or each new test client would index every static file. Tests of real servers go without this.
WHITENOISE_AUTOREFRESH = True
