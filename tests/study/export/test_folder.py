import errno
import shutil
from pathlib import Path

import pytest
from django.core.management import CommandError

from recommender.sources import output
from study.export.package import OTHER_FILES
from study.export.writing import export_folder
from tests.builders import IDS, together
from tests.walker import Walker, read_csv


@pytest.fixture
def export(run, study, tmp_path):
    Walker(study, **IDS)
    return lambda *flags, to=tmp_path: run("export_results", "pilot", "--output", to, *flags)


def contents(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def test_an_earlier_export_goes_entirely_and_other_files_stay(export, tmp_path):
    export("--with-identifiers")
    (tmp_path / "figures").mkdir()
    own = {"notes.csv": b"a", "results.xlsx": b"b", "figures/trials.csv": b"c"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    export("--format", "parquet")
    after = contents(tmp_path)
    assert own.items() <= after.items()
    others = {name for name in after if not name.endswith(".parquet")} - set(own)
    assert others == {"figures", "datapackage.json", *OTHER_FILES}


@pytest.mark.parametrize("name", ["ratings.csv", "datapackage.json"])
def test_a_users_file_with_an_exports_name_is_not_overwritten(export, study, tmp_path, name):
    (tmp_path / name).write_text('{"resources": []}')
    with pytest.raises(CommandError, match=f"{name} is in the way"):
        export()
    assert contents(tmp_path) == {name: b'{"resources": []}'}
    assert not study.events.filter(kind="unblinded").exists()


def test_work_done_in_an_exported_file_is_not_discarded(export, tmp_path):
    export()
    (tmp_path / "questionnaire.csv").write_text("participant,question,answer,theme\n")
    before = contents(tmp_path)
    with pytest.raises(CommandError, match="csv was changed after it was exported"):
        export("--format", "parquet")
    assert contents(tmp_path) == before
    (tmp_path / "questionnaire.csv").rename(tmp_path / "coded.csv")
    export()
    assert (tmp_path / "questionnaire.csv").exists() and (tmp_path / "coded.csv").exists()


def test_a_full_disk_changes_nothing(export, tmp_path, monkeypatch):
    export()
    before = contents(tmp_path)
    write_csv = output.write_csv

    def fill_up(target, *arguments, **options):
        if str(target).endswith("cards.csv"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_csv(target, *arguments, **options)

    monkeypatch.setattr(output, "write_csv", fill_up)
    for folder in (tmp_path, tmp_path / "new" / "deeper"):
        with pytest.raises(CommandError, match="No space left"):
            export(to=folder)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("moves", [6, 13, 25])
def test_stopping_while_files_are_moved(export, tmp_path, monkeypatch, moves):
    folder, killed = tmp_path / "out", tmp_path / "killed"
    export("--with-identifiers", to=folder)
    before, rename, count = contents(folder), Path.rename, iter(range(100))

    def interrupted(source, target):
        if next(count) == moves:
            shutil.copytree(folder, killed)  # what a kill at this point would leave
            raise KeyboardInterrupt
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", interrupted)
        export("--bom", to=folder)
    assert contents(folder) == before

    is_old = {path.read_bytes() == before[path.name] for path in killed.glob("*.csv")}
    assert len(is_old) <= 1 and not (killed / "datapackage.json").exists()
    export(to=killed)
    after = contents(killed)
    assert after.keys() == before.keys()
    assert IDS["PROLIFIC_PID"].encode() not in b"".join(after.values())


def test_exports_into_one_folder_take_turns(export, study, tmp_path):
    together([lambda: export_folder(study, tmp_path)] * 3)
    assert len(read_csv(tmp_path / "participants.csv")) == 1
    assert not list(tmp_path.glob(".*"))


def test_the_output_must_be_a_folder(export, tmp_path):
    (tmp_path / "out.csv").touch()
    with pytest.raises(CommandError, match="it is a file"):
        export(to=tmp_path / "out.csv")
