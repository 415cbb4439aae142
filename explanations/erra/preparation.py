"""From reviews to a dataset. Vocabulary, corpus and aspects come from the training split alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explanations.erra import aspects, support
from explanations.erra.dataset import ANONYMOUS, NEWCOMER, TEST, TRAINING, VALIDATION, Dataset
from explanations.erra.opinions import Opinions
from explanations.erra.retrieval import NO_REVIEW, Means, Retriever, unit
from explanations.erra.settings import SELECTED_ASPECTS, Preparation
from explanations.erra.vocabulary import Vocabulary
from explanations.language.embedding import embed
from recommender.errors import SlantError
from recommender.progress import Progress, silent
from recommender.seeding import draw

_CHUNK = 2048


class Example(NamedTuple):
    user: str
    item: str
    rating: float
    opinions: Opinions


def split_of(user: str, item: str, preparation: Preparation) -> int:
    """Drawn 8:1:1 from the ids alone, so no review moves another, or itself."""
    if draw(preparation.split_seed, "newcomer", user) < preparation.newcomers * 2**64:
        return NEWCOMER
    tenth = draw(preparation.split_seed, "split", user, item) % 10
    return {0: VALIDATION, 1: TEST}.get(tenth, TRAINING)


def prepare(
    examples: Sequence[Example],
    lexicon: Mapping[str, bool],
    reviews: int,
    scale: Sequence[float],
    preparation: Preparation,
    progress: Progress = silent,
) -> Dataset:
    split = np.array([split_of(row.user, row.item, preparation) for row in examples], np.int8)
    if not {TRAINING, VALIDATION, TEST} <= set(split.tolist()):
        raise SlantError(
            f"Only {len(examples):,} of {reviews:,} reviews have a sentence with an opinion about "
            "a feature, too few to train, validate and test. Give more reviews, in English."
        )
    rows = np.flatnonzero(split == TRAINING)
    training = [examples[row] for row in rows.tolist()]
    own = np.full(len(examples), NO_REVIEW)
    own[rows] = range(len(rows))
    users, user = _numbered([row.user for row in examples], rows)
    items, item = _numbered([row.item for row in examples], rows)
    vocabulary = Vocabulary.of(
        (row.opinions.sentences[0] for row in training), preparation.vocabulary
    )

    sentences = [sentence for row in training for sentence in row.opinions.sentences]
    review = np.repeat(range(len(rows)), [len(row.opinions.sentences) for row in training])
    vectors = _embed(sentences, "Encoding sentences", progress)
    review_vectors, first = _by_review(vectors, review)
    retriever = Retriever(sentences, vectors, review)
    by_user = Means(review_vectors, user[rows], len(users))
    by_item = Means(review_vectors, item[rows], len(items))
    progress("Retrieving", 0, 0)
    found = [
        retriever.passages(by_user, user, own),
        retriever.passages(by_item, item, own),
        retriever.passages(by_user, np.arange(len(users)), np.full(len(users), NO_REVIEW)),
        retriever.passages(by_item, np.arange(len(items)), np.full(len(items), NO_REVIEW)),
    ]
    texts = sorted({"", *(text for passages in found for text in passages)})
    place = {text: number for number, text in enumerate(texts)}
    for_user, for_item, user_passage, item_passage = (
        np.array([place[text] for text in passages], np.int32) for passages in found
    )
    passages = _embed(texts, "Encoding what was retrieved", progress)
    passages[0] = 0

    mentioned = [(a.feature, a.opinion) for row in training for a in row.opinions.aspects]
    mention_review = np.repeat(range(len(rows)), [len(row.opinions.aspects) for row in training])
    pairs = {pair: number for number, pair in enumerate(sorted(set(mentioned)))}
    mention = np.array([pairs[pair] for pair in mentioned])
    aspect_words = np.array([[vocabulary.number(w) for w in pair] for pair in pairs], np.int32)
    aspect_vectors = _embed([f"{o} {f}" for f, o in pairs], "Encoding aspects", progress)
    item_aspect = Means(
        _by_review(aspect_vectors[mention], mention_review)[0], item[rows], len(items)
    )
    mention_user = user[rows][mention_review]
    selected = np.zeros((len(examples), SELECTED_ASPECTS, 2), np.int32)
    for theirs, said in zip(*(_groups(n, len(users)) for n in (user, mention_user)), strict=True):
        query = item_aspect.without(item[theirs], own[theirs])
        similarity = query @ aspect_vectors[mention[said]].T
        similarity[own[theirs, None] == mention_review[said]] = -np.inf
        selected[theirs] = aspects.select(aspect_words[mention[said]], similarity)

    nearest = np.full(len(examples), -1, np.int32)
    for theirs, said in zip(*(_groups(n, len(items)) for n in (item, item[rows])), strict=True):
        held_out = theirs[own[theirs] == NO_REVIEW]
        if len(said) and len(held_out):
            query = by_user.without(user[held_out], own[held_out])
            nearest[held_out] = rows[said[(query @ vectors[first[said]].T).argmax(axis=1)]]

    every_item = np.arange(len(items)), np.full(len(items), NO_REVIEW)
    return Dataset(
        preparation=preparation,
        reviews=reviews,
        scale=[float(end) for end in scale],
        items=items,
        spellings=vocabulary.spellings,
        support=support.gather(((row.item, row.opinions) for row in training), lexicon, vocabulary),
        split=split,
        person=_numbered([row.user for row in examples], np.arange(len(examples)))[1],
        user=user,
        item=item,
        rating=np.array([row.rating for row in examples], np.float32),
        sentence=[row.opinions.sentences[0] for row in examples],
        feature=[row.opinions.aspects[0].feature for row in examples],
        aspects=selected,
        retrieved=np.stack([for_user, for_item], axis=1),
        nearest=nearest,
        passages=passages.astype(np.float16),
        user_passage=user_passage,
        item_passage=item_passage,
        item_aspect=item_aspect.without(*every_item).astype(np.float16),
        user_aspects=np.unique(np.stack([mention_user, mention], axis=1), axis=0),
        aspect_words=aspect_words,
        aspect_vectors=aspect_vectors.astype(np.float16),
    )


def _numbered(ids: Sequence[str], training: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The training rows' ids, after an empty one for the anonymous, and each row's number."""
    known = ["", *sorted({ids[row] for row in training})]
    numbers = {name: number for number, name in enumerate(known)}
    return known, np.array([numbers.get(name, ANONYMOUS) for name in ids], np.int32)


def _groups(owner: np.ndarray, owners: int) -> list[np.ndarray]:
    """The positions at which each owner stands."""
    return np.split(
        owner.argsort(kind="stable"), np.bincount(owner, minlength=owners).cumsum()[:-1]
    )


def _by_review(vectors: np.ndarray, review: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean direction of each review's run of vectors, and where that run starts."""
    first = np.flatnonzero(np.diff(review, prepend=-1))
    return unit(np.add.reduceat(vectors, first)), first


def _embed(texts: Sequence[str], activity: str, progress: Progress) -> np.ndarray:
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    parts = []
    for start in range(0, len(distinct), _CHUNK):
        progress(activity, start, len(distinct))
        parts.append(embed(distinct[start : start + _CHUNK]))
    place = {text: number for number, text in enumerate(distinct)}
    return np.concatenate(parts)[[place[text] for text in texts]]
