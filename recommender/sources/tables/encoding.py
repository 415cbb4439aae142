"""Which encoding a text file has."""

import io
from pathlib import Path

from charset_normalizer import from_bytes

from recommender.errors import SlantError
from recommender.sources.tables.unpacking import Unpacked

# Offered every code page, the library takes a few Western accents for Baltic or Czech ones.
ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "gb18030", "cp932"),
]
_BLOCK = 1 << 16


def encoding_of(path: Path, name: str) -> str:
    sample = _sample(path, name)
    match = from_bytes(sample, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise SlantError(
            f"{name} is not text in an encoding that Slant can tell. "
            'Save it as "CSV UTF-8" or as .xlsx.'
        )
    return match.encoding


def _sample(path: Path, name: str) -> bytes:
    """The first stretch that is not plain ASCII, however late it comes."""
    with io.BufferedReader(Unpacked(path, name), _BLOCK) as stream:
        while block := stream.read(_BLOCK):
            if not block.isascii() or b"\0" in block:
                # End between characters: no encoding here continues one with so low a byte.
                while block[-1] >= 0x30 and len(block) < 4 * _BLOCK and (more := stream.read(4)):
                    block += more
                return block
    return b""
