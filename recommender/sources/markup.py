"""Cells that were scraped from web pages or dumped from a program, as plain text."""

import ast
import html.entities
import re
import warnings
from collections.abc import Iterator

# Only known tags and whole entities, so that "<Untitled>", "I <3 NY" and "R&B" stay as they are.
_ATTRIBUTES = r"(?:\s+[\w-]+=[^<>]{0,2000})?\s?/?>"
_BREAK = re.compile(rf"</?(?:br|p|div|li|ul|ol|h[1-6]|tr|table|blockquote){_ATTRIBUTES}", re.I)
_TAG = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|img|sup|sub|td|small){_ATTRIBUTES}", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,30};)")
_LIST_CHARACTERS = 100_000


def without_markup(text: str) -> str:
    plain = _TAG.sub("", _BREAK.sub("\n", _ENTITY.sub(_character, text)))
    if plain == text:
        return text
    return "\n".join(filter(None, (" ".join(line.split()) for line in plain.splitlines())))


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html.entities.html5.get(name, entity[0])


def listed_texts(cell: str) -> list[str] | None:
    """The texts of a list as Python or JSON writes one; None for any other cell."""
    if cell[:1] + cell[-1:] != "[]" or len(cell) > _LIST_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # about unknown escapes
            # JSON writes an emoji as two surrogates.
            texts = (t.encode("utf-16", "surrogatepass") for t in _texts(ast.literal_eval(cell)))
            return [text.decode("utf-16", "replace").replace("\0", "") for text in texts]
    except (ValueError, SyntaxError, TypeError, KeyError, MemoryError, RecursionError):
        return None


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _texts(each)
    elif isinstance(value, dict):  # TMDB's genres
        yield from _texts(value["name"])
    elif not isinstance(value, str):
        raise TypeError
    elif value.strip():
        yield value.strip()
