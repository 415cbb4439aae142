"""The files that the release made, and what it means for today's to be the same."""

import csv
import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.released.visitor import Visitor

FILES = Path(__file__).parent / "format-1"
INSTALLATION = json.loads((FILES / "installation.json").read_text())
STUDIES = list(dict.fromkeys(person["study"] for person in INSTALLATION["people"]))
RESEARCHER = {"Authorization": f"Token {INSTALLATION['api_token']}"}
# Columns that depend on when, and how fast, the people finish.
TIMED = ("_at", "_ms", "_until", "flags")
# Their queued job runs long after their wait has ended, so trial 8 may keep its stand-ins.
PREPARING = "Pff04ae94e912"


def assert_same_rows(released, today, what, ignoring=()):
    """Today's table may have more columns."""
    old, new = (list(csv.DictReader(io.StringIO(text))) for text in (released, today))
    columns = [name for name in (old[0] if old else []) if not name.endswith(ignoring)]
    old, new = ([{name: row[name] for name in columns} for row in rows] for rows in (old, new))
    assert new == old, what


def assert_same_json(released, today, where=""):
    """Today's may have more keys, and may word a reason otherwise."""
    if isinstance(released, dict):
        for key in released:
            assert key in today, f"{where}/{key}"
            if key != "reason":
                assert_same_json(released[key], today[key], f"{where}/{key}")
    elif isinstance(released, list):
        assert len(today) == len(released), where
        for place, pair in enumerate(zip(released, today, strict=True)):
            assert_same_json(*pair, f"{where}/{place}")
    elif isinstance(released, float):
        assert today == pytest.approx(released, rel=1e-5, abs=1e-8), where
    else:
        assert today == released, where


def assert_same_exports(web, folder, ignoring=()):
    for slug in STUDIES:
        assert web.post(f"/api/v1/studies/{slug}/unblind/", headers=RESEARCHER).is_success
        url = f"/api/v1/studies/{slug}/export/?with_identifiers=true"
        archive = ZipFile(io.BytesIO(web.get(url, headers=RESEARCHER).raise_for_status().content))
        today = {Path(name).name: archive.read(name).decode() for name in archive.namelist()}
        for table in (folder / slug).glob("*.csv"):
            # The codebook grows, and each look at the data is an event.
            if table.stem not in ("codebook", "events"):
                texts = [table.read_text("utf-8"), today[table.name]]
                if table.stem == "cards":
                    texts = [re.sub(f"(?m)^{PREPARING},8,.*\n", "", text) for text in texts]
                assert_same_rows(*texts, f"{slug}/{table.name}", ignoring)
        settings = json.loads((folder / slug / "study.json").read_text("utf-8"))
        frozen = {name: settings[name] for name in ("slug", "opened_at", "snapshot", "frozen")}
        assert_same_json(frozen, json.loads(today["study.json"]))


def assert_carries_on(web, run, outcomes):
    """Once the queued jobs have run: the same values and plans, and the people finish alike."""
    assert_same_exports(web, outcomes / "stored")
    analysis = web.get("/api/v1/studies/closed/analysis/", headers=RESEARCHER).json()
    assert_same_json(json.loads((outcomes / "analysis-of-study.json").read_text()), analysis)
    progress = web.get("/api/v1/studies/simulated/progress/", headers=RESEARCHER).json()
    assert progress["included"] == 2

    for slug in ("sittings", "draft"):  # which also invites the one who is waiting
        plans = outcomes / f"todays-plans-{slug}.csv"
        run("assign_conditions", slug, "--participants=40", f"--output={plans}")
        assert_same_rows((outcomes / f"plans-{slug}.csv").read_text(), plans.read_text(), slug)
    for person in INSTALLATION["people"]:
        visitor = Visitor(web, person["name"], person["link"])
        moved_on = {"waiting": "welcome", "preparing": "choice-1"}
        assert visitor.step == moved_on.get(person["step"], person["step"])
        visitor.until("waiting" if person["name"] == "sittings-2" else "end")
    assert_same_exports(web, outcomes / "finished", ignoring=TIMED)
