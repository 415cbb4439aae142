"""The whole analysis of a set of choices."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from study.analysis.choices import Choice, ChoiceArrays
from study.analysis.effect_sizes import effects_json
from study.analysis.frequencies import Cell, Frequencies, count_frequencies, count_generated
from study.analysis.model import SCREEN_TERMS, Model, fit_model
from study.analysis.pooled import Pooled, pool
from study.analysis.trials_file import read_trials

if TYPE_CHECKING:
    from pandas import DataFrame


class WithoutExclusions(NamedTuple):
    """The model of everyone who completed the study."""

    participants: int
    model: Model

    def as_json(self) -> dict[str, Any]:
        return {
            "participants": self.participants,
            "model": self.model.as_json(),
            "effects": effects_json(self.model),
        }


@dataclass(frozen=True)
class Analysis:
    participants: int
    trials: int  # those analysed
    generated: Cell  # choices among generated explanations, which the model leaves out
    frequencies: Frequencies
    model: Model
    pooled: Pooled
    without_exclusions: WithoutExclusions | None  # None if nobody knows who was excluded

    def as_json(self) -> dict[str, Any]:
        everyone = self.without_exclusions
        return {
            "participants": self.participants,
            "frequencies": self.frequencies.as_json() | {"generated": self.generated.as_json()},
            "model": self.model.as_json(),
            "effects": effects_json(self.model),
            "screen_position_p": self.model.joint_p(SCREEN_TERMS),
            "pooled": self.pooled.as_json(),
            "without_exclusions": everyone.as_json() if everyone else None,
        }


def analyze(
    choices: "Iterable[Choice] | DataFrame", excluded: Iterable[Choice] | None = None
) -> Analysis:
    """Analyse the included people's `choices`. Those of the `excluded` enter one model only.

    A DataFrame is a table of trials, which itself says who is included.
    """
    if hasattr(choices, "columns"):  # not isinstance, which would load pandas in a web worker
        table = read_trials(choices)
        choices, excluded = table.included, table.excluded if excluded is None else excluded
    choices = sorted(choices)  # so that no digit depends on the order of the rows
    trials = ChoiceArrays.of(choices)
    model = fit_model(trials)
    everyone = None
    if excluded is not None:
        both = sorted([*choices, *excluded])
        refitted = model if len(both) == len(choices) else fit_model(ChoiceArrays.of(both))
        everyone = WithoutExclusions(_people(both), refitted)
    return Analysis(
        participants=_people(choices),
        trials=len(trials.chosen),
        generated=count_generated(choices),
        frequencies=count_frequencies(trials),
        model=model,
        pooled=pool(choices),
        without_exclusions=everyone,
    )


def _people(choices: Iterable[Choice]) -> int:
    return len({choice.participant for choice in choices})
