from django.test import Client

from study.models import Claim, Trial
from tests.builders import IDS, go_idle, together
from tests.walker import Walker


def test_an_idle_claim_goes_to_the_next_person_and_the_late_one_overflows(study):
    late = Walker(study).until("choice-3")
    go_idle(late)
    replacement = Walker(study).finish().person
    assert (replacement.claim.slot.number, replacement.included) == (0, True)

    person = late.finish().person
    assert (person.status, person.included, person.claim.slot.number) == ("overflow", False, 0)
    assert study.completed_code in late.text and len(late.chosen) == 12


def test_a_late_person_takes_back_a_free_slot(study):
    first, late = Walker(study).until("choice-1"), Walker(study).until("choice-1")
    go_idle(first)
    go_idle(late)
    Walker(study).until("choice-1")
    assert not late.person.claim.live
    assert (late.finish().person.included, late.person.claim.slot.number) == (True, 1)


def test_an_answer_renews_the_claim(study):
    walker = Walker(study).until("choice-1")
    go_idle(walker)
    walker.submit()
    assert Walker(study).until("choice-1").person.claim.slot.number == 1


def test_simultaneous_claims_get_distinct_slots_and_the_rest_overflow(make_study):
    study = make_study(target=4)
    walkers = [Walker(study).until("rating-3") for _ in range(4)]
    study.target = 3
    study.save()
    together([walker.until("rating-12").submit for walker in walkers])
    assert [walker.step for walker in walkers] == ["choice-1"] * 4
    assert sorted(Claim.objects.values_list("slot__number", flat=True)) == [0, 1, 2]
    statuses = sorted(walker.finish().person.status for walker in walkers)
    assert statuses == ["completed"] * 3 + ["overflow"]


def test_simultaneous_submits_store_one_answer(study):
    walker = Walker(study).until("rating-12")
    for following in ("choice-1", "choice-2"):
        url, form = walker.url, walker.form()
        replies = together([lambda url=url, form=form: Client().post(url, form)] * 6)
        assert {reply.url.split("/")[-2] for reply in replies} == {following}
        walker.get()
    assert Trial.objects.count() == 12 and Trial.objects.exclude(chosen_item="").count() == 1


def test_twenty_parallel_first_visits_make_one_row(study):
    replies = together([lambda: Client().get(study.get_absolute_url(), IDS)] * 20)
    assert {reply.url for reply in replies} == {study.participants.get().get_absolute_url()}
