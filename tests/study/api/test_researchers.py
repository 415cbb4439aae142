import base64
import io
import json
import re
from zipfile import ZipFile

from django.contrib.auth.models import User

from study.models import Event, Study
from tests.builders import IDS
from tests.study.api.conftest import Agent, Api
from tests.walker import read_csv

OUTCOMES = ("trials", "analysis", "export")


def test_only_shared_studies_can_be_reached(researcher, make_study, admin_client):
    other = make_study("other")
    assert [each["slug"] for each in researcher.get("studies").json()["results"]] == ["pilot"]
    for path in ("", "/progress", *(f"/{name}" for name in OUTCOMES)):
        assert researcher.get(f"studies/other{path}").status_code == 404
    assert researcher.post("studies/other/unblind").status_code == 404
    assert not other.events.filter(kind=Event.Kind.UNBLINDED).exists()
    assert other.completed_code not in researcher.get("studies").text
    assert admin_client.get("/api/v1/studies/").status_code == 401  # a session is not enough
    assert researcher.get("nowhere").json()["code"] == "not_found"


def test_outcomes_need_a_logged_request(researcher, study):
    looks = study.events.filter(kind=Event.Kind.UNBLINDED)
    for name in OUTCOMES:
        refusal = researcher.get(f"studies/pilot/{name}")
        assert (refusal.status_code, refusal.json()["code"]) == (403, "blind")
    assert researcher.get("studies/pilot/progress").status_code == 200
    assert researcher.get("studies/pilot").json()["blind"] and not looks.exists()

    assert not researcher.post("studies/pilot/unblind").json()["blind"]
    assert [researcher.get(f"studies/pilot/{name}").status_code for name in OUTCOMES] == [200] * 3
    assert (looks.get().actor, looks.get().detail) == ("researcher", "API")


def test_the_api_agrees_with_the_commands(researcher, study, run, tmp_path, settings):
    Agent(study, **IDS).until("end")
    Agent(study).until("choice-2")
    Agent(study)
    Study.objects.update(status="closed")
    progress = researcher.get("studies/pilot/progress").json()
    assert (progress["arrived"], progress["included"], progress["target"]) == (3, 1, 6)
    assert progress["by_status"]["active"] == 2 and progress["by_stage"]["choice"] == 1
    printed = json.loads(run("analyze_results", "pilot", "--format", "json"))
    assert researcher.get("studies/pilot/analysis").json() == printed and printed["interim"]

    run("export_results", "pilot", "--output", tmp_path)
    archive = ZipFile(io.BytesIO(researcher.get("studies/pilot/export").getvalue()))
    for path in tmp_path.glob("*.csv"):
        assert archive.read(path.name) == path.read_bytes()
    asked = researcher.client.get(
        "/api/v1/studies/pilot/export/?with_identifiers=true&bom=true",
        headers={"Accept": "application/zip"},
    )
    people = ZipFile(io.BytesIO(asked.getvalue())).read("participants.csv").decode()
    assert people[0] == "\ufeff" and IDS["PROLIFIC_PID"] in people
    assert "format" in researcher.get("studies/pilot/export", format="sav").json()["problems"]

    settings.PUBLIC_URL = "https://testserver"
    page = researcher.get("studies/pilot/trials", page_size=10).json()
    trials = page["results"]
    while page["next"]:
        assert page["next"].startswith("https://testserver/api/v1/")
        page = researcher.client.get(page["next"]).json()
        trials += page["results"]

    def as_csv(value):
        text = value if isinstance(value, str) else json.dumps(value).replace("null", "")
        return re.sub(r"Z$", "+00:00", text)

    exported = read_csv(tmp_path / "trials.csv")
    assert [{name: as_csv(v) for name, v in trial.items()} for trial in trials] == exported
    assert len(trials) == 24 and trials[-1]["chosen_bucket"] is None
    for cursor in ("x", base64.b64encode(b"p=x").decode()):
        assert researcher.get("studies/pilot/trials", cursor=cursor).status_code == 404


def test_a_draft_has_nothing_to_export(researcher, make_study):
    make_study("draft", opened=False).members.add(User.objects.get())
    assert researcher.get("studies/draft/trials").json()["results"] == []
    assert researcher.get("studies/draft/analysis").json()["participants"] == 0
    assert "has not been opened" in researcher.get("studies/draft/export").json()["detail"]


def test_a_researcher_makes_replaces_and_revokes_their_own_token(researcher, client, admin_client):
    url = "/admin/authtoken/tokenproxy/"
    assert client.post(url, {"create": ""}).status_code == 302
    assert "You have no token" in admin_client.get(url).text
    client.login(username="researcher", password="password")
    assert url in client.get("/admin/").text

    header = re.search(r"Token \w{40}", client.post(url, {"create": ""}).text)[0]
    assert Api(header).get("studies").status_code == 200
    assert researcher.get("studies").status_code == 401
    assert header not in client.get(url).text
    client.post(url, {"revoke": ""})
    assert Api(header).get("studies").status_code == 401
