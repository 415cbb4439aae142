"""Time the analysis page, from request to last byte, and the power analysis.

    SLANT_DATA_DIR=DIR python -m benchmarks.analysis [PARTICIPANTS ...]

It fills a rehearsal of each size first, and keeps them for the next run. The first request is a
fresh worker's only if that run had nothing to fill.
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import django

from benchmarks.populate import populate


def timed(work: Callable[[], Any]) -> tuple[float, float]:
    """Seconds of processor time, and by the clock."""
    processor, clock = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - processor, time.perf_counter() - clock


def show(label: str, seconds: tuple[float, float]) -> None:
    print(f"{label}: {seconds[0]:.2f} s of processor time, {seconds[1]:.2f} s by the clock")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "study.site.settings")
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from study.models import Study

    sizes = [int(size) for size in sys.argv[1:]] or [1000, 10_000]
    for size in sizes:
        populate(f"analysis-{size}", size)
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(
        User.objects.get_or_create(username="benchmark", is_staff=True, is_superuser=True)[0]
    )

    def fetch(study: Study, page: str) -> None:
        response = client.get(f"/admin/study/study/{study.pk}/{page}/")
        assert response.status_code == 200 and response.getvalue()

    studies = [Study.objects.get(slug=f"analysis-{size}") for size in sizes]
    show("Analysis page, first request", timed(partial(fetch, studies[0], "analysis")))
    for size, study in zip(sizes, studies, strict=True):
        page = partial(fetch, study, "analysis")
        show(f"Analysis page at {size:,}, median of 3", sorted(timed(page) for _ in range(3))[1])
    show(f"Report at {sizes[0]:,}", timed(partial(fetch, studies[0], "report")))

    from study.reporting.planning import Proposal, power_analysis

    for proposal in Proposal(129), Proposal(1000), Proposal(10_000, 0.01, 0.01, "independent"):
        label = f"Power at {proposal.participants:,}, effect {proposal.effect}"
        show(label, timed(partial(power_analysis, proposal)))


if __name__ == "__main__":
    main()
