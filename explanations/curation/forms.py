"""One item's aspects as a form, saved whole."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.db import transaction
from django.http import QueryDict

from explanations.curation.storing import MAX_CHARACTERS, reword_all, save_all, state
from explanations.models import Aspect
from recommender.models import Item

# Of each sign. More would pass Django's limit on the fields of a request.
MAX_ROWS = 60

_DECISIONS = [
    (Aspect.Status.APPROVED, "Approved"),
    (Aspect.Status.CANDIDATE, "Undecided"),
    (Aspect.Status.REJECTED, "Rejected"),
]
_POSTED_ROW = re.compile(r"((?:aspect|new)-\d+)-text")


class AspectRow(forms.Form):
    """An aspect, or a blank line for a new one.

    Its fields are named for the aspect and not for its place, since a browser that goes back
    fills them in by name.
    """

    aspect: Aspect | None = None

    sentiment = forms.ChoiceField(choices=Aspect.Sentiment.choices, widget=forms.HiddenInput)
    rank = forms.IntegerField(
        min_value=0, widget=forms.NumberInput({"aria-label": "Rank", "data-field": "rank"})
    )
    status = forms.ChoiceField(
        choices=_DECISIONS, widget=forms.Select({"aria-label": "Decision", "data-field": "status"})
    )
    link = forms.ChoiceField(
        choices=Aspect.Link.choices,
        widget=forms.Select({"aria-label": "Verb", "data-field": "link"}),
    )
    text = forms.CharField(
        required=False,
        max_length=MAX_CHARACTERS,
        widget=forms.TextInput(
            {"aria-label": "Aspect", "data-field": "text", "placeholder": "Add an aspect"}
        ),
    )

    def clean_text(self) -> str:
        if self.aspect and not self.cleaned_data["text"]:
            raise forms.ValidationError("Reject an aspect instead of emptying it.")
        return str(self.cleaned_data["text"])


class Curation:
    """The rows of one item. A save is refused once if its aspects changed since they were shown."""

    def __init__(self, item: Item, data: QueryDict | None = None) -> None:
        self.item = item
        self.aspects = {f"aspect-{aspect.pk}": aspect for aspect in item.aspects.all()}
        self.version = _version(self.aspects.values())
        self.is_bound = data is not None
        self.overtaken = data is not None and data.get("version") != self.version
        if data is None:
            self.rows = self._shown()
        else:
            posted = filter(None, map(_POSTED_ROW.fullmatch, data))
            self.rows = [AspectRow(data, prefix=name[1]) for name in posted]
        for row in self.rows:
            row.aspect = self.aspects.get(str(row.prefix))

    @property
    def sides(self) -> list[tuple[str, list[AspectRow]]]:
        def rank(row: AspectRow) -> int:
            return getattr(row, "cleaned_data", {}).get("rank", 0)

        rows = sorted(self.rows, key=rank)
        return [
            (sign, [row for row in rows if row["sentiment"].value() == sign])
            for sign in Aspect.Sentiment.values
        ]

    def save(self) -> bool:
        """Whether it was saved. If not, the rows hold their errors."""
        if any([row.errors for row in self.rows]):  # noqa: C419 - every row is to show its own
            return False
        before = {aspect.pk: state(aspect) for aspect in self.aspects.values()}
        filled = [
            (row, self._decided(row, rank))
            for _, rows in self.sides
            for rank, row in enumerate((row for row in rows if row.cleaned_data["text"]), 1)
        ]
        typed = [(aspect, row.cleaned_data["text"]) for row, aspect in filled]
        faults = reword_all(typed, list(self.aspects.values()))
        for place, fault in faults.items():
            filled[place][0].add_error("text", fault)
        with transaction.atomic():
            self.overtaken |= _version(self.item.aspects.select_for_update()) != self.version
            if faults or self.overtaken:
                return False
            save_all(aspect for _, aspect in filled if state(aspect) != before.get(aspect.pk))
        return True

    def _decided(self, row: AspectRow, rank: int) -> Aspect:
        aspect, cells = row.aspect or Aspect(item=self.item), row.cleaned_data
        if cells["status"] == Aspect.Status.APPROVED or cells["link"] != aspect.link:
            aspect.link_guessed = False
        for name in ("sentiment", "status", "link"):
            setattr(aspect, name, cells[name])
        aspect.rank = rank
        return aspect

    def _shown(self) -> list[AspectRow]:
        rows = []
        blank: dict[str, Any] = {"status": Aspect.Status.APPROVED, "link": Aspect.Link.HAS}
        for number, sign in enumerate(Aspect.Sentiment.values):
            side = [
                (prefix, {"status": a.status, "link": a.link, "text": a.text})
                for prefix, a in self.aspects.items()
                if a.sentiment == sign
            ][:MAX_ROWS]
            rows += [
                AspectRow(prefix=prefix, initial={**cells, "sentiment": sign, "rank": rank})
                for rank, (prefix, cells) in enumerate([*side, (f"new-{number}", blank)], 1)
            ]
        return rows


def _version(aspects: Iterable[Aspect]) -> str:
    return hashlib.sha256(repr([[a.pk, *state(a)] for a in aspects]).encode()).hexdigest()
