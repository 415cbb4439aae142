import csv
import hashlib
import io
import json
from zipfile import ZipFile

import frictionless
import openpyxl
import pytest
from pyarrow import parquet

from recommender.sources import output
from study.models import Event
from tests.walker import Walker, read_csv

TYPED = '=1+1, "café"\n好'


@pytest.fixture
def answered(study):
    """A finisher, someone who left among the choices, and someone who only arrived."""
    Walker(study).until("questionnaire").submit(**{"question-guided": TYPED})
    Walker(study).until("choice-3")
    Walker(study)
    return study


def errors(folder):
    return frictionless.validate(folder / "datapackage.json").flatten(["type", "message"])


def checked_tables(folder):
    """The package's tables, once it is known to validate and to cover every file and column."""
    assert errors(folder) == []
    resources = json.loads((folder / "datapackage.json").read_text())["resources"]
    assert {each["path"]: each["hash"] for each in resources} == {
        path.name: f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
        for path in folder.iterdir()
        if path.name != "datapackage.json"
    }
    tables = {each["name"]: each for each in resources if "schema" in each}
    assert [tables[name]["rows"] for name in ("participants", "trials", "cards")] == [3, 24, 72]
    assert all(field["description"] for t in tables.values() for field in t["schema"]["fields"])
    return tables


def test_csv_validates_until_a_file_is_cut_short(run, answered, tmp_path):
    run("export_results", "pilot", "--output", tmp_path, "--with-identifiers")
    tables = checked_tables(tmp_path)
    assert [(row["table"], row["column"]) for row in read_csv(tmp_path / "codebook.csv")] == [
        (name, field["name"])
        for name, table in tables.items()
        for field in table["schema"]["fields"]
        if name != "codebook"
    ]
    trials = tmp_path / "trials.csv"
    trials.write_bytes(b"".join(trials.read_bytes().splitlines(keepends=True)[:-1]))
    assert {kind for kind, _ in errors(tmp_path)} == {"hash-count", "byte-count", "row-count"}


def test_parquet_has_types_nulls_and_the_text_as_typed(run, answered, tmp_path):
    run("export_results", "pilot", "--output", tmp_path, "--format", "parquet")
    checked_tables(tmp_path)
    assert parquet.read_table(tmp_path / "questionnaire.parquet")["answer"].to_pylist() == [TYPED]
    people = parquet.read_table(tmp_path / "participants.parquet")
    finisher, _, arrival = people.to_pylist()
    assert (finisher["included"], finisher["slot"], arrival["slot"]) == (True, 0, None)
    assert finisher["finished_at"] == answered.participants.get(included=True).finished_at
    assert people.to_pandas()["slot"].dtype == "Int64"
    assert parquet.read_table(tmp_path / "trials.parquet")["chosen_bucket"].null_count == 10


def test_a_workbook_keeps_text_as_text_and_loses_no_row(run, answered, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "SHEET_ROWS", 401)
    run("export_results", "pilot", "--output", tmp_path, "--format", "xlsx")
    tables = checked_tables(tmp_path)
    assert (tables["aspects"]["rows"], tables["aspects-2"]["rows"]) == (400, 64)
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    assert [table["dialect"]["excel"]["sheet"] for table in tables.values()] == book.sheetnames
    typed = book["questionnaire"]["C2"]
    assert (typed.value, typed.data_type) == (TYPED, "s")

    trials = run("analyze_results", "--trials", tmp_path / "results.xlsx", "--format", "json")
    stored = run("analyze_results", "pilot", "--format", "json")
    assert json.loads(trials)["frequencies"] == json.loads(stored)["frequencies"]


def test_only_files_meant_for_excel_have_the_byte_order_mark(run, study, tmp_path):
    run("export_results", "pilot", "--output", tmp_path)
    assert (tmp_path / "participants.csv").read_bytes().startswith(b"participant,")
    run("export_results", "pilot", "--output", tmp_path, "--bom")
    assert (tmp_path / "participants.csv").read_bytes().startswith(b"\xef\xbb\xbfparticipant,")


def test_the_admin_unblinds_on_the_download_and_not_before(admin_client, answered, tmp_path):
    url = f"/admin/study/study/{answered.pk}/export/"
    looks = answered.events.filter(kind=Event.Kind.UNBLINDED)
    assert "Unblind and download" in admin_client.get(url).text
    assert "valid choice" in admin_client.post(url, {"format": "sav"}).text
    assert not looks.exists()

    ZipFile(io.BytesIO(admin_client.post(url, {"format": "csv"}).getvalue())).extractall(tmp_path)
    assert looks.get().actor == "admin" and "Unblind" not in admin_client.get(url).text
    text = (tmp_path / "questionnaire.csv").read_bytes().decode()
    assert text[0] == "\ufeff" and list(csv.reader(io.StringIO(text)))[1][2] == f"'{TYPED}"
    assert "platform_id" not in (tmp_path / "participants.csv").read_text()
    checked_tables(tmp_path)

    download = admin_client.post(url, {"format": "parquet", "with_identifiers": "on"})
    assert download.filename == "pilot-with-identifiers.zip"
    with ZipFile(io.BytesIO(download.getvalue())).open("participants.parquet") as file:
        assert "platform_id" in parquet.read_schema(file).names
