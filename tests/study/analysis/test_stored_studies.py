"""Plans and observations of a design with arms, from a study's own rows."""

import csv

from study.design.presets import presets
from study.models import Card, Trial, TrialAnswer
from study.reading import observations_of


def test_observations_hold_what_was_stored(run, make_study):
    study = make_study(design=presets()["warning"], rehearsal=True, items_to_rate=25)
    assert [len(each) for each in observations_of(study)] == [0, 0]
    run("simulate_participants", "pilot", "--participants", 3)
    left_out = study.participants.filter(included=True).first()
    study.participants.filter(pk=left_out.pk).update(included=False)
    Trial.objects.filter(position=2).update(fallback=True)

    included, excluded = observations_of(study)

    assert (included.people, set(excluded.participant)) == (2, {left_out.public_id})
    assert (len(included), len(included.tested)) == (12, 10)
    everyone = included.joined(excluded)
    rows = [*zip(everyone.participant, everyone.layout.position, strict=True)]
    for card in Card.objects.select_related("trial__participant"):
        trial, person = card.trial, card.trial.participant
        row, at = rows.index((person.public_id, trial.position)), "AB".index(card.bucket)
        layout = everyone.layout[row]
        assert (layout.arm, everyone.condition[row]) == (person.arm, trial.condition)
        assert (layout.explainer[at], layout.dose[at]) == (card.explainer, card.dose)
        assert layout.place[at] == trial.screen_order.index(card.bucket)
        assert (everyone.chosen[row] == at) == (trial.chosen_item == card.item)
        assert everyone.traits["characters"][row, at] == len(card.explanation)
        assert everyone.answers["sure"][row, at] == int(TrialAnswer.objects.get(trial=trial).answer)


def test_the_plans_file_names_arms_explainers_and_doses(run, make_study, tmp_path):
    make_study(design=presets()["warning"], opened=False)
    printed = run("assign_conditions", "pilot", "--participants=24", "--output", tmp_path / "p.csv")
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    assert len(rows) == 24 * 6 and "The design is balanced" in printed
    assert {(row["arm"], row["explainers"], row["doses"]) for row in rows} == {
        (arm, f"{explainer}|{explainer}", doses)
        for arm in ("control", "warned")
        for explainer in ("fluent", "itemized")
        for doses in ("2|-2", "-2|2")
    }
