"""Installing needs no compiler: wherever Slant agrees to install, the lock has a wheel for all."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename

from deploy.supported import MACHINES, PYTHONS, refusal

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def core():
    uv = Path(sys.executable).with_name("uv")
    command = [uv, "export", "--frozen", "--no-dev", "--no-emit-project", "--format=pylock.toml"]
    return tomllib.loads(subprocess.check_output(command, cwd=ROOT, text=True))["packages"]


def without_wheels(packages, python, system, machine, oldest):
    if system == "Darwin":
        platforms = list(tags.mac_platforms((*oldest, 0), machine))
    else:
        glibcs = [f"_2_{minor}" for minor in range(5, oldest[1] + 1)]
        platforms = [f"manylinux{glibc}_{machine}" for glibc in [*glibcs, "2014"]]
    usable = {
        *tags.cpython_tags(python, platforms=platforms),
        *tags.compatible_tags(python, platforms=platforms),
    }
    environment = {
        "python_version": "{}.{}".format(*python),
        "python_full_version": "{}.{}.9".format(*python),
        "sys_platform": system.lower(),
        "platform_system": system,
        "platform_machine": machine,
    }
    return [
        package["name"]
        for package in packages
        if "marker" not in package or Marker(package["marker"]).evaluate(environment)
        if not any(
            usable & parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]
            for wheel in package.get("wheels", [])
        )
    ]


@pytest.mark.parametrize("python", PYTHONS, ids=str)
def test_every_core_dependency_has_a_wheel(core, python):
    for (system, machine), oldest in MACHINES.items():
        assert without_wheels(core, python, system, machine, oldest) == [], (system, machine)
        assert not refusal("CPython", python, system, machine, ".".join(map(str, oldest)))


def test_what_is_refused_lacks_one(core):
    assert without_wheels(core, (3, 11), "Darwin", "x86_64", (15,))
    assert "Apple silicon" in refusal("CPython", (3, 11), "Darwin", "x86_64", "15.1")
    assert without_wheels(core, (3, 11), "Darwin", "arm64", (11,))
    assert "macOS 12" in refusal("CPython", (3, 11), "Darwin", "arm64", "11.7")
    assert "glibc" in refusal("CPython", (3, 11), "Linux", "x86_64", "")  # Alpine
    assert "3.11 to 3.14" in refusal("CPython", (3, 15), "Linux", "x86_64", "2.36")


def test_pip_refuses_the_same_pythons():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = SpecifierSet(project["requires-python"])
    assert [(3, minor) for minor in range(30) if f"3.{minor}" in allowed] == PYTHONS
