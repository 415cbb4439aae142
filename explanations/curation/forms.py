"""One item's aspects as a form, saved whole."""

import hashlib
from typing import Any
from uuid import uuid4

from django import forms
from django.db import transaction
from django.http import QueryDict

from explanations.curation.storing import MAX_CHARACTERS, fault_of, save_all, state, tidy
from explanations.models import Aspect
from recommender.models import Item

# Of each sign. More would pass Django's limit on the fields of a request.
MAX_ROWS = 60

_DECISIONS = [
    (Aspect.Status.APPROVED, "Approved"),
    (Aspect.Status.CANDIDATE, "Undecided"),
    (Aspect.Status.REJECTED, "Rejected"),
]


class AspectRow(forms.Form):
    """An aspect, or a blank line for a new one."""

    aspect: Aspect | None = None

    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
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
        text = tidy(self.cleaned_data["text"])
        if not text and self.cleaned_data.get("id"):
            raise forms.ValidationError("Reject an aspect instead of emptying it.")
        if text and (fault := fault_of(text)):
            raise forms.ValidationError(fault)
        return text


_Rows = forms.formset_factory(AspectRow, extra=0)


class Curation:
    """The rows of one item. A save is refused once if its aspects changed since they were shown."""

    def __init__(self, item: Item, data: QueryDict | None = None) -> None:
        self.item = item
        self.aspects = {aspect.pk: aspect for aspect in item.aspects.all()}
        shown = [[pk, *state(aspect)] for pk, aspect in self.aspects.items()]
        self.version = hashlib.sha256(repr(shown).encode()).hexdigest()
        self.overtaken = data is not None and data.get("version") != self.version
        self.rows = _Rows(initial=self._initial()) if data is None else _Rows(data)
        by_id = {str(pk): aspect for pk, aspect in self.aspects.items()}
        for row in self.rows:
            row.aspect = by_id.get(str(row["id"].value()))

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
        if not self.rows.is_valid() or self._has_twins() or self.overtaken:
            return False
        changed = []
        for _, rows in self.sides:
            filled = [row for row in rows if row.cleaned_data.get("text")]
            for rank, row in enumerate(filled, 1):
                aspect = row.aspect or Aspect(item=self.item)
                before = state(aspect)
                self._fill(aspect, row.cleaned_data, rank)
                if state(aspect) != before:
                    changed.append(aspect)
        with transaction.atomic():
            # Out of each other's way first, since two aspects may have traded texts.
            for aspect in changed:
                self.item.aspects.filter(pk=aspect.pk).update(text=uuid4().hex)
            save_all(changed)
        return True

    def _fill(self, aspect: Aspect, cells: dict[str, Any], rank: int) -> None:
        if cells["status"] == Aspect.Status.APPROVED or cells["link"] != aspect.link:
            aspect.link_guessed = False
        for name in ("sentiment", "status", "link", "text"):
            setattr(aspect, name, cells[name])
        aspect.rank = rank

    def _has_twins(self) -> bool:
        posted = {row.aspect.pk for row in self.rows if row.aspect}
        taken = {a.text.casefold() for pk, a in self.aspects.items() if pk not in posted}
        found = False
        for row in self.rows:
            if text := row.cleaned_data.get("text", "").casefold():
                if text in taken:
                    row.add_error("text", "Another aspect has this text. Change one of the two.")
                    found = True
                taken.add(text)
        return found

    def _initial(self) -> list[dict[str, Any]]:
        rows = []
        for sign in Aspect.Sentiment.values:
            side = [aspect for aspect in self.aspects.values() if aspect.sentiment == sign][
                :MAX_ROWS
            ]
            known = [{"id": a.pk, "status": a.status, "link": a.link, "text": a.text} for a in side]
            blank: dict[str, Any] = {"status": Aspect.Status.APPROVED, "link": Aspect.Link.HAS}
            rows += [
                {**row, "sentiment": sign, "rank": rank}
                for rank, row in enumerate([*known, blank], 1)
            ]
        return rows
