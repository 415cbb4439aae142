"""Which encoding a text file has."""

import io
import math
from pathlib import Path

from charset_normalizer import from_bytes

from recommender.errors import SlantError
from recommender.sources.tables.unpacking import Unpacked

_UNICODE = ["utf_8", "utf_16", "utf_32"]
# Offered every code page, the library takes a few Western accents for Baltic or Czech ones.
ENCODINGS = [*_UNICODE, "cp1252", "cp1251", "gb18030", "cp932"]
_BLOCK = 1 << 16


def encoding_of(path: Path, name: str) -> str:
    matches = from_bytes(
        _sample(path, name), cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # The library scores prose, and a table is none: its `best()` can take UTF-8 for Japanese.
    plausible = [
        encoding
        for match in matches
        for encoding in match.could_be_from_charset
        if encoding in _UNICODE or match.chaos < 0.2
    ]
    if not plausible:
        raise SlantError(
            f"{name} is binary, or text in an encoding that Slant cannot tell. "
            'Save it as "CSV UTF-8" or as .xlsx.'
        )
    return min(plausible, key=lambda encoding: (encoding not in _UNICODE, encoding != "cp1252"))


def _sample(path: Path, name: str) -> bytes:
    """The first stretch that is not plain ASCII, however late it comes."""
    with io.BufferedReader(Unpacked(path, name), _BLOCK) as stream:
        while block := stream.read(_BLOCK):
            if not block.isascii():
                # End between characters: no encoding here continues one with so low a byte.
                while block[-1] >= 0x30 and len(block) < 4 * _BLOCK and (more := stream.read(4)):
                    block += more
                return block
    return b""
