"""The whole analysis of a set of choices."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from study.analysis.choices import Choice, ChoiceArrays
from study.analysis.frequencies import Frequencies, count_frequencies
from study.analysis.model import Model, fit_model


@dataclass(frozen=True)
class Analysis:
    participants: int
    trials: int  # those analysed
    generated_trials: int  # those left out for showing generated explanations
    frequencies: Frequencies
    model: Model

    def as_json(self) -> dict[str, Any]:
        return {
            "participants": self.participants,
            "frequencies": self.frequencies.as_json(),
            "model": self.model.as_json(),
        }


def analyze(choices: Iterable[Choice]) -> Analysis:
    """Analyse every choice given: leaving out excluded participants is the caller's job."""
    choices = list(choices)
    trials = ChoiceArrays.of(choices)
    return Analysis(
        participants=len({choice.participant for choice in choices}),
        trials=len(trials.chosen),
        generated_trials=len(choices) - len(trials.chosen),
        frequencies=count_frequencies(trials),
        model=fit_model(trials),
    )
