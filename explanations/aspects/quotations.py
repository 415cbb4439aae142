"""Checking what a language model claims that reviewers wrote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from explanations.language.sentences import split_sentences

_SHORTEST = 3  # words; fewer prove nothing unless they are a whole sentence
_DENIED = r"\b(?:not|no|never|hardly|without|lacks?|\w+n t)\b(?! only| just)"


class Quotation(NamedTuple):
    review: int
    sentence: str


def find_quotation(quote: str, reviews: Sequence[str]) -> Quotation | None:
    """The review that has these words in this order, and the whole sentences that they lie in."""
    wanted = _spaced(quote)
    for place, review in enumerate(reviews):
        if wanted not in _spaced(review):
            continue
        sentences = split_sentences(review)
        for length in (1, 2, 3):
            for start in range(len(sentences)):
                passage = " ".join(sentences[start : start + length])
                said = _spaced(passage)
                if wanted == said or (wanted in said and len(wanted.split()) >= _SHORTEST):
                    return Quotation(place, passage)
    return None


def contradicts(sentence: str, aspect: str) -> bool:
    """Whether the sentence denies what the aspect asserts, as "never really funny" does "funny"."""
    aspect = _spaced(aspect)
    if re.search(rf"{_DENIED}|\b(?:little|few|un\w+|\w+less)\b", aspect):
        return False
    words = [word for word in aspect.split() if word not in ("a", "an", "the")]
    between = r"(?: (?:a|an|the|at all|any|very|really|even|so|that|too|particularly|exactly))*"
    return bool(words and re.search(rf"{_DENIED}{between} {words[0]} ", _spaced(sentence)))


def _spaced(text: str) -> str:
    words = re.findall(r"\w+", text.casefold())
    return f" {' '.join(words)} "
