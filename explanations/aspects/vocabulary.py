"""The offline extractor's words, read from the TOML files beside this one."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Opinion:
    text: str
    quality: str
    positive: bool
    bland: bool
    of: tuple[str, ...]
    topic: str
    parts: tuple[str, ...]
    person: str


@dataclass(frozen=True)
class Feature:
    text: str
    topic: str
    countable: bool
    people: bool = False
    only: tuple[str, ...] = ()


@dataclass(frozen=True)
class Expression:
    topic: str
    phrase: str
    pattern: re.Pattern[str]
    positive: bool


def key(text: str) -> str:
    """One spelling for "Fast-paced", "fast paced" and "fast_paced"."""
    return " ".join(re.split(r"[\s_-]+", text.lower()))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


def _spelled(word: str) -> str:
    # "too long" and "visually stunning" take no hyphen.
    word = re.sub(r"^(too|very|\w{3,}(?<!fami)ly)-", r"\1 ", word)
    word = re.sub(r"^(hard|difficult|easy)-to-", r"\1 to ", word)
    return re.sub(r"clich[eé]d?$", "clichéd", word)


_qualities, _features = _read("qualities"), _read("features")

OPINIONS = {
    key(word): Opinion(
        _spelled(word),
        quality,
        sign == "positive",
        group.get("bland", False),
        tuple(group.get("of", ())),
        group.get("topic", quality),
        tuple(group.get("parts", ())),
        group.get("person", ""),
    )
    for sign in ("positive", "negative")
    for quality, group in _qualities[sign].items()
    for word in group["words"].split()
}
OPPOSITES = {key(word): OPINIONS[key(other)] for word, other in _qualities["opposites"].items()}
_HYPHENATED = {"one_liners", "make_up", "sub_plots", "story_telling", "world_building"}
FEATURES = {
    key(word): Feature(
        word.replace("_", "-" if word in _HYPHENATED else " "),
        topic,
        number == "one",
        group.get("people", False),
        tuple(group.get("only", ())),
    )
    for topic, group in _features["topics"].items()
    for number in ("one", "some")
    for word in group.get(number, "").split()
}
WHOLES = frozenset(_features["wholes"].split())
STAND_INS = frozenset(map(key, _features["stand_ins"].split()))
NOT_PARTS = frozenset(_features["not_parts"].split())
KINDS = frozenset(map(key, _features["kinds"].split()))
EXPRESSIONS = tuple(
    Expression(topic, phrase, re.compile(rf"(?:\b|(?=n't))(?:{pattern})\b"), sign == "positive")
    for sign, entries in _read("expressions").items()
    for topic, phrase, pattern in entries
)
