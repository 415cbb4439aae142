"""Power before paying: how many participants a study needs, and what they cost."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from recommender.algorithms.quick import PAGE_SIZE
from study.analysis import published
from study.analysis.chooser import Effects
from study.analysis.power import PowerCurve, planned_trials, power_curve
from study.analysis.replicates import TESTED
from study.design.conditions import GENERATED_CONDITION
from study.design.plans import TRIALS, plan_for
from study.participation import progress
from study.reporting.study_settings import StudySettings

_PAPER_SECONDS = (
    published.POOL // PAGE_SIZE * progress.RATING_PAGE_SECONDS
    + TRIALS * progress.CHOICE_SECONDS
    + progress.OTHER_PAGES_SECONDS
)


@dataclass(frozen=True)
class Proposal:
    """A study that someone thinks of running. The defaults are Slant's, at the paper's pace."""

    participants: int
    effect: float = Effects.dose
    format_effect: float = Effects.dose_x_format
    assignment: Any = "balanced"
    generated: bool = False
    design_seed: int | None = None  # None averages over many draws of the plans
    seed: int = 0
    target_power: float = 0.8
    minutes: float = round(_PAPER_SECONDS / 60)
    hourly_rate: float = 12.0
    fee_percent: float = 0.0

    @classmethod
    def of(cls, settings: StudySettings) -> "Proposal":
        return cls(
            participants=settings.study.target,
            assignment=settings.materials.settings.assignment,
            generated=settings.generated,
            design_seed=settings.materials.settings.seed,
            seed=settings.materials.settings.seed,
            minutes=progress.expected_minutes(settings.materials),
        )

    @property
    def effects(self) -> Effects:
        return Effects(dose=self.effect, dose_x_format=self.format_effect)

    def cost(self, participants: int | None) -> float | None:
        each = self.minutes / 60 * self.hourly_rate * (1 + self.fee_percent / 100)
        return None if participants is None else round(participants * each, 2)


@dataclass(frozen=True)
class PowerAnalysis:
    proposal: Proposal
    full: PowerCurve
    half: PowerCurve  # with both effects halved

    def as_json(self) -> dict[str, Any]:
        proposal = self.proposal
        given = ("assignment", "seed", "target_power", "minutes", "hourly_rate", "fee_percent")
        return {
            "participants": proposal.participants,
            "cost": proposal.cost(proposal.participants),
            **{name: getattr(proposal, name) for name in given},
            **self._scenario(self.full),
            "half": self._scenario(self.half),
        }

    def _scenario(self, curve: PowerCurve) -> dict[str, Any]:
        point = curve.at(self.proposal.participants)
        needed = {term: curve.needed(term, self.proposal.target_power) for term in TESTED}
        return {
            "effects": {term: getattr(curve.effects, term) for term in TESTED},
            "power": point.power,
            "se": {term: point.error(term) for term in TESTED},
            "runs": point.runs,
            "needed": needed,
            "cost_of_needed": {term: self.proposal.cost(size) for term, size in needed.items()},
            "curve": [point._asdict() for point in curve.points],
        }


def power_analysis(proposal: Proposal) -> PowerAnalysis:
    # Without what only the cost depends on, so that a new rate needs no new simulation.
    simulated = replace(proposal, target_power=0, minutes=0, hourly_rate=0, fee_percent=0)
    return PowerAnalysis(proposal, *_curves(simulated))


@lru_cache(maxsize=32)
def _curves(proposal: Proposal) -> tuple[PowerCurve, PowerCurve]:
    fixed = proposal.design_seed is not None
    design = planned_trials(
        partial(plan_for, proposal.assignment, proposal.design_seed or 0),
        left_out=[GENERATED_CONDITION] if proposal.generated else [],
    )
    full = proposal.effects
    half = replace(full, dose=full.dose / 2, dose_x_format=full.dose_x_format / 2)
    curve = partial(
        power_curve, design, participants=proposal.participants, seed=proposal.seed, fixed=fixed
    )
    return curve(full), curve(half)
