"""Which encoding a text file has."""

import codecs
import io
from pathlib import Path

import chardet

from recommender.errors import SlantError
from recommender.sources.tables.unpacking import Unpacked

# What spreadsheets and editors save. Each further code page is one more way to guess wrong.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5hkscs"),
)
# A few accents fit several code pages about equally, and are then most often Western. Real Russian
# or Greek wins by far.
_PRIOR = {"cp1252": 1.75, "cp1251": 0.15, "cp1253": 0.15}
_BLOCK = 1 << 16


def encoding_of(path: Path, name: str) -> str:
    guesses = chardet.detect_all(
        _sample(path, name), ignore_threshold=True, compat_names=False, include_encodings=ENCODINGS
    )
    best = max(guesses, key=lambda each: each["confidence"] * _PRIOR.get(str(each["encoding"]), 1))
    if not best["encoding"]:
        raise SlantError(f'{name} is binary, not text. Save it as "CSV UTF-8" or as .xlsx.')
    return best["encoding"]


def _sample(path: Path, name: str) -> bytes:
    """The first lines that are not plain ASCII, however late they come. Others tell nothing."""
    with io.BufferedReader(Unpacked(path, name), _BLOCK) as stream:
        while block := stream.read(_BLOCK):
            if block.startswith((codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_BE)):
                return block
            if not block.isascii():
                lines = (block + stream.readline(_BLOCK)).splitlines(keepends=True)
                return b"".join(line for line in lines if not line.isascii())
    return b""
