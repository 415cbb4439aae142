"""A reviewer's objections, each answered by extending or repeating the planned models.

A check returns None where the design, or what is known of its data, gives it nothing to do.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from study.analysis.clustering import is_identified
from study.analysis.logit import products_of
from study.analysis.model import ALPHA, Model, Term, term_of
from study.analysis.observations import Observations
from study.analysis.planned import FittedTest, fit_test
from study.design.columns import (
    Columns,
    Floats,
    bucket_columns,
    columns_of,
    rows_per_trial,
    term_columns,
)
from study.design.schema import CHOICE

LENGTH_UNIT = 10  # characters
COMMONEST = 20  # items
_FEWEST = 10


class Finding(NamedTuple):
    outcome: str
    label: str
    term: Term
    before: Term | None = None  # what the planned model says of the same thing


@dataclass(frozen=True)
class Check:
    findings: list[Finding]  # of what the check adds to the models
    p: float = 1.0  # that all of it is zero, corrected for the number of outcomes
    details: list[Finding] = field(default_factory=list)
    changed: list[Finding] = field(default_factory=list)
    """The planned columns whose test comes out the other way."""
    reason: str = ""  # why there are no numbers


class Extension(NamedTuple):
    """A planned model with more columns."""

    planned: FittedTest
    extended: FittedTest
    added: list[str]


class Popularity(NamedTuple):
    """Of one bucket's cards."""

    lower_quartile: float
    median: float
    upper_quartile: float
    commonest_share: float  # that its COMMONEST most frequent items fill


class Checks:
    def __init__(self, observations: Observations, tests: Sequence[FittedTest]) -> None:
        self._trials, self._tests = observations.tested, tests
        self._design, self._layout = observations.design, self._trials.layout
        self._dose = self._layout.dose.astype(float)
        self._explained = {"explained": (self._layout.explainer != "none").astype(float)}

    def length(self) -> Check | None:
        """The planned effects, with the explanations' length held fixed."""
        if (characters := self._trials.traits.get("characters")) is None:
            return None
        of_words = self._having(lambda factors: bool({"dose", "explainer"} & set(factors)))
        return self._adjusted(of_words, {"length": characters / LENGTH_UNIT})

    def popularity(self) -> Check | None:
        """The buckets' effects and the planned ones, with the items' popularity held fixed."""
        if (ratings := self._trials.traits.get("training_ratings")) is None:
            return None
        of_buckets = self._having(lambda factors: "bucket" in factors, or_choice=True)
        return self._adjusted(of_buckets, {"popularity": np.log2(1 + ratings)}, also="bucket_")

    def popularity_by_bucket(self) -> dict[str, Popularity]:
        ratings, items = (self._trials.traits[name].T for name in ("training_ratings", "item"))
        found = {}
        for bucket, counts, keys in zip(self._design.buckets, ratings, items, strict=True):
            commonest = np.sort(np.unique(keys, return_counts=True)[1])[-COMMONEST:].sum()
            quartiles = np.quantile(counts, [0.25, 0.5, 0.75]).tolist()
            found[bucket] = Popularity._make([*quartiles, float(commonest / len(keys))])
        return found

    def asymmetry(self) -> Check | None:
        """Whether a step of praise does as much as a step of blame."""
        # Halved, so that its coefficient is the slope above zero less the slope below.
        name, column = "praise minus blame", np.abs(self._dose) / 2
        extensions = self._extended(self._dosed, {name: column}, beside=self._explained)
        slopes = [
            Finding(each.planned.outcome, label, _sum(each.extended.model, {"dose": 1, name: half}))
            for each in extensions
            for label, half in (("a step of praise", 0.5), ("a step less blame", -0.5))
            if each.extended.terms
        ]
        return _check(extensions, details=slopes)

    def lack_of_fit(self) -> Check | None:
        """Whether each dose, left free, lies on the planned line. That takes three doses."""
        doses = np.unique(self._dose).tolist() or [0]
        base = min(doses, key=abs)
        own = {_named(dose): dose for dose in doses}
        # Each inner dose's distance from the line between the lowest and the highest.
        columns = {name: 1.0 * (self._dose == dose) for name, dose in list(own.items())[1:-1]}
        extensions = self._extended(self._dosed, columns, beside=self._explained)
        levels = []
        for planned, extended, _ in (each for each in extensions if each.extended.terms):
            for name, dose in (pair for pair in own.items() if pair[1] != base):
                free = _sum(extended.model, {"dose": dose - base, name: 1, _named(base): -1})
                line = _sum(planned.model, {"dose": dose - base})
                levels.append(
                    Finding(planned.outcome, f"{name} against {_named(base)}", free, line)
                )
        return _check(extensions, details=levels)

    def dose_by_bucket(self) -> Check | None:
        slopes, beside = self._columns("dose", "bucket").values(), self._columns("bucket")
        names = (f"dose in {bucket} minus dose in A" for bucket in self._design.buckets[1:])
        columns = dict(zip(names, slopes, strict=True))
        return _check(self._extended(self._by_card(self._dosed), columns, beside))

    def dose_by_trial(self) -> Check | None:
        if not self._layout.position.all():  # a table of trials does not pass them on
            return None
        columns, beside = self._columns("dose", "trial"), self._columns("trial")
        return _check(self._extended(self._dosed, columns, beside))

    def suspicion(self, suspected: Mapping[str, bool]) -> Check | None:
        """Whether dose swayed those who said that they had suspected something less."""
        said = np.array([suspected.get(who, False) for who in self._trials.participant.tolist()])
        who = said[:, None] * np.ones(self._dose.shape)
        # Errors clustered on a handful of people would be far too small.
        if min(len(np.unique(self._trials.person[rows])) for rows in (said, ~said)) < _FEWEST:
            return None
        columns = {"dose:suspected": self._dose * who}
        return _check(self._extended(self._dosed, columns, beside={"suspected": who}))

    def bucket_by_explained(self) -> Check | None:
        """Whether having an explanation at all changes how the buckets compare."""
        explained = self._explained["explained"]
        *upper, last = list(self._design.buckets)
        buckets = zip(upper, bucket_columns(self._design, self._layout).values(), strict=True)
        columns = {f"{name}’s lead over {last}": column * explained for name, column in buckets}
        choices = self._having(lambda factors: False, or_choice=True)
        return _check(self._extended(choices, columns, beside=self._explained))

    def seen_trials(self) -> int | None:
        """How many had an item that the person knew after all. None if nobody was asked."""
        seen = self._trials.traits.get("seen")
        return None if seen is None or np.isnan(seen).all() else int((seen == 1).any(axis=1).sum())

    def without_seen(self) -> Check | None:
        if not self.seen_trials():
            return None
        fresh = self._trials[~(self._trials.traits["seen"] == 1).any(axis=1)]
        refits = {each.outcome: fit_test(fresh, each.test) for each in self._tests if each.terms}
        details, changed = self._compared(refits)
        reasons = [each.reason for each in refits.values() if each.reason]
        return Check([], details=details, changed=changed, reason="" if details else reasons[0])

    @property
    def _dosed(self) -> list[FittedTest]:
        return self._having(lambda factors: factors == ("dose",))

    def _having(
        self, wanted: Callable[[tuple[str, ...]], bool], or_choice: bool = False
    ) -> list[FittedTest]:
        """The fitted tests with such a term."""
        return [
            each
            for each in self._tests
            if each.terms
            and (any(map(wanted, each.test.factors)) or (or_choice and each.outcome == CHOICE))
        ]

    def _by_card(self, tests: Sequence[FittedTest]) -> list[FittedTest]:
        return [each for each in tests if rows_per_trial(self._design, each.test) > 1]

    def _columns(self, *factors: str) -> Columns:
        return term_columns(self._design, factors, self._layout)

    def _extended(
        self, tests: Sequence[FittedTest], columns: Columns, beside: Columns | None = None
    ) -> list[Extension]:
        """Each test with those of `columns` that say something new. `beside` are held fixed."""
        extensions = []
        for planned in tests:
            more = self._independent(planned, (beside or {}) | columns)
            if added := [name for name in columns if name in more]:
                extended = fit_test(self._trials, planned.test, more)
                extensions.append(Extension(planned, extended, added))
        return extensions

    def _independent(self, fitted: FittedTest, candidates: Columns) -> Columns:
        """Those that neither the model's columns nor the earlier candidates add up to."""
        width = rows_per_trial(self._design, fitted.test)
        if width == 1:  # an answer about the whole trial goes with its cards' mean
            ones = np.ones(self._design.cards)
            candidates = {n: c.mean(axis=1, keepdims=True) * ones for n, c in candidates.items()}
        planned, always = columns_of(self._design, fitted.test, self._layout)
        own = [(planned | always)[name] for name in fitted.model.terms]
        candidates = {name: each for name, each in candidates.items() if np.isfinite(each).all()}
        columns = np.array([*own, *candidates.values()])[:, :, :width]
        products = products_of(columns - columns[:, :, :1] if fitted.outcome == CHOICE else columns)
        kept, more = list(range(len(own))), {}
        for at, (name, column) in enumerate(candidates.items(), len(own)):
            if is_identified(products[np.ix_([*kept, at], [*kept, at])]):
                kept.append(at)
                more[name] = column
        return more

    def _adjusted(self, tests: Sequence[FittedTest], held: Columns, also: str = "") -> Check | None:
        extensions = self._extended(tests, held)
        refits = {each.planned.outcome: each.extended for each in extensions}
        details, changed = self._compared(refits)
        others = [
            Finding(each.planned.outcome, name, term, each.planned.adjusted[name])
            for each in extensions
            for name, term in each.extended.adjusted.items()
            if also and name.startswith(also)
        ]
        return _check(extensions, details=[*others, *details], changed=changed)

    def _compared(self, refits: Mapping[str, FittedTest]) -> tuple[list[Finding], list[Finding]]:
        """The refitted planned columns, and those among them whose test comes out differently."""
        details = [
            Finding(planned.outcome, name, term, planned.terms[name])
            for planned in self._tests
            if planned.outcome in refits
            for name, term in refits[planned.outcome].terms.items()
        ]
        return details, [each for each in details if _verdict(each.before) != _verdict(each.term)]


def _named(dose: float) -> str:
    return f"dose {dose:+.0f}".replace("-", "−") if dose else "dose 0"


def _verdict(term: Term | None) -> int:
    return int(np.sign(term.estimate)) if term and term.p < ALPHA else 0


def _check(
    extensions: Sequence[Extension],
    details: Sequence[Finding] = (),
    changed: Sequence[Finding] = (),
) -> Check | None:
    if not extensions:
        return None
    if not (fitted := [each for each in extensions if each.extended.terms]):
        return Check([], reason=extensions[0].extended.reason)
    added = [
        Finding(each.planned.outcome, name, each.extended.model.terms[name])
        for each in fitted
        for name in each.added
    ]
    p = min(_joint_p(each.extended.model, each.added) for each in fitted) * len(fitted)
    return Check(added, min(p, 1), [*details], [*changed])


def _sum(model: Model, weights: Mapping[str, float]) -> Term:
    assert model.fit
    gradient: Floats = np.array([weights.get(name, 0) for name in model.terms], dtype=float)
    return term_of(model.fit, float(gradient @ model.fit.estimates), gradient)


def _joint_p(model: Model, names: Sequence[str]) -> float:
    """Hotelling's form of the Wald test, which keeps its level with few participants."""
    from scipy.special import fdtrc

    assert model.fit
    count, degrees = len(names), model.fit.degrees - len(names) + 1
    statistic = model.wald(names) / count * degrees / model.fit.degrees
    return float(fdtrc(count, degrees, statistic)) if degrees > 0 else 1.0
