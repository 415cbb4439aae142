"""Refuses a Python or a machine for which some dependency has no wheel. Any Python 3 can run it."""

import platform
import sys

PYTHONS = [(3, 11), (3, 12), (3, 13), (3, 14)]
# The oldest glibc or macOS for each kind of machine. tests/test_wheels.py holds the lock to this.
MACHINES = {
    ("Linux", "x86_64"): (2, 28),
    ("Linux", "aarch64"): (2, 28),
    ("Darwin", "arm64"): (12,),
}


def refusal(implementation: str, python: tuple, system: str, machine: str, release: str) -> str:
    if implementation != "CPython" or python not in PYTHONS:
        return "Slant needs CPython 3.11 to 3.14. Name one: make PYTHON=python3.11"
    oldest = MACHINES.get((system, machine))
    if oldest and tuple(int(part) for part in release.split(".") if part) >= oldest:
        return ""
    return (
        "Slant needs 64-bit Linux with glibc 2.28 or later, or an Apple silicon Mac with macOS 12 "
        "or later and a Python built for it. Elsewhere, use WSL or Docker (deploy/Dockerfile)."
    )


if __name__ == "__main__":
    here = platform.system(), platform.machine(), platform.mac_ver()[0] or platform.libc_ver()[1]
    sys.exit(refusal(platform.python_implementation(), sys.version_info[:2], *here) or None)
