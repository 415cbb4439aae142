"""What a researcher can state about their files."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """What is left empty stays as it is or, in a new catalog, is assumed."""

    scale: str = ""
    noun: str = ""
    noun_plural: str = ""
    verb: str = ""
    id_scheme: str = ""
    credit: str = ""
    attribution: str = ""
    synopsis_source: str = ""
    add_items: bool = False
    keep_last: bool = False
    most_rated: int | None = None
    implicit: bool = False
    skip_unrated: bool = False
    items_columns: dict[str, str] = field(default_factory=dict)  # headings, by Slant's names
    ratings_columns: dict[str, str] = field(default_factory=dict)
