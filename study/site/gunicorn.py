"""gunicorn's configuration, read by its master process."""

import os
from typing import Any

import study.site.workers

threads = 4
loglevel = "warning"
control_socket_disable = True


def when_ready(server: Any) -> None:
    if not os.environ.get("CELERY_BROKER_URL"):
        study.site.workers.start()
