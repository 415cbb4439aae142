"""A program written against the release keeps working. Anything may be added."""

import json
import re
from functools import reduce
from importlib import import_module

import pytest
from django.urls import is_valid_path
from django.utils.module_loading import import_string

from tests.released import interface
from tests.released.golden import FILES

RELEASED = json.loads((FILES / "interface.json").read_text())


def accepts(today, released):
    """Whether every call that the released parameters took still works."""
    names = [each.rstrip("=") for each in today]
    for place, each in enumerate(released):
        name = each.rstrip("=")
        if name.startswith(("keyword ", "*")):
            found = [now for now in today if now.rstrip("=") in (name, name.split()[-1])]
        else:
            found = today[place : place + 1] if names[place : place + 1] == [name] else []
        if not found or (each.endswith("=") and not found[0].endswith("=")):
            return False
    known = {each.rstrip("=").split()[-1] for each in released}
    return all(now.split()[-1] in known for now in today if now[-1] != "=" and now[0] != "*")


@pytest.mark.parametrize(
    ("today", "works"),
    [
        (["a", "b=", "keyword c="], True),
        (["a=", "b=", "c=", "d=", "**more"], True),
        (["a", "d=", "b=", "keyword c="], False),
        (["a", "b", "keyword c="], False),
        (["a", "b="], False),
        (["a", "b=", "keyword c=", "keyword d"], False),
    ],
)
def test_the_comparison_of_signatures(today, works):
    assert accepts(today, ["a", "b=", "keyword c="]) == works


def test_commands_take_their_flags_and_need_no_new_one():
    today = interface.commands()
    for command, flags in RELEASED["commands"].items():
        for flag, released in flags.items():
            assert flag in today[command], (command, flag)
            choices = today[command][flag]["choices"]
            assert not choices or set(choices) >= set(released["choices"]), (command, flag)
        for flag, now in today[command].items():
            assert not now["required"] or flags[flag]["required"], (command, flag)


def test_routes_are_still_served():
    today = set(interface.routes())
    for template in set(RELEASED["routes"]) - today:
        match = is_valid_path(re.sub(r"%\(\w+\)s", "1", template))
        # The admin and the API each end in a route that takes any address.
        assert match and not re.search(r"\(\?P<url>|<path:object_id>/$|\^api/", match.route), (
            template
        )


def test_the_api_keeps_its_keys(client):
    today = interface.api_keys(client.get("/api/v1/schema/").json())
    for component, keys in RELEASED["api"].items():
        assert set(keys) <= set(today[component]), component


@pytest.mark.parametrize("name", RELEASED["modules"])
def test_documented_modules_keep_their_public_names(name):
    module = import_module(name)
    for dotted, released in RELEASED["modules"][name].items():
        owner, _, member = dotted.partition(".")
        assert hasattr(module, owner), dotted
        assert not member or member in interface.members(getattr(module, owner)), dotted
        if released is not None:
            today = interface.parameters(reduce(getattr, dotted.split("."), module))
            assert accepts(today, released), f"{dotted} took {released}, and now takes {today}"


@pytest.mark.parametrize("path", RELEASED["jobs"])
def test_a_queued_job_finds_its_function(path):
    assert accepts(interface.parameters(import_string(path)), RELEASED["jobs"][path])
