"""What a client sends is stored, refused or named as ignored."""

import io

import pytest

from tests.study.api.conftest import Agent
from tests.walker import Walker


def test_the_reply_names_the_answers_that_were_ignored(study):
    agent = Agent(study)
    assert agent.answer(choice="1", age="30").json()["ignored"] == ["age", "choice"]
    assert agent.until("rating-1").answer(browser_ms="900").json()["ignored"] == []
    assert agent.answer(**{"item-x": "liked"}).json()["ignored"] == ["item-x"]
    assert agent.until("choice-1").answer(trust="7").json()["ignored"] == ["trust"]


@pytest.mark.parametrize("url", ["/p/{}/questionnaire/", "/api/v1/steps/questionnaire/"])
def test_a_body_of_unstated_length_is_refused(study, client, url):
    walker = Walker(study).until("questionnaire")
    token = walker.person.token
    chunked = {"wsgi.input": io.BytesIO(b"question-age=18"), "HTTP_TRANSFER_ENCODING": "chunked"}
    headers = {"Authorization": f"Bearer {token}"}
    response = client.generic("POST", url.format(token), headers=headers, **chunked)
    assert response.status_code == 411 and "Content-Length" in response.text
    assert walker.person.step == "questionnaire"
