"""A power analysis in words, tables and charts."""

from functools import partial
from math import ceil

from study.analysis.chooser import Effects
from study.analysis.curves import power_figure
from study.analysis.power import PowerCurve
from study.design.plans import BLOCK
from study.reporting.document import (
    Chart,
    Column,
    Document,
    Headline,
    Note,
    Section,
    Table,
    tabulate,
)
from study.reporting.phrases import COUNT, SHARE, number
from study.reporting.planning import PowerAnalysis

_NAMES = {"dose": "bias", "dose_x_format": "format"}
_DOTTED = "Dotted lines mark the power wanted and the number of participants given."


def power_document(result: PowerAnalysis) -> Document:
    proposal = result.proposal
    draw = partial(
        power_figure,
        curves=_scenarios(result),
        participants=proposal.participants,
        target=proposal.target_power,
    )
    charts = (
        Chart(
            name=f"power-{name}",
            caption=f"Power for the effect of {name}",
            alt=f"Chart of power for the effect of {name} against the number of participants. A "
            "table below has the values.",
            draw=partial(draw, term),
        )
        for term, name in _NAMES.items()
    )
    needed = (Headline(_headline(result)), power_sentences(result), _cost(result), _summary(result))
    return Document(
        "Power",
        [
            Section("How many participants", *needed),
            Section(
                "Power against sample size", _DOTTED, *charts, _curves(result), Note(method(result))
            ),
        ],
    )


def power_sentences(result: PowerAnalysis) -> str:
    size, effects = result.proposal.participants, result.proposal.effects
    full, half = (
        " and ".join(
            f"{_percent(curve.at(size).power[term])} for the effect of {name}"
            for term, name in _NAMES.items()
        )
        for curve in (result.full, result.half)
    )
    assumed = "effects of the paper’s size" if effects == Effects() else "the effects given"
    sentences = (
        f"With {size:,} included participants and {assumed}, power is {full}. With effects half "
        f"that size, it is {half}."
    )
    if all(getattr(effects, term) for term in _NAMES):
        return sentences
    return f"{sentences} For an effect of zero, that figure is the rate of false positives."


def method(result: PowerAnalysis) -> str:
    proposal, effects = result.proposal, result.proposal.effects
    points = [curve.at(proposal.participants) for curve in (result.full, result.half)]
    error = max(point.error(term) for point in points for term in _NAMES)
    return (
        "Power is the share of simulated studies in which the model’s two-sided test has p < 0.05. "
        f"At {proposal.participants:,} participants it rests on {points[0].runs:,} of them (seed "
        f"{proposal.seed}), with a standard error of at most {100 * error:.1f} percentage points. "
        f"They use {proposal.assignment} assignment. In log odds per step, the planted effect of "
        f"bias is {number(effects.dose, 'g')}, and itemized minus fluent is "
        f"{number(effects.dose_x_format, 'g')}. People differ, with SD {effects.taste_sd:g} in "
        f"their taste for each bucket and {effects.dose_sd:g} in their response to bias. Those two "
        "are assumptions, on which the paper has no figures."
    )


def _scenarios(result: PowerAnalysis) -> dict[str, PowerCurve]:
    papers = result.proposal.effects == Effects()
    return {"Paper’s size" if papers else "Size given": result.full, "Half size": result.half}


def _percent(power: float) -> str:
    return "over 99%" if power > 0.99 else f"{power:.0%}"


def _headline(result: PowerAnalysis) -> str:
    proposal = result.proposal
    planted = [term for term in _NAMES if getattr(proposal.effects, term)]
    if not planted:
        return "Both effects are zero, so there is nothing to detect."
    effect = (
        "each of the two effects" if len(planted) > 1 else f"the effect of {_NAMES[planted[0]]}"
    )
    takes = f"{proposal.target_power:.0%} power for {effect} takes"
    needed = [result.full.needed(term, proposal.target_power) for term in planted]
    if None in needed:
        return f"{takes} more than {result.full.points[-1].participants:,} participants."
    most = max(filter(None, needed))
    if proposal.assignment == "balanced" and most % BLOCK:
        blocks = BLOCK * ceil(most / BLOCK)
        return f"{takes} about {most:,} participants, or {blocks:,} in whole blocks of {BLOCK}."
    return f"{takes} about {most:,} participants."


def _cost(result: PowerAnalysis) -> str:
    proposal = result.proposal
    fee = f", plus a fee of {proposal.fee_percent:g}%" if proposal.fee_percent else ""
    return (
        f"At {proposal.minutes:g} minutes each and {proposal.hourly_rate:,.2f} an hour{fee}, "
        f"{proposal.participants:,} participants cost {proposal.cost(proposal.participants):,.2f} "
        "in the rate’s currency. People who are paid but not included, such as the ineligible and "
        "the excluded, come on top."
    )


def _summary(result: PowerAnalysis) -> Table:
    proposal = result.proposal
    rows = []
    for term, name in _NAMES.items():
        for scenario, curve in _scenarios(result).items():
            needed = curve.needed(term, proposal.target_power)
            power = 100 * curve.at(proposal.participants).power[term]
            planted = getattr(curve.effects, term)
            rows.append(
                [name.capitalize(), scenario, planted, power, needed, proposal.cost(needed)]
            )
    return tabulate(
        "power",
        "Simulated power, and the sample that each effect needs",
        [
            *(Column("Effect"), Column("Size"), Column("Log odds", "g")),
            Column(f"Power at {proposal.participants:,} (%)", SHARE),
            Column(f"Needed for {proposal.target_power:.0%}", COUNT),
            Column("Their cost", ",.0f"),
        ],
        rows,
        "Where no number is given, no simulated sample is large enough."
        if any(row[-1] is None for row in rows)
        else "",
    )


def _curves(result: PowerAnalysis) -> Table:
    scenarios = _scenarios(result)
    powers = {
        (name, scenario): {point.participants: 100 * point.power[term] for point in curve.points}
        for term, name in _NAMES.items()
        for scenario, curve in scenarios.items()
    }
    sizes = sorted({size for column in powers.values() for size in column})
    return tabulate(
        "power-curves",
        "Simulated power by the number of included participants",
        [
            Column("Participants", COUNT),
            *(Column(f"{name.capitalize()}, {size.lower()} (%)", SHARE) for name, size in powers),
        ],
        ([size, *(column.get(size) for column in powers.values())] for size in sizes),
        "A column ends once power is all but certain for both effects.",
    )
