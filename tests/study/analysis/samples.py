from collections import Counter

import numpy as np

from study.analysis.choices import SCREEN_POSITIONS, Choice
from study.analysis.chooser import Chooser, Effects
from study.design.conditions import BUCKETS, CONDITIONS
from tests.study.analysis import paper


def simulated_choices(participants, seed=0, effects=None):
    rng = np.random.default_rng(seed)
    orders = list(SCREEN_POSITIONS)
    choices = []
    for person in range(participants):
        chooser = Chooser(effects or Effects(), rng)
        for number, condition in CONDITIONS.items():
            biased = BUCKETS[rng.integers(3)] if condition.dose else ""
            chosen = chooser.choose(number, biased)
            choices.append(
                Choice(f"p{person}", number, biased, chosen, "", orders[rng.integers(6)])
            )
    return choices


def paper_choices():
    """The paper's counts, dealt out so that each of 129 people meets each condition once."""
    cells = [((1, 2), "", paper.NO_EXPLANATION[0])]
    for shift, block in enumerate(["itemized", "fluent"]):
        for column, (counts, _, _) in paper.TABLES[block].items():
            numbers = {"+": (5, 9), "-": (7, 11)}.get(column[-1], (3,))
            biased = column[0] if column != "no_bias" else ""
            cells.append(([number + shift for number in numbers], biased, counts))
    dealt = Counter()
    choices = []
    for numbers, biased, counts in cells:
        for bucket, count in zip(BUCKETS, counts, strict=True):
            for _ in range(count):
                number = min(numbers, key=dealt.__getitem__)
                choices.append(Choice(f"p{dealt[number]}", number, biased, bucket))
                dealt[number] += 1
    return choices
