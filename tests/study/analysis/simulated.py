"""A simulated study of any design, as the tables that an export would have."""

from collections import defaultdict

import numpy as np

from study.analysis.observations import observe
from study.analysis.people import Assumptions, SimulatedPerson
from study.design.assignment import slot_plan


def simulated_tables(design, participants, seed=0, effects=None, assume=None):
    rng, assumptions = np.random.default_rng(seed), Assumptions.of(design, effects, assume)
    cards, answers = defaultdict(list), defaultdict(list)

    def add(table, **row):
        for name, value in row.items():
            table[name].append(value)

    for slot in range(participants):
        person = SimulatedPerson(design, assumptions, rng)
        for t in slot_plan(design, "balanced", seed, slot):
            response = person.respond(t.position, t.arm, t.explainers, t.doses, t.screen_order)
            trial = {"participant": f"p{slot}", "position": t.position}
            items = [f"{bucket}{t.triple}" for bucket in design.buckets]
            for at, bucket in enumerate(design.buckets):
                add(cards, **trial, arm=t.arm, condition=t.condition, bucket=bucket, item=items[at])
                add(cards, explainer=t.explainers[at], dose=t.doses[at], fallback=False)
                add(cards, screen_position=t.screen_order.index(bucket) + 1)
                add(cards, chosen=bucket == response.bucket, aspect_order=t.aspect_order)
            for key, given in response.answers.items():
                about = items if design.questions[key].about == "card" else [""]
                for item, answer in zip(about, given, strict=True):
                    add(answers, **trial, item=item, question=key, answer=answer)
    return dict(cards), dict(answers) or None


def simulated_study(design, participants, seed=0, effects=None, assume=None):
    return observe(design, *simulated_tables(design, participants, seed, effects, assume))
