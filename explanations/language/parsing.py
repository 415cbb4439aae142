"""What a sentence says of what: its (feature, opinion) pairs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from explanations.language.loading import parser

Token = Any  # spaCy's, which is not installed without the extra
Doc = Any

NEGATORS = frozenset(
    {"no", "not", "n't", "n’t", "nt", "never", "neither", "nor", "hardly", "barely", "scarcely"}
)
LINKING_VERBS = frozenset({"be", "feel", "seem", "look", "sound", "remain", "become", "get"})
_LONGEST = 1000  # characters; a longer sentence is a review without punctuation


@dataclass(frozen=True)
class Pair:
    """In "the plots were not thin": feature "plots", lemma "plot", opinion "thin", negated."""

    feature: str
    lemma: str
    opinion: str
    negated: bool


def parse(sentences: Iterable[str]) -> Iterator[Doc]:
    return parser().pipe((sentence[:_LONGEST] for sentence in sentences), batch_size=128)


def opinion_pairs(sentences: Iterable[str]) -> Iterator[list[Pair]]:
    """For each sentence, its adjectives with the common nouns that they describe."""
    for doc in parse(sentences):
        yield [
            Pair(noun.lower_, noun.lemma_.lower(), adjective.lower_, is_negated(adjective))
            for noun, adjective in descriptions(doc)
            if noun.pos_ == "NOUN" and noun.is_alpha and adjective.is_alpha
        ]


def descriptions(doc: Doc) -> Iterator[tuple[Token, Token]]:
    """Each adjective with the word that it modifies ("a thin plot") or is said of ("it's thin")."""
    for token in doc:
        if token.pos_ != "ADJ" and not (token.tag_ in ("VBG", "VBN") and token.dep_ == "amod"):
            continue
        first = first_conjunct(token)
        if first.dep_ == "amod":
            yield first.head, token
        elif first.dep_ == "acomp" and first.head.lemma_ in LINKING_VERBS:
            subject = subject_of(first.head)
            nouns = () if subject is None else (subject, *subject.conjuncts)
            yield from ((noun, token) for noun in nouns)


def first_conjunct(token: Token) -> Token:
    while token.dep_ == "conj" and token.head.dep_ != "ROOT":
        token = token.head
    return token


def subject_of(verb: Token) -> Token | None:
    while True:
        for child in verb.children:
            if child.dep_ in ("nsubj", "nsubjpass"):
                return child
        if verb.dep_ not in ("conj", "xcomp"):
            return None
        verb = verb.head


def is_negated(token: Token) -> bool:
    """Whether the word is denied, by its own "not" or by one on the phrase or clause around it."""
    denials = 0
    while True:
        denials += any(map(_denies, token.children)) or token.lower_ in ("without", "nothing")
        denials += token.lemma_ in ("lack", "fail")
        if token.dep_ == "conj":
            # "not funny or clever" denies both; "not funny but clever" only the first.
            joints = {child.lower_ for child in token.head.children if child.dep_ == "cc"}
            if denials or "but" in joints or token.pos_ in ("VERB", "AUX"):
                break
        elif token.dep_ not in ("amod", "acomp", "attr", "dobj", "pobj", "prep", "xcomp", "oprd"):
            break
        token = token.head
    return bool(denials % 2)


def _denies(word: Token) -> bool:
    following = word.doc[word.i + 1 : word.i + 2].text.lower()
    return word.lower_ in NEGATORS and following not in ("only", "just", "doubt")
