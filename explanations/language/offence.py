import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

# The library's list is for chat rooms: it bans ordinary words of criticism and lacks some insults.
_HARMLESS = "facial gay god kill murder organ pawn pot queer revue slope sniper stroke"
_INSULTS = (
    "brain-dead braindead crappy cretin cretinous dumb dumber dumbest garbage idiot idiotic idiots "
    "imbecile imbecilic moronic morons stupider stupidest stupidity sucks sucky trash"
)
_MASKED = re.compile(r"\w[*#@$%]{2,}|[a-z][*#@$][a-z]")


def is_offensive(text: str) -> bool:
    """Whether the text swears, insults or is obscene, going by its words alone."""
    text = text.lower()
    words = re.findall(r"\w+", text)
    terms = {*words, *re.findall(r"[\w-]+", text), *map(" ".join, pairwise(words))}
    return bool(_MASKED.search(text)) or not terms.isdisjoint(_terms())


@cache
def _terms() -> frozenset[str]:
    listed = (files("better_profanity") / "profanity_wordlist.txt").read_text("utf-8")
    return frozenset([*listed.lower().splitlines(), *_INSULTS.split()]) - set(_HARMLESS.split())
