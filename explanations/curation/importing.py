"""Aspects from a table: an edited export, a filled task sheet, or anyone's three columns."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from explanations.curation.storing import fault_of, save_all, state, tidy
from explanations.fluent.links import guess_link
from explanations.models import Aspect
from explanations.sheets import ANSWER_COLUMNS
from recommender.errors import SlantError
from recommender.models import Catalog
from recommender.sources.ids import KnownIds, require_scheme, scheme_of
from recommender.sources.tables import Row, read_table
from recommender.sources.tables.records import excerpt

DEFAULT_SOURCE = "imported"
MAX_ROWS = 200_000
MAX_RANK = 9999
MAX_SOURCE = Aspect._meta.get_field("source").max_length or 0
FAULTS_SHOWN = 10

_OPTIONAL = [*ANSWER_COLUMNS[1:], "link", "rank", "status", "source", "exported_as"]
_ALIASES = {
    "item": ["item_id", "movieId", "movie", "film"],
    "sentiment": ["sign", "polarity"],
    "text": ["aspect", "phrase", "text_1"],
}
_SENTIMENTS = {
    **dict.fromkeys(["positive", "pos", "+", "liked"], "positive"),
    **dict.fromkeys(["negative", "neg", "-", "disliked"], "negative"),
}
_LINKS = {"is": "is", "has": "has", "contains": "has"}
_STATUSES = {s: s for s in Aspect.Status.values} | {"approve": "approved", "reject": "rejected"}
_OWN_VERB = re.compile(r"(?:it )?(is|has|contains) (.+)", re.IGNORECASE)


@dataclass
class _Entry:
    """One aspect in the file. `given` has the cells that were filled, but for the text."""

    row: Row
    text: str
    given: dict[str, Any]
    typed: str


def import_aspects(
    catalog: Catalog,
    path: str | os.PathLike[str],
    *,
    source: str = DEFAULT_SOURCE,
    name: str = "",
    skip_unknown: bool = False,
) -> str:
    """Apply the whole file or none of it. Empty cells and absent rows leave things as they are."""
    if not 0 < len(source) <= MAX_SOURCE:
        raise SlantError(f"Name the source in 1 to {MAX_SOURCE} characters.")
    entries, outside = _read(catalog, path, name or str(path), skip_unknown)
    counts: Counter[str] = Counter()
    with transaction.atomic():
        stored = defaultdict(list)
        for aspect in Aspect.objects.filter(item__catalog=catalog):
            stored[aspect.item_id].append(aspect)
        changed = []
        for item_id, listed in entries.items():
            before = {aspect.pk: state(aspect) for aspect in stored[item_id]}
            for aspect in _merge(item_id, stored[item_id], listed, source):
                if state(aspect) != before.get(aspect.pk):
                    changed.append(aspect)
                    counts["changed" if aspect.pk else "added"] += 1
        save_all(changed)
    notes = [f"Added {counts['added']} aspects and changed {counts['changed']}."]
    if waiting := sum(aspect.status == Aspect.Status.CANDIDATE for aspect in changed):
        notes.append(f"Of those, {waiting} are candidates, which nobody sees until approved.")
    if outside:
        notes.append(f"Skipped {outside:,} about items outside the catalog.")
    return " ".join(notes)


def _read(
    catalog: Catalog, path: str | os.PathLike[str], name: str, skip_unknown: bool
) -> tuple[dict[int, list[_Entry]], int]:
    """The entries by item, and how many were skipped."""
    items = dict(catalog.items.values_list("key", "pk"))
    known, entries, faults, outside = KnownIds(items), defaultdict(list), [], 0
    table = read_table(path, ["item", "sentiment", "text"], _OPTIONAL, _ALIASES, name)
    require_scheme(name, scheme_of(table), catalog.id_scheme)
    for count, row in enumerate(table, 1):
        if count > MAX_ROWS:
            raise SlantError(f"{name} has over {MAX_ROWS:,} rows. Import it in parts.")
        try:
            for entry in _entries(row):
                key = row["item"] if row["item"] in items else known.find(row.identifier("item"))
                if key:
                    entries[items[key]].append(entry)
                elif skip_unknown:
                    outside += 1
                else:
                    # Someone wrote it, perhaps for pay, so a mistyped id must not lose it unseen.
                    raise row.error(
                        f"{catalog} has no item {excerpt(row['item'])}. Correct it, or skip other "
                        "items (--skip-unknown)."
                    )
        except SlantError as fault:
            faults.append(str(fault))
            if len(faults) == FAULTS_SHOWN:
                faults.append("Later rows were not read.")
                break
    if faults:
        raise SlantError("\n".join([*faults, "Nothing was imported."]))
    if not entries:
        empty = SlantError(f"{name} has no aspects. Fill in its text column.")
        raise known.none_found(name) if outside else empty
    return entries, outside


def _entries(row: Row) -> Iterator[_Entry]:
    texts = [tidy(row[column]) for column in ANSWER_COLUMNS if row[column]]
    if not texts:
        if any(row[column] for column in _OPTIONAL):
            raise row.error("text is empty. To drop an aspect, set its status to rejected.")
        return  # a task that nobody did
    given: dict[str, Any] = {"sentiment": row.choice("sentiment", _SENTIMENTS)}
    for column, values in (("link", _LINKS), ("status", _STATUSES)):
        if row[column]:
            given[column] = row.choice(column, values)
    if row["rank"]:
        given["rank"] = row.integer("rank")
        if not 0 <= given["rank"] <= MAX_RANK:
            raise row.error(f"rank is {given['rank']}, but must be from 0 to {MAX_RANK}.")
    if row["source"]:
        given["source"] = row["source"]
        if len(row["source"]) > MAX_SOURCE or not row["source"].isprintable():
            raise row.error(f"source must be one line of at most {MAX_SOURCE} characters.")
    for typed in texts:
        text, own = typed, {}
        if "link" not in given:
            # People who complete a sentence write its verb and its full stop too.
            text = typed.removesuffix(".")
            if verb := _OWN_VERB.fullmatch(text):
                text, own = verb[2], {"link": _LINKS[verb[1].lower()]}
        if fault := fault_of(text):
            raise row.error(fault)
        yield _Entry(row, text, given | own, typed)


def _merge(item_id: int, stored: list[Aspect], entries: list[_Entry], source: str) -> list[Aspect]:
    """All of an item's aspects, with the file's entries applied."""
    known = {a.text.casefold(): a for a in stored} | {a.text: a for a in stored}
    listed = {text.casefold() for entry in entries for text in (entry.text, entry.typed)}
    unlisted = {a.text: a for a in stored if a.text.casefold() not in listed}
    last_rank = {aspect.sentiment: aspect.rank for aspect in stored}
    ranks_before = {aspect.pk: aspect.rank for aspect in stored}
    added = []
    first: dict[int, _Entry] = {}
    for entry in entries:
        spellings = (entry.typed, entry.text, entry.text.casefold())
        aspect = next((known[text] for text in spellings if text in known), None)
        aspect = aspect or unlisted.pop(entry.row["exported_as"], None)
        if aspect is None:
            sign = entry.given["sentiment"]
            last_rank[sign] = min(last_rank.get(sign, 0) + 1, MAX_RANK)
            aspect = Aspect(
                item_id=item_id,
                sentiment=sign,
                text=entry.text,
                link=guess_link(entry.text),
                link_guessed="link" not in entry.given,
                rank=last_rank[sign],
                source=source,
            )
            added.append(aspect)
        known[entry.text.casefold()] = aspect
        _check_agreement(first.setdefault(id(aspect), entry), entry)
        _apply(entry, aspect)
    aspects = stored + added
    rows = {key: entry.row.number for key, entry in first.items() if "rank" in entry.given}
    for sign in {aspect.sentiment for aspect in stored}:
        side = [aspect for aspect in aspects if aspect.sentiment == sign]
        if any(id(a) in rows and a.rank != ranks_before.get(a.pk) for a in side):
            _break_ties(side, rows)
    return aspects


def _check_agreement(first: _Entry, entry: _Entry) -> None:
    """Several workers may name one aspect, but not with different verdicts."""
    for column in ("sentiment", "status"):
        values = {each.given[column] for each in (first, entry) if column in each.given}
        if len(values) > 1:
            raise entry.row.error(
                f"“{entry.text}” is {entry.given[column]} here, but {first.given[column]} in row "
                f"{first.row.number}. Remove one of them."
            )


def _apply(entry: _Entry, aspect: Aspect) -> None:
    given = dict(entry.given)
    if aspect.sentiment != given["sentiment"] and "status" not in given:
        raise entry.row.error(
            f"“{entry.text}” is {given['sentiment']} here, but {aspect.sentiment} in the catalog. "
            "Remove it, or give its status too in order to change its sign."
        )
    if entry.row["exported_as"] not in ("", entry.typed):
        aspect.text = entry.text
    if "link" in given:
        approves = given.get("status") == Aspect.Status.APPROVED != aspect.status
        aspect.link_guessed &= given["link"] == aspect.link and not approves
    for name, value in given.items():
        setattr(aspect, name, value)


def _break_ties(side: list[Aspect], rows: dict[int, int]) -> None:
    """Of two with one rank, the later row leads: either it moved up or the other down."""
    if len({aspect.rank for aspect in side}) < len(side):
        side.sort(key=lambda aspect: (aspect.rank, -rows.get(id(aspect), 0)))
        for rank, aspect in enumerate(side, 1):
            aspect.rank = min(rank, MAX_RANK)
