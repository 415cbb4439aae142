import gzip
import logging

import pytest
from django.templatetags.static import static
from django.test import Client

from study.site.logs import TokenlessFormatter
from tests.walker import Walker

TOKEN = "x1-Yz_0aBcDeFgHiJkLmNoPqRsTuVwX-"


@pytest.mark.parametrize(
    ("line", "logged"),
    [
        (f"Error: /p/{TOKEN}/end/", "Error: /p/[hidden]/end/"),
        (f"Error: /p/{TOKEN[:9]}", "Error: /p/[hidden]"),
        (f"GET /api/v1/participants/{TOKEN[:30]}/", "GET /api/v1/participants/[hidden]/"),
        (f"Key (token)=({TOKEN}) exists", "Key (token)=([hidden]) exists"),
        ("GET /s/demo/?PROLIFIC_PID=abc failed", "GET /s/demo/?[hidden] failed"),
        ("in a_function_name_of_32_characters", "in a_function_name_of_32_characters"),
    ],
)
def test_a_log_line_holds_no_token(line, logged):
    assert TokenlessFormatter().format(logging.makeLogRecord({"msg": line})) == logged


def test_an_unforeseen_error_keeps_a_participants_answers(study, monkeypatch):
    walker = Walker(study).until("rating-1")
    form = walker.form()
    monkeypatch.setattr("study.participation.flow.answer", lambda *_: 1 / 0)
    response = Client(raise_request_exception=False).post(walker.url, form)
    assert response.status_code == 500
    assert all(f'name="{name}" value="{value}"' in response.text for name, value in form.items())


def test_an_unknown_address_gets_a_friendly_page(client):
    response = client.get("/nowhere/")
    assert response.status_code == 404
    assert "Check that you copied all of it" in response.text


def test_static_files_are_compressed_and_kept_until_they_change(client, settings):
    url, source = static("participant/pages.css"), settings.BASE_DIR / "static"
    response = client.get(url, headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(response.getvalue()) == (source / "participant/pages.css").read_bytes()
    assert "immutable" in response["Cache-Control"]
    plain = client.get(url.split("?")[0])
    assert plain.getvalue() == (source / "participant/pages.css").read_bytes()
    assert "immutable" not in plain["Cache-Control"]


def test_a_participants_page_has_every_protection_and_no_cookie(client, study):
    url = Walker(study).url
    page = client.get(url)
    assert not page.cookies and not page.wsgi_request.session.accessed
    assert int(page["Content-Length"]) == len(page.content)
    assert (page["X-Frame-Options"], page["Referrer-Policy"]) == ("DENY", "same-origin")
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert client.get(url, headers={"Host": "elsewhere.example"}).status_code == 400
    assert client.get(url.rstrip("/")).url == url
