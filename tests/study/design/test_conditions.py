from explanations.fluent.mixes import Mix
from study.design.conditions import CONDITIONS


def test_the_conditions_are_the_papers_table_1():
    shown = {
        number: (each.format, each.biased, Mix.for_dose(each.dose, "P").positives)
        for number, each in CONDITIONS.items()
    }
    assert shown == {
        1: ("none", False, 2),
        2: ("none", False, 2),
        3: ("itemized", False, 2),
        4: ("fluent", False, 2),
        5: ("itemized", True, 3),
        6: ("fluent", True, 3),
        7: ("itemized", True, 1),
        8: ("fluent", True, 1),
        9: ("itemized", True, 4),
        10: ("fluent", True, 4),
        11: ("itemized", True, 0),
        12: ("fluent", True, 0),
    }
