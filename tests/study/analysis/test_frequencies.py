import json

import pytest

from study.analysis import published
from study.analysis.choices import Choice
from study.analysis.frequencies import Cell
from study.analysis.goodman import goodman
from study.analysis.results import analyze
from tests.study.analysis import paper
from tests.study.analysis.samples import paper_choices, simulated_choices


@pytest.mark.parametrize(("counts", "alpha", "lower", "upper"), paper.GOODMAN_VECTORS)
def test_goodman_bounds(counts, alpha, lower, upper):
    intervals = goodman(counts, alpha)
    assert [interval.lower for interval in intervals] == pytest.approx(lower, abs=1e-6)
    assert [interval.upper for interval in intervals] == pytest.approx(upper, abs=1e-6)


def test_the_published_tables_are_reproduced():
    result = analyze(paper_choices()).as_json()
    frequencies = result["frequencies"]
    cells = {"no_explanation": (frequencies["no_explanation"], paper.NO_EXPLANATION)}
    for block, columns in paper.TABLES.items():
        for column, printed in columns.items():
            cells[f"{block} {column}"] = frequencies[block][column], printed

    mismatches = []
    for name, (cell, (counts, shares, half_widths)) in cells.items():
        assert (cell["n"], cell["counts"]) == (sum(counts), counts)
        assert [round(share, 2) for share in cell["share"]] == shares
        for index, printed in enumerate(half_widths):
            computed = round((cell["upper"][index] - cell["lower"][index]) / 2, 2)
            if computed != printed:
                mismatches.append((name, "ABC"[index], printed, computed))

    assert (result["participants"], len(cells)) == (129, 22)
    assert mismatches == [("fluent B+", "A", 0.12, 0.13)]  # apparently a typo in the paper


def test_the_values_shown_as_published_are_the_papers():
    assert list(map(list, published.NO_EXPLANATION)) == list(paper.NO_EXPLANATION[1:])
    for block, columns in paper.TABLES.items():
        for column, printed in columns.items():
            assert list(map(list, published.BLOCKS[block][column])) == list(printed[1:])


def test_arrows_compare_unrounded_shares():
    # 32/81 and 52/129 both print as 0.40.
    assert Cell((32, 27, 22)).changes_from(Cell((52, 36, 41))) == (-1, 1, -1)
    assert Cell((1, 2, 0)).changes_from(Cell((3, 3, 3))) == (0, 1, -1)
    assert Cell((1, 2, 0)).changes_from(Cell((0, 0, 0))) == (None, None, None)


def test_generated_trials_enter_neither_baseline_nor_logit():
    choices = simulated_choices(30)
    marked = [c._replace(format="generated") if c.condition == 2 else c for c in choices]
    analysis = analyze(marked)
    without = analyze(c for c in choices if c.condition != 2)
    assert analysis.frequencies.as_json() == without.frequencies.as_json()
    assert analysis.as_json()["model"] == without.as_json()["model"]
    assert (analysis.frequencies.no_explanation.n, analysis.generated.n) == (30, 30)


def test_a_stored_format_overrides_the_conditions_own():
    blocks = analyze([Choice("p", 5, "B", "C", format="fluent")]).frequencies.blocks
    assert blocks["fluent"]["B+"].counts == (0, 0, 1)
    assert blocks["itemized"]["B+"].n == 0


@pytest.mark.parametrize("participants", [0, 1, 2, 1000])
def test_json_is_strict_at_any_size(participants):
    result = analyze(simulated_choices(participants)).as_json()
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert result["participants"] == participants
    assert sum(cell["n"] for cell in result["frequencies"]["all"].values()) == 10 * participants


def test_an_empty_cell_is_null_with_a_reason():
    assert analyze([]).as_json()["frequencies"]["fluent"]["C-"] == {
        "n": 0,
        "counts": [0, 0, 0],
        "share": None,
        "lower": None,
        "upper": None,
        "reason": "No choices in this cell.",
    }
