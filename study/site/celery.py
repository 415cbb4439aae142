"""The Celery application. Only workers import it."""

import logging
import os
import threading
import time
from typing import Any

from celery import Celery, bootsteps
from django.conf import settings
from django.db import connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "study.site.settings")
logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
RETRY_SECONDS = 2

app = Celery("slant")
app.set_default()
app.conf.update(
    # Without a broker the jobs table is the queue, and messages stay inside the worker.
    broker_url=settings.BROKER_URL or "memory://localhost/",
    broker_transport_options={"socket_connect_timeout": 5}
    if settings.BROKER_URL
    else {"polling_interval": POLL_SECONDS / 2},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="slant.long",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1 if settings.BROKER_URL else 0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


@app.task(name="slant.run_job")
def run_job(pk: int) -> None:
    from recommender.jobs import running

    running.run(pk)


class Relay(bootsteps.StartStopStep):
    """Moves waiting jobs from the database to the queues that this worker serves."""

    def start(self, worker: Any) -> None:
        threading.Thread(target=self.keep_relaying, daemon=True).start()

    def keep_relaying(self) -> None:
        failing = False
        while True:
            try:
                for name in app.amqp.queues.consume_from:
                    self.relay(name)
                failing = False
            except Exception as error:
                if not failing:
                    logger.warning("Jobs will wait until this clears: %s", error)
                failing = True
                connections.close_all()
            time.sleep(RETRY_SECONDS if failing else POLL_SECONDS)

    def relay(self, name: str) -> None:
        from recommender.jobs import queue, running

        running.requeue_interrupted()
        queue.relay(lambda pk: run_job.apply_async([pk], queue=name), urgent=name == "slant.urgent")


app.steps["worker"].add(Relay)
