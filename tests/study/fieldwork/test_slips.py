"""Mistakes can be mended, and nothing looks accepted that was not."""

from tests.study.fieldwork.steps import recruited
from tests.walker import Walker


def test_an_older_tab_is_told_that_its_page_was_answered(study):
    walker = Walker(study).until("rating-1")
    url, form = walker.url, walker.form()
    assert "already been answered" not in walker.submit().text
    assert "already been answered" not in walker.get(url).text
    assert "already been answered" in walker.post(form, url).text and walker.step == "rating-2"
    assert "already been answered" not in walker.submit().text


def test_a_slip_on_an_attention_check_can_be_corrected(make_study):
    walker = Walker(make_study(attention_checks=2)).until("rating-1")
    while "check" not in walker.form():
        walker.submit()
    correction = walker.url.replace("rating", "correction")
    assert walker.submit(check="unseen").person.failed_checks == 1
    assert walker.get(correction).page.select_one("[name=check][checked]")["value"] == "unseen"
    assert walker.submit().person.failed_checks == 0
    assert walker.get(correction).submit(check="unseen").person.failed_checks == 1


def test_the_last_rating_page_says_that_it_is_final(study):
    walker = Walker(study).until("rating-11")
    assert "last page" not in walker.text and "last page" in walker.submit().text


def test_declining_can_be_taken_back_while_there_is_room(make_study):
    study = make_study(target=1)
    slipped, late = (recruited(study, name).submit(consent="no") for name in "ab")
    again = slipped.page.select_one("[href*=reconsider]")["href"]
    slipped.get(slipped.url.replace("end/", again[3:])).post({"consent": "yes"})
    assert slipped.step == "instructions" and slipped.person.finished_at is None
    assert "is full" in late.post({"consent": "yes"}, late.url.replace("end/", again[3:])).text
    assert late.person.status == "declined"
    assert slipped.finish().person.included and study.completed_code in slipped.text
