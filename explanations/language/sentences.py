"""From a review as it was scraped to its sentences."""

import html
import re

_BREAK = re.compile(r"</?(?:br|p|div|li|ul|ol)\s?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|div|img|input)(?:\s[^<>]{0,2000})?>", re.I)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# Amazon's dumps drop line breaks, which leaves "the end.Next sentence".
_END = re.compile(
    r"""(?:(?<=[.!?])|(?<=[.!?]["')”]))(?<!\b[A-Z]\.)(?<!\b[DJMS]r\.)(?<!\bM[st]\.)(?<!\bMrs\.)"""
    r"""(?<!\bSt\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.) """
    r"""|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z ])|\n"""
)


def plain(text: str) -> str:
    """The text without markup or control characters, a line to a paragraph."""
    # Seven digits reach every character, and Python refuses to read thousands.
    text = re.sub(r"&#\d{8,};?", " ", _TAG.sub("", _BREAK.sub("\n", text)))
    lines = _CONTROL.sub(" ", html.unescape(text)).splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def split_sentences(text: str) -> list[str]:
    """By punctuation alone, so that a caller can choose which sentences are worth parsing."""
    return [part.strip() for part in _END.split(plain(text)) if any(map(str.isalpha, part))]
