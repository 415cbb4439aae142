"""What every way of editing aspects shares."""

from collections.abc import Iterable

from explanations.aspects.limits import MAX_ASPECT_WORDS
from explanations.models import Aspect

MAX_CHARACTERS = Aspect._meta.get_field("text").max_length or 0
EDITED = ["sentiment", "link", "text", "rank", "status", "source", "link_guessed"]


def tidy(text: str) -> str:
    return " ".join(text.split())


def fault_of(text: str) -> str:
    """Why this cannot be an aspect's text, if it cannot."""
    if len(text) > MAX_CHARACTERS:
        return f"An aspect has at most {MAX_CHARACTERS} characters. Shorten it."
    if len(text.split()) > MAX_ASPECT_WORDS:
        return f"“{text}” has more than {MAX_ASPECT_WORDS} words. Shorten it."
    if not (text.isprintable() and any(map(str.isalnum, text))):
        return f"{text!r} is not made of visible words. Type it again."
    return ""


def state(aspect: Aspect) -> list[object]:
    return [getattr(aspect, name) for name in EDITED]


def save_all(aspects: Iterable[Aspect]) -> None:
    """Add the new ones and update the others, in few statements. Call it in a transaction."""
    Aspect.objects.bulk_create(
        aspects, batch_size=500, update_conflicts=True, unique_fields=["id"], update_fields=EDITED
    )
