"""The tables of an export, in order."""

from collections.abc import Sequence
from dataclasses import replace

from study.export.answers import CARDS, RATING_PAGES, RATINGS, TRIALS
from study.export.people import EVENTS, PARTICIPANTS, QUESTIONNAIRE
from study.export.stimuli import ASPECTS, EXPLANATIONS, ITEMS
from study.export.table import Column, Table

TABLES = (
    *(PARTICIPANTS, RATINGS, RATING_PAGES, TRIALS, CARDS, QUESTIONNAIRE),
    *(ITEMS, ASPECTS, EXPLANATIONS, EVENTS),
)


def tables(with_identifiers: bool = False) -> list[Table]:
    chosen = [
        replace(table, columns=[c for c in table.columns if with_identifiers or not c.identifying])
        for table in TABLES
    ]
    return [*chosen, _codebook(chosen)]


def _codebook(described: Sequence[Table]) -> Table:
    rows = [
        (table.name, column.name, column.type, column.description, ", ".join(column.values))
        for table in described
        for column in table.columns
    ]
    return Table(
        "codebook",
        "One row for each column of the other tables: datapackage.json, for reading by eye.",
        ["table", "column"],
        [
            Column("table", "string", "The table's name."),
            Column("column", "string", "The column's name."),
            Column("type", "string", "Its Frictionless type."),
            Column("description", "string", "What it holds."),
            Column("values", "string", "All that it can hold, for a category."),
        ],
        lambda study, columns: rows,
    )
