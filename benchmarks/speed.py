"""Submissions a second, and server CPU for each: 50 people without think time.

    python -m benchmarks.speed [--otree-project DIR --otree PATH | --stored N] [--database KIND]

Each person answers 20 rating pages and 12 choices; in Slant also consent, instructions and the
questionnaire. --stored compares a study of N finishers with one of 36, on 80 rating pages. Server
CPU is that of all its processes, and of PostgreSQL's where it is used.
"""

import argparse
import asyncio
import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.load import servers
from benchmarks.load.driver import Person, Tally, crowd
from benchmarks.populate import ORIGINALS

PEOPLE, WARM_UP, ROUNDS = 50, 10, 5
PLACES = WARM_UP + PEOPLE * ROUNDS

Figures = dict[str, float]


class System(NamedTuple):
    link: Callable[[str], str]
    running: list[servers.Server]


def one_round(system: System, name: str, count: int) -> Figures:
    tally = Tally()
    people = [Person(system.link(f"{name}-{n}"), n, tally) for n in range(count)]
    cpu, own = sum(server.cpu_seconds() for server in system.running), time.process_time()
    start = time.perf_counter()
    asyncio.run(crowd(people, limit_seconds=300))
    wall, done = time.perf_counter() - start, len(tally.seconds)
    cpu = sum(server.cpu_seconds() for server in system.running) - cpu
    if tally.errors:
        raise SystemExit(f"{len(tally.errors)} errors, such as {tally.errors[0]}")
    return {
        "submissions": done,
        "per_second": round(done / wall, 1),
        "server_cpu_ms": round(1000 * cpu / done, 2),
        "driver_cpu_ms": round(1000 * (time.process_time() - own) / done, 2),
        "p95_ms": tally.percentile_ms(0.95),
    }


def measure(systems: dict[str, System]) -> dict[str, Figures]:
    """Each figure's median over the rounds. The systems take turns, since a host's speed drifts."""
    for system in systems.values():
        one_round(system, "warm", WARM_UP)
    rounds: dict[str, list[Figures]] = {name: [] for name in systems}
    for number in range(ROUNDS):
        for name, system in systems.items():
            rounds[name].append(one_round(system, f"round{number}", PEOPLE))
    return {
        name: {figure: median(each[figure] for each in own) for figure in own[0]}
        for name, own in rounds.items()
    }


@contextmanager
def serving(kind: str, stored: int) -> Iterator[System]:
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
        yield System(lambda name: slant.link("speed", name), [slant, *filter(None, [database])])
        largest = max(worker.memory_info().rss for worker in slant.web_workers())
        print(f"The largest web worker took {largest / 10**6:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    rival = parser.add_mutually_exclusive_group()
    rival.add_argument("--otree-project", type=Path, help="with the apps rate and choose")
    rival.add_argument("--stored", type=int, default=0, help="finishers already in the study")
    parser.add_argument(
        "--otree", type=Path, help="the otree command, in an environment of its own"
    )
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    options = parser.parse_args()
    with ExitStack() as stack:
        systems = {"Slant": stack.enter_context(serving(options.database, options.stored))}
        if options.stored:
            small = stack.enter_context(serving(options.database, ORIGINALS))
            systems[f"Slant with {ORIGINALS} stored"] = small
        elif options.otree_project:
            otree, link = stack.enter_context(
                servers.otree(options.otree_project, options.otree.absolute(), PLACES)
            )
            systems["oTree"] = System(lambda name: f"{link}?participant_label={name}", [otree])
        figures = measure(systems)
    for name, own in figures.items():
        print(name, json.dumps(own))
    ours = figures.pop("Slant")
    for name, theirs in figures.items():
        rate, cpu = (ours[figure] / theirs[figure] for figure in ("per_second", "server_cpu_ms"))
        print(f"Against {name}: {rate:.2f} times the rate, at {cpu:.0%} of the CPU for each")


if __name__ == "__main__":
    main()
