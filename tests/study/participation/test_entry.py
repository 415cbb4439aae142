import pytest

from tests.builders import IDS
from tests.walker import Walker


def test_a_platform_link_resumes_only_when_both_ids_match(study):
    first = Walker(study, **IDS).until("rating-2")
    assert Walker(study, **IDS).url == first.url
    for session in ("other", ""):
        stranger = Walker(study, **IDS | {"SESSION_ID": session})
        assert "already started" in stranger.text and first.person.token not in stranger.url
    assert study.participants.count() == 1


@pytest.mark.parametrize("parameters", [{}, {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}])
def test_a_recruited_study_needs_an_id(make_study, parameters):
    study = make_study(allow_anonymous=False)
    assert "missing your participant id" in Walker(study, **parameters).text
    assert not study.participants.exists()


def test_a_draft_lets_nobody_in(make_study):
    assert "not open" in Walker(make_study(opened=False)).text
