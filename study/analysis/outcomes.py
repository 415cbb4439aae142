"""The whole analysis of any design. The paper's also gets its own tables, from `results`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from study.analysis.by_condition import ConditionResult, by_condition
from study.analysis.observations import Observations
from study.analysis.planned import FittedTest, fit_tests
from study.analysis.results import Analysis, analyze
from study.design.schema import Design


@dataclass(frozen=True)
class Results:
    """Each part is worked out when it is first asked for."""

    included: Observations
    excluded: Observations | None = None  # of people who completed; None if nobody knows who did

    @property
    def design(self) -> Design:
        return self.included.design

    @property
    def participants(self) -> int:
        return self.included.people

    @property
    def trials(self) -> int:
        return len(self.included)

    @property
    def fallbacks(self) -> int:
        return int(self.included.fallback.sum())

    @cached_property
    def tests(self) -> list[FittedTest]:
        return fit_tests(self.included)

    @cached_property
    def without_exclusions(self) -> list[FittedTest] | None:
        """The same tests on everyone who completed the study."""
        if self.excluded is None:
            return None
        return fit_tests(self.included.joined(self.excluded)) if len(self.excluded) else self.tests

    @cached_property
    def conditions(self) -> list[ConditionResult]:
        return by_condition(self.included)

    @cached_property
    def paper(self) -> Analysis | None:
        if not self.design.is_paper:
            return None
        excluded = None if self.excluded is None else self.excluded.as_choices()
        return analyze(self.included.as_choices(), excluded)

    def as_json(self) -> dict[str, Any]:
        if self.paper:
            found = self.paper.as_json()
        else:
            found = {
                "participants": self.participants,
                "trials": self.trials,
                "fallbacks": self.fallbacks,
                "conditions": [each.as_json() for each in self.conditions],
                "without_exclusions": None,
            }
        if self.excluded is not None:
            found["without_exclusions"] = (found["without_exclusions"] or {}) | {
                "participants": self.participants + self.excluded.people,
                "tests": [test.as_json() for test in self.without_exclusions or ()],
            }
        return found | {"tests": [test.as_json() for test in self.tests]}


def evaluate(included: Observations, excluded: Observations | None = None) -> Results:
    return Results(included, excluded)
