"""Submissions a second, and server CPU for each: 50 people without think time, Slant and oTree.

    python -m benchmarks.speed [--otree-project DIR --otree PATH] [--database KIND] [--stored N]

Each person answers 20 rating pages and 12 choices; in Slant also consent, instructions and the
questionnaire. Server CPU is that of all its processes, and of PostgreSQL's where it is used.
"""

import argparse
import asyncio
import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.load import servers
from benchmarks.load.driver import Person, Tally, crowd

PEOPLE, WARM_UP, ROUNDS = 50, 10, 3
PLACES = WARM_UP + PEOPLE * ROUNDS


def measure(link: Callable[[str], str], running: list[servers.Server]) -> dict[str, Any]:
    """The median of each figure over the rounds."""

    def one_round(name: str, count: int) -> dict[str, float]:
        tally = Tally()
        people = [Person(link(f"{name}-{n}"), n, tally) for n in range(count)]
        cpu, own = sum(server.cpu_seconds() for server in running), time.process_time()
        start = time.perf_counter()
        asyncio.run(crowd(people, limit_seconds=300))
        wall, done = time.perf_counter() - start, len(tally.seconds)
        cpu = sum(server.cpu_seconds() for server in running) - cpu
        if tally.errors:
            raise SystemExit(f"{len(tally.errors)} errors, such as {tally.errors[0]}")
        return {
            "submissions": done,
            "per_second": round(done / wall, 1),
            "server_cpu_ms": round(1000 * cpu / done, 2),
            "driver_cpu_ms": round(1000 * (time.process_time() - own) / done, 2),
            "p95_ms": tally.percentile_ms(0.95),
        }

    one_round("warm", WARM_UP)
    rounds = [one_round(f"round{number}", PEOPLE) for number in range(ROUNDS)]
    return {figure: median(each[figure] for each in rounds) for figure in rounds[0]}


def measure_slant(kind: str, stored: int) -> dict[str, Any]:
    with servers.database(kind) as (database, env), servers.slant(**env) as slant:
        if stored:
            # The newcomers join the very study that holds the others.
            slant.python("-m", "benchmarks.populate", "speed", stored)
            slant.python(
                "manage.py", "assign_conditions", "speed", "--participants", stored + PLACES
            )
        else:
            slant.study("speed", PLACES)
        slant.start()
        time.sleep(10)  # until the job workers have loaded
        figures = measure(
            lambda name: slant.link("speed", name), [slant, *filter(None, [database])]
        )
        largest = max(worker.memory_info().rss for worker in slant.web_workers())
        return figures | {"web_worker_mb": round(largest / 10**6)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otree-project", type=Path, help="with the apps rate and choose")
    parser.add_argument(
        "--otree", type=Path, help="the otree command, in an environment of its own"
    )
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--stored", type=int, default=0, help="finishers already in the study")
    options = parser.parse_args()
    ours = measure_slant(options.database, options.stored)
    print("slant", json.dumps(ours), flush=True)
    if options.otree_project:
        with servers.otree(options.otree_project, options.otree.absolute(), PLACES) as (
            otree,
            link,
        ):
            theirs = measure(lambda name: f"{link}?participant_label={name}", [otree])
        print("otree", json.dumps(theirs))
        rate, cpu = (ours[name] / theirs[name] for name in ("per_second", "server_cpu_ms"))
        print(f"Slant: {rate:.1f} times the rate, at {cpu:.0%} of the CPU for each submission")


if __name__ == "__main__":
    main()
