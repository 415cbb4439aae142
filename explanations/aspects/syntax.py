"""What an opinion word is said of, and whether it is meant, by its place in the sentence."""

import re
from collections.abc import Iterator

from explanations.aspects.vocabulary import FEATURES, KINDS, OPINIONS, key
from explanations.language.parsing import LINKING_VERBS, NEGATORS, Doc, Token, subject_of

_COMPOUNDS = frozenset(term for term in (*OPINIONS, *FEATURES, *KINDS) if " " in term)
_FIRST_WORDS = frozenset(term.split()[0] for term in _COMPOUNDS)
_LINKS = LINKING_VERBS | {"come", "fall", "appear", "prove", "stay"}
_HEDGES = frozenset({"less", "more", "almost", "supposedly", "unintentionally", "least", "for"})
_TURNS = frozenset({"but", "although", "though", "however", "yet", "while", ";"})
_REACH = 9
_DOUBTS = NEGATORS | {"without", "nothing", "none", "few", "lack", "lacks", "lacking", "instead"}
_COMPLEMENTS = frozenset({"to", "that", "how", "when", "by", "of", "enough", "into", "on", "if"})


def join_compounds(doc: Doc) -> None:
    """Make one token of each known term, as "over the top", and of each hyphenated word."""
    with doc.retokenize() as retokenizer:
        start = 0
        while start < len(doc):
            end = start + 1
            if doc[start].lower_ in _FIRST_WORDS:
                ends = range(min(start + 5, len(doc)), start + 1, -1)
                end = next((at for at in ends if key(doc[start:at].text) in _COMPOUNDS), end)
            while end + 1 < len(doc) and re.fullmatch(r".*\w-\w+", doc[end - 1 : end + 2].text):
                end += 2
            if end > start + 1:
                retokenizer.merge(doc[start:end])
            start = end


def is_in_title(word: Token) -> bool:
    """Whether it is part of a name, as in "a spoof like Scary Movie" or "like scary movie 3"."""
    doc = word.doc
    after = doc[word.i + 1 : word.i + 3]
    if re.fullmatch(r"(?:movie|film) [2-9]", after.text.lower()):
        return True
    # A heading may give every word a capital, and then capitals tell nothing.
    if not word.text[0].isupper() or word.is_upper or not _has_lower_case(doc):
        return False
    before = doc[word.i - 1] if word.i else None
    if before is not None and (before.is_quote or (before.is_title and before.i > 0)):
        return True
    return len(after) > 0 and after[0].is_title and after[0].text != "I"


def _has_lower_case(doc: Doc) -> bool:
    return any(token.is_lower and token.pos_ not in ("DET", "ADP", "CCONJ") for token in doc)


def targets(opinion: Token) -> Iterator[tuple[Token, bool]]:
    """What the word describes, and whether it stands before that.

    A bare verdict, as the heading "Slow and predictable", is its own target.
    """
    first = opinion
    while first.dep_ == "conj" and first.head.pos_ not in ("NOUN", "PROPN", "PRON"):
        if any(child.dep_.startswith("nsubj") for child in first.children):
            break
        first = first.head
    if key(word_after(opinion)) in FEATURES and opinion.tag_ not in ("VB", "VBZ", "VBD"):
        yield opinion.nbor(), True
    elif first.dep_ in ("amod", "compound", "nmod") and 0 < first.head.i - opinion.i < 7:
        yield first.head, True
    elif _has_complement(opinion):
        return
    elif (subject := _subject(first)) is not None:
        yield from ((each, False) for each in (subject, *subject.conjuncts))
    elif not any(word.pos_ in ("AUX", "PRON") or word.dep_ == "nsubj" for word in opinion.doc):
        yield opinion, False


def _subject(word: Token) -> Token | None:
    for child in word.children:  # "found it trite", "is rushed"
        if child.dep_.startswith("nsubj"):
            linked = any(each.lemma_ == "be" for each in (word, *word.children))
            return child if linked or word.pos_ == "ADJ" else None
    verb = word.head
    if verb.lower_ == "as":  # "comes off as cheesy"
        verb = verb.head
    elif word.dep_ not in ("acomp", "attr", "oprd", "prep", "advmod", "dobj"):
        return None
    return subject_of(verb) if verb.lemma_ in _LINKS else None


def is_hedged(opinion: Token) -> bool:
    before = opinion.doc[max(opinion.i - 1, 0) : opinion.i].text.lower()
    if before == "too":
        return OPINIONS[key(opinion.text)].positive
    return before in _HEDGES


def clause(token: Token) -> str:
    """The words around the token, up to any turn such as "but"."""
    doc = token.doc
    start, end = max(token.i - _REACH, 0), min(token.i + _REACH, len(doc))
    turns = [word.i for word in doc[start:end] if word.lower_ in _TURNS]
    start = max((at + 1 for at in turns if at < token.i), default=start)
    return str(doc[start : min((at for at in turns if at > token.i), default=end)].text)


def _has_complement(opinion: Token) -> bool:
    """As in "it is funny that ..." and "the hero is forced to ...", which judge nothing."""
    return word_after(opinion) in _COMPLEMENTS or any(
        child.dep_ in ("dobj", "xcomp", "ccomp", "prt") for child in opinion.rights
    )


def is_doubted(token: Token) -> bool:
    """Whether a denial stands shortly before it in its clause, whatever the parser made of it."""
    for before in reversed(token.doc[max(token.i - 5, 0) : token.i]):
        if before.lower_ in ("but", ",", ";", "only"):
            return False
        if before.lower_ in _DOUBTS:
            return True
    return False


def modifies_next(token: Token) -> bool:
    following = token.doc[token.i + 1 : token.i + 2]
    return bool(following) and (
        following[0].pos_ in ("NOUN", "PROPN") or (following.text == "-" and not token.whitespace_)
    )


def word_after(token: Token) -> str:
    return str(token.doc[token.i + 1 : token.i + 2].text.lower())
