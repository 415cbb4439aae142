"""An export from before designs were data. Its study had the paper's, which gives what it lacks."""

import json
from collections.abc import Callable

import pandas as pd

from study.design.conditions import GENERATED
from study.design.presets import paper
from study.design.schema import Design
from study.export.layout import SETTINGS
from study.notebook.package import Package

Tables = Callable[[str], pd.DataFrame]


def design_in(package: Package) -> Design:
    return paper(generated=json.loads(package.read(SETTINGS))["frozen"]["design"]["generated"])


def completed(name: str, stored: Tables, design: Design) -> pd.DataFrame:
    """A table with today's general columns."""
    if name == "answers":
        numbers, texts = pd.Series(dtype="int64"), pd.Series(dtype="str")
        columns = {"participant": texts, "position": numbers, "step": numbers}
        return pd.DataFrame(columns | {"item": texts, "question": texts, "answer": numbers})
    table = stored(name)
    arm = pd.Categorical([""] * len(table), [""])
    if name == "participants":
        return table.assign(arm=arm)
    if name == "trials":
        return table.assign(arm=arm, fallback=False)
    if name != "cards":
        return table
    key = ["participant", "position"]
    trials = table[key].merge(stored("trials"), "left", key, validate="many_to_one")
    explainers = trials.format.astype("str").replace(GENERATED, "erra")
    biased = table.bucket.astype("str") == trials.biased_bucket.astype("str")
    return table.assign(
        included=trials.included,
        arm=arm,
        condition=trials.condition,
        explainer=pd.Categorical(explainers, list(design.used)),
        dose=trials.dose.where(biased, 0),
        characters=table.explanation.fillna("").str.len(),
        fallback=False,
    )
