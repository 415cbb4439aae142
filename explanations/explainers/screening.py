"""What is asked of words that are not Slant's own. Nothing here judges whether they are true."""

import re
import unicodedata
from collections.abc import Iterable

from explanations.language.offence import is_offensive

MAX_CHARACTERS = 2000
MAX_ALT_CHARACTERS = 1000
BASIC = ("emptiness", "length")
OFFENCE = "offence"
"""Against an English word list."""


def as_shown(text: str) -> str:
    """Without the white space that a page would not show. Line breaks stay."""
    lines = (re.sub(r"[ \t]+", " ", line).strip() for line in text.splitlines())
    return "\n".join(lines).strip()


def fault_of(text: str, alt: str = "", has_image: bool = False, most: int = MAX_CHARACTERS) -> str:
    """Why the words cannot go on a card, if they cannot. It never quotes them."""
    if len(text) > most:
        return f"the text has {len(text):,} characters, and {most:,} is the limit"
    if len(alt) > MAX_ALT_CHARACTERS:
        return f"the alternative text has over {MAX_ALT_CHARACTERS:,} characters"
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in (text + alt).replace("\n", "")):
        return "the text has control characters"
    if has_image:
        return "" if _is_visible(alt) else "the image has no alternative text"
    return "" if _is_visible(text) else "the text is empty"


def offence_in(text: str, titles: Iterable[str]) -> str:
    """A title is no offence, even that of "Sex, Lies, and Videotape"."""
    for title in titles:
        name = re.sub(r", (The|An?)$", "", title)
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " ", text, flags=re.IGNORECASE)
    return "the text has an offensive word" if is_offensive(text) else ""


def _is_visible(text: str) -> bool:
    return any(unicodedata.category(each)[0] not in "CZ" for each in text)
