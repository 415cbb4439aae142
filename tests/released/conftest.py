import tarfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.released.golden")


@pytest.fixture
def unpack(tmp_path):
    def unpack(name):
        with tarfile.open(Path(__file__).parent / f"format-1/{name}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        return tmp_path / name

    return unpack


@pytest.fixture
def outcomes(unpack):
    return unpack("outcomes")
