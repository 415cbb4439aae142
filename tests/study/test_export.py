from datetime import datetime, timedelta

import pytest
from django.core.management import CommandError

from study.export import writing
from tests.study.participation.test_claims import together
from tests.study.participation.test_entry import IDS
from tests.walker import Walker, read_csv

PROMISED = {
    "participants": "participant,status,included,slot,started_at,finished_at",
    "ratings": "participant,item,answer",
    "trials": "participant,included,slot,position,condition,format,dose,triple,biased_bucket,"
    "screen_order,aspect_order,chosen_bucket,chosen_item,response_ms",
    "cards": "participant,position,screen_position,item,title,bucket,rank,candidates,positives,"
    "negatives,explanation,chosen",
    "questionnaire": "participant,question,answer",
}


def test_the_export_holds_a_persons_answers(run, study, tmp_path):
    walker = Walker(study, **IDS).until("questionnaire")
    walker.submit(**{"question-guided": '=1+1, "café"\n好'})
    run("export_results", "pilot", "--output", tmp_path / "out")
    tables = {name: read_csv(tmp_path / "out" / f"{name}.csv") for name in PROMISED}

    for name, columns in PROMISED.items():
        assert ",".join(tables[name][0]).startswith(columns)
    (person,) = tables["participants"]
    assert (person["status"], person["included"], person["slot"]) == ("completed", "true", "0")
    assert datetime.fromisoformat(person["finished_at"]).utcoffset() == timedelta(0)
    assert {row["item"]: row["answer"] for row in tables["ratings"]} == walker.answers
    assert [row["chosen_item"] for row in tables["trials"]] == walker.chosen
    assert [row["item"] for row in tables["cards"] if row["chosen"] == "true"] == walker.chosen
    assert all(row["title"] == f"Film {row['item']}" for row in tables["cards"])
    assert {row["aspect_source"] for row in tables["cards"] if row["explanation"]} == {
        "model-written"
    }
    assert tables["questionnaire"][0]["answer"] == '\'=1+1, "café"\n好'

    everything = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert walker.person.token not in everything and IDS["PROLIFIC_PID"] not in everything
    run("export_results", "pilot", "--output", tmp_path / "out", "--with-identifiers")
    assert read_csv(tmp_path / "out/participants.csv")[0]["platform_id"] == IDS["PROLIFIC_PID"]


def test_an_export_is_one_moment_and_blocks_nobody(run, study, tmp_path, monkeypatch):
    walker = Walker(study).until("choice-2")
    write_csv = writing.write_csv

    def write_then_answer(*arguments, **options):
        count = write_csv(*arguments, **options)
        together([walker.submit])
        return count

    monkeypatch.setattr(writing, "write_csv", write_then_answer)
    run("export_results", "pilot", "--output", tmp_path)
    assert walker.person.page > 5
    assert sum(bool(row["chosen_item"]) for row in read_csv(tmp_path / "trials.csv")) == 1


def test_a_draft_has_nothing_to_export(run, make_study, tmp_path):
    make_study(opened=False)
    with pytest.raises(CommandError, match="has not been opened"):
        run("export_results", "pilot", "--output", tmp_path / "out")
    assert not (tmp_path / "out").exists()
