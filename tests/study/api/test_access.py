"""The admin and the API admit the same people."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import Permission, User

from study.models import Event, Study
from study.rehearsal.copies import rehearse


def allow(*codenames):
    user = User.objects.get()
    user.groups.clear()
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return user


@pytest.mark.parametrize("lost", ["staff status", "the group"])
def test_whom_the_admin_refuses_the_api_refuses(researcher, study, client, lost):
    client.force_login(User.objects.get())
    page = f"/admin/study/study/{study.pk}/monitor/"
    assert client.get(page).status_code == researcher.get("studies").status_code == 200
    if lost == "staff status":
        User.objects.update(is_staff=False)
    else:
        allow()
    assert client.get(page).status_code in (302, 403)
    for refusal in (researcher.get("studies"), researcher.post("studies/pilot/unblind")):
        assert (refusal.status_code, refusal.json()["code"]) == (403, "permission_denied")
    assert not study.events.filter(kind=Event.Kind.UNBLINDED).exists()


def test_identifiers_need_the_right_to_see_participants(researcher, study, client):
    client.force_login(allow("view_study", "change_study"))
    researcher.post("studies/pilot/unblind")
    assert researcher.get("studies/pilot/export").status_code == 200
    assert researcher.get("studies/pilot/export", with_identifiers=True).status_code == 403
    pages = f"/admin/study/study/{study.pk}"
    asked = client.post(f"{pages}/export/", {"format": "csv", "with_identifiers": "on"})
    assert asked.status_code == 403
    listing = [f"{pages}/{name}/" for name in ("pay", "invite", "debrief")]
    assert {client.get(url).status_code for url in listing} == {403}

    allow("change_study", "view_participant")
    assert researcher.get("studies/pilot/export", with_identifiers=True).status_code == 200
    assert 403 not in {client.get(url).status_code for url in listing}


def test_a_rehearsal_is_shared_as_its_study_is(researcher, make_study):
    user, draft = User.objects.get(), make_study("draft", opened=False)
    draft.members.add(user)
    copies = [rehearse(draft)]
    copies.append(rehearse(copies[0]))

    def reached():
        return [researcher.get(f"studies/{copy.slug}").status_code for copy in copies]

    assert reached() == [200, 200]
    draft.members.remove(user)
    assert reached() == [404, 404]
    draft.members.add(user)
    Study.objects.get(pk=draft.pk).delete()
    assert reached() == [200, 200]


def test_released_rehearsals_are_linked_to_their_studies(make_study):
    slugs = ["a-rehearsal-1", "a-rehearsal-1-rehearsal-1", "deleted-rehearsal-1"]
    original = make_study("a", opened=False)
    copies = [make_study(slug, opened=False, rehearsal=True) for slug in slugs]
    import_module("study.migrations.0007_rehearsals_of_format_1").link_rehearsals(apps, None)
    assert set(original.rehearsals.all()) == set(copies[:2])
