"""The check that every fluent text must pass before a participant can read it.

A text is faithful if it is its aspects, word for word and in order, with only known joins between
them and one contrast where the sign changes. The check does not judge meaning: what it cannot
parse, it refuses. A wrong refusal costs a retry, where a wrong pass would change the dose.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from explanations.fluent.joins import Join, read_join
from explanations.fluent.mixes import Phrase
from explanations.fluent.template import AFTER_AUXILIARY, can_share_verb

MAX_SENTENCES = 2
MAX_ADDED_WORDS = 24
MAX_CHARACTERS = 1000

Words = tuple[str, ...]

_TOKEN = re.compile(r"\w+(?:'\w+)*|\S")
_INNER_HYPHEN = re.compile(r"(?<=\w)[-‐‑](?=\w)")
_SENTENCE_ENDS = (".", "!", "?", "…")
# "A" would turn "few laughs" into their opposite, and cannot stand before the others.
_TAKES_NO_ARTICLE = re.compile(
    r"^(an?|the|its|no|not|never|nothing|some|any|too|so|enough|plenty|lots|one|zero)\b"
    r"|\b(few|fewer|little|less|many|much|more)\b|[^su']s$",
    re.IGNORECASE,
)


def faults(text: str, phrases: Sequence[Phrase], noun: str = "film") -> tuple[str, ...]:
    """What keeps `text` from saying just these phrases, in this order. Empty if nothing does."""
    if len(text) > MAX_CHARACTERS:
        return (f"It is longer than {MAX_CHARACTERS} characters.",)
    return _faults(text, tuple(phrases), noun)


# A catalog's texts are checked again whenever they are read.
@lru_cache(maxsize=8192)
def _faults(text: str, phrases: tuple[Phrase, ...], noun: str) -> tuple[str, ...]:
    words, wanted = _words(text), [_words(phrase.text) for phrase in phrases]
    absent = (p for p, run in zip(phrases, wanted, strict=True) if not any(_splits(words, [run])))
    if missing := tuple(f"It does not have “{phrase.text}” word for word." for phrase in absent):
        return missing
    added = _count(words) - sum(map(_count, wanted)) - _count(_words(noun)[1:])
    if added > MAX_ADDED_WORDS:
        return (f"It adds {added} words to the aspects, and may add {MAX_ADDED_WORDS}.",)
    given = " ".join([noun, *(phrase.text for phrase in phrases)])
    if shouted := [w for w in re.findall(r"\w\w+", text) if w.isupper() and w not in given]:
        return (f"It stresses “{shouted[0]}” with capitals.",)
    # One aspect may occur inside another, or in a join, so every reading is tried.
    readings = (tuple(_faults_in(gaps, phrases, noun)) for gaps in _splits(words, wanted))
    order = ", ".join(f"“{phrase.text}”" for phrase in phrases)
    return min(readings, key=len, default=(f"The aspects must come in the order {order}.",))


def _faults_in(gaps: list[Words], phrases: Sequence[Phrase], noun: str) -> Iterator[str]:
    joins = []
    for index, (gap, phrase) in enumerate(zip(gaps, phrases, strict=False)):
        if join := _join(gap, phrases[index - 1] if index else None, phrase, noun):
            joins.append(join)
        else:
            yield (
                f"Before “{phrase.text}” it has {_quoted(gap)}, "
                "which is not a neutral way to lead up to an aspect."
            )
    last = phrases[-1].text
    if gaps[-1] != (".",) and (gaps[-1] or not last.endswith(_SENTENCE_ENDS)):
        yield f"After “{last}” it must end with a full stop, but has {_quoted(gaps[-1])}."
    if len(joins) == len(phrases):
        yield from _misplaced_contrasts(joins, phrases)
        yield from _wrong_verbs(joins, phrases)
        if 1 + sum(join.new_sentence for join in joins) > MAX_SENTENCES:
            yield f"It has more than {MAX_SENTENCES} sentences."


def _join(gap: Words, previous: Phrase | None, phrase: Phrase, noun: str) -> Join | None:
    article = gap[-1:] in (("a",), ("an",))
    if article and phrase.link == "has" and not _TAKES_NO_ARTICLE.search(phrase.text):
        gap = gap[:-1]
    words = _spaced(gap).replace("it's ", "it is ")
    for name in ("film", "movie") if noun in ("film", "movie") else (noun,):
        for determiner in ("this", "the"):
            words = words.replace(_spaced((determiner, *_words(name))), "it ")
    join = read_join(words, opening=previous is None)
    if not join and previous and previous.text.endswith(_SENTENCE_ENDS):
        return read_join(f". {words}", opening=False)
    return join


def _misplaced_contrasts(joins: Sequence[Join], phrases: Sequence[Phrase]) -> Iterator[str]:
    # "While some say ..., others ..." announces its contrast, and must deliver it in one sentence.
    announced = joins[0].contrast
    for join, previous, phrase in zip(joins[1:], phrases, phrases[1:], strict=False):
        pair = f"“{previous.text}” and “{phrase.text}”"
        turns = previous.positive != phrase.positive
        if announced and join.new_sentence:
            break
        if announced and turns and join.has_subject and not join.contrast:
            announced = False
        elif turns and not join.contrast:
            yield f"It needs a contrast, such as “but”, between {pair}."
        elif join.contrast and not turns:
            yield f"It sets {pair} against each other, but they are on the same side."
        elif announced and join.has_subject:
            break
    if announced:
        yield "It opens with a contrast that does not fall where the side changes."


def _wrong_verbs(joins: Sequence[Join], phrases: Sequence[Phrase]) -> Iterator[str]:
    clause = verb = joins[0]
    for index, (join, phrase) in enumerate(zip(joins, phrases, strict=True)):
        follows = {
            "verb": clause.shape == "statement",
            "infinitive": clause.words.endswith(("to be ", "to have ")),
            "shared": can_share_verb(phrases[index - 1], phrase),
        }.get(join.shape, True)
        clause = join if join.has_subject else clause
        verb = join if join.verb else verb
        if phrase.link == "has" and AFTER_AUXILIARY.match(phrase.text):
            follows = follows and verb.words.endswith(("has ", "have "))
        if not follows or verb.verb != phrase.link:
            yield f"“{phrase.text}” must follow its own verb, as in “it {phrase.link}”."


def _splits(words: Words, runs: Sequence[Words]) -> Iterator[list[Words]]:
    """Each way to find the runs in order, as the words before, between and after them."""
    if not runs:
        yield [words]
        return
    run = runs[0]
    for start in range(len(words) - len(run) + 1):
        if words[start : start + len(run)] == run:
            for rest in _splits(words[start + len(run) :], runs[1:]):
                yield [words[:start], *rest]


def _words(text: str) -> Words:
    return tuple(_TOKEN.findall(_INNER_HYPHEN.sub(" ", text.replace("’", "'").casefold())))


def _count(words: Words) -> int:
    return sum(word[0].isalnum() for word in words)


def _spaced(words: Words) -> str:
    return "".join(f"{word} " for word in words)


def _quoted(words: Words) -> str:
    return "“" + re.sub(r" (?=[,.;:!?])", "", " ".join(words)) + "”" if words else "nothing"
