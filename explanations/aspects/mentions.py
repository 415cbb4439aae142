"""The phrases of praise and blame in one parsed sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from explanations.aspects.syntax import (
    clause,
    is_doubted,
    is_hedged,
    is_in_title,
    join_compounds,
    modifies_next,
    targets,
    word_after,
)
from explanations.aspects.vocabulary import (
    EXPRESSIONS,
    FEATURES,
    KINDS,
    NOT_PARTS,
    OPINIONS,
    OPPOSITES,
    STAND_INS,
    WHOLES,
    Feature,
    Opinion,
    key,
)
from explanations.fluent.mixes import Link
from explanations.language.parsing import Doc, Token, is_negated


@dataclass(frozen=True)
class Mention:
    text: str
    link: Link
    positive: bool
    topic: str
    quality: str
    clause: str
    offset: int
    """Where in the sentence the opinion stands, in characters."""
    bland: bool = False


def mentions(doc: Doc, noun: str = "film", title: str = "") -> Iterator[Mention]:
    """`noun` is what the item is called. Unless that is a film, any noun can be a part of it."""
    yield from _expressions(doc)
    join_compounds(doc)
    title = key(re.split(r"[,:(]", title)[0].strip())
    # "Funny Games" need not be funny, but "Alien is tense" speaks of the whole.
    titled = title.split() if title in key(doc.text) else []
    wholes = WHOLES | KINDS | STAND_INS | {noun, *titled[-1:]}
    for token in doc:
        opinion = OPINIONS.get(key(token.text))
        if not opinion or token.lower_ in titled or is_in_title(token) or is_hedged(token):
            continue
        for target, attributive in targets(token):
            meant: Opinion | None = opinion
            if is_negated(token):
                # "not a funny scene" says nothing of the other scenes.
                meant = None if attributive else OPPOSITES.get(key(token.text))
            elif is_doubted(token):
                continue
            if not meant or modifies_next(target):
                continue
            word = key(target.text)
            if word == "effects" and word_after(target) == "of":  # of war, say
                continue
            if word in FEATURES:
                yield from _of_part(meant, FEATURES[word], token)
            elif target == token or word in wholes:
                yield from _of_whole(meant, word if attributive and word in KINDS else "", token)
            elif meant.person and not attributive and _is_person(target):
                yield from _of_part(meant, FEATURES[meant.person], token)
            elif noun not in WHOLES and (feature := _unlisted(target)):
                yield from _of_part(meant, feature, token)


def _expressions(doc: Doc) -> Iterator[Mention]:
    lowered = doc.text.lower().replace("’", "'")
    for expression in EXPRESSIONS:
        found = expression.pattern.search(lowered)
        span = found and doc.char_span(*found.span(), alignment_mode="expand")
        # In "no plot holes" and "no plot twist", the plot is not what is missing.
        if not (found and span) or is_doubted(span[0]) or modifies_next(span[-1]):
            continue
        if not is_in_title(span[0]):
            link, text = found.expand(expression.phrase).split(" ", 1)
            if opinion := OPINIONS.get(key(text)):
                yield _mention(opinion, text, "is", expression.topic, span[0])
            else:
                positive, topic = expression.positive, expression.topic
                around = clause(span[0]), span.start_char
                yield Mention(text, cast(Link, link), positive, topic, text, *around)


def _is_person(token: Token) -> bool:
    return token.pos_ == "PROPN" or token.lower_ in ("he", "she")


def _of_whole(opinion: Opinion, kind: str, token: Token) -> Iterator[Mention]:
    if "whole" in opinion.of:
        text = opinion.text
        redundant = opinion.quality == "funny" and kind.endswith("comedy")
        if kind and _can_precede(opinion) and not (opinion.bland or redundant):
            text = _with_article(f"{text} {kind}")
        yield _mention(opinion, text, "is", opinion.topic, token)


def _of_part(opinion: Opinion, feature: Feature, token: Token) -> Iterator[Mention]:
    suits = (
        (not feature.people or "people" in opinion.of)
        and (not opinion.parts or feature.topic in opinion.parts)
        and (not feature.only or opinion.quality in feature.only)
    )
    if suits and _can_precede(opinion):
        text = f"{opinion.text} {feature.text}"
        text = _with_article(text) if feature.countable else text
        yield _mention(opinion, text, "has", feature.topic, token)


def _mention(opinion: Opinion, text: str, link: Link, topic: str, token: Token) -> Mention:
    around = clause(token), token.idx
    return Mention(text, link, opinion.positive, topic, opinion.quality, *around, opinion.bland)


def _can_precede(opinion: Opinion) -> bool:
    return not re.match(r"too |\w+ to ", opinion.text)


def _unlisted(noun: Token) -> Feature | None:
    if noun.pos_ != "NOUN" or not noun.is_alpha or noun.is_stop or noun.lemma_ in NOT_PARTS:
        return None
    determined = any(child.dep_ in ("det", "poss") for child in noun.children)
    return Feature(noun.lower_, noun.lemma_.lower(), noun.tag_ == "NN" and determined)


def _with_article(text: str) -> str:
    vowel = re.match(r"(?!one\b|uniq|use|eu)[aeiou]|honest", text)
    return f"{'an' if vowel else 'a'} {text}"
