import os
import subprocess
import sys

import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from tests.study.api.conftest import Agent

REAL = {"slug": "pilot", "step": "choice-1"}
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def fuzz(operation, caller):
    statuses = set()

    @settings(
        max_examples=2 if "export" in operation.path else 8,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(case=st.one_of(operation.as_strategy(mode) for mode in GenerationMode))
    def send(case):
        case.path_parameters = {name: REAL[name] for name in case.path_parameters or ()}
        headers = {"Authorization": caller.authorization}
        statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    send()
    return statuses


def test_schemathesis_finds_no_server_error_and_no_undescribed_reply(
    researcher, study, live_server
):
    Agent(study).until("end")
    agent = Agent(study).until("choice-1")
    researcher.post("studies/pilot/unblind")
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/schema/")
    validate_schema(schema.raw_schema)
    assert not GENERATOR_STATS  # drf-spectacular had to guess nothing

    for result in schema.get_all_operations():
        operation = result.ok()
        statuses = fuzz(operation, agent if "/step" in operation.path else researcher)
        # It reached the view's work, or for an answer, which it cannot guess, the flow's checks.
        assert (400 if operation.label == "POST /api/v1/steps/{step}/" else 200) in statuses


def test_a_worker_loads_the_api_only_when_asked_and_lets_named_origins_in(tmp_path):
    script = """
import sys
from django.test import Client
import study.site.wsgi
from django.template.loader import get_template

heavy = {"rest_framework.compat", "drf_spectacular", "pyarrow", "openpyxl", "scipy", "pandas"}
client = Client(headers={"Host": "localhost"})
client.get("/admin/login/")
get_template("participant/choice.html")
print(sorted(heavy & set(sys.modules)))
for origin in ("https://lab.example", "https://other.example"):
    reply = client.get("/api/v1/step/", headers={"Origin": origin})
    print(reply.get("Access-Control-Allow-Origin"))
print(sorted(heavy & set(sys.modules)))
"""
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "study.site.settings",
        "SLANT_DATA_DIR": str(tmp_path),
        "SLANT_API_ORIGINS": "http://localhost:3000, https://lab.example/",
    }
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.splitlines() == [
        "[]",
        "https://lab.example",
        "None",
        "['drf_spectacular', 'rest_framework.compat']",
    ]
