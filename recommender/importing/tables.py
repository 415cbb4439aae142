"""A catalog in any domain, made or updated from the researcher's own files."""

from dataclasses import dataclass
from pathlib import Path

from recommender.algorithms.ensemble import MAX_ITEMS
from recommender.catalogs import require_valid_name
from recommender.errors import SlantError
from recommender.importing.changes import Changes
from recommender.importing.items import read_items
from recommender.importing.posters import read_posters
from recommender.importing.ratings import fit_model, read_ratings, with_added_items
from recommender.models import Catalog
from recommender.nouns import noun_for, plural_of, verb_for
from recommender.progress import Progress, silent
from recommender.sources.ids import CUSTOM, scheme_of
from recommender.sources.item_table import open_items
from recommender.sources.scales import parse_scale
from recommender.sources.tables import Table

_DETAILS = {
    "title": "title",
    "year": "year",
    "genres": "genres",
    "synopsis": "synopsis",
    "synopsis_source": "synopsis source",
    "poster": "poster",
}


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


def import_catalog(
    name: str,
    items: Path | None = None,
    ratings: Path | None = None,
    posters: Path | None = None,
    options: ImportOptions | None = None,
    progress: Progress = silent,
    *,
    follow_paths: bool = True,
    new: bool = False,
) -> str:
    """Uploads must not `follow_paths` in a poster column, which would read the server's files."""
    options = options or ImportOptions()
    require_valid_name(name)
    scale = parse_scale(options.scale) if options.scale else None
    changes = Changes(Catalog.objects.filter(name=name).first() or Catalog(name=name))
    if new and not changes.is_new:
        raise SlantError(f"There is a catalog named {name!r} already. Choose another name.")
    if changes.is_new and not items:
        raise SlantError(f"There is no catalog named {name!r} yet. Give --items to make it.")
    if options.most_rated and not ratings:
        raise SlantError("Keeping the most rated items takes their ratings. Give those too.")

    table = open_items(items, with_titles=changes.is_new) if items else None
    _describe(changes, options, table)
    adds = changes.is_new or options.add_items
    listed = read_items(changes, table, adds, options.synopsis_source) if table else {}
    if min(len(changes.items), options.most_rated or len(changes.items)) > MAX_ITEMS:
        raise SlantError(
            f"The catalog would hold {len(changes.items):,} items, and the limit is {MAX_ITEMS:,}. "
            "Keep only the most rated, such as 400 (--most-rated)."
        )
    training = None
    if ratings:
        training = read_ratings(
            changes, ratings, scale, options.keep_last, options.most_rated, progress
        )
    elif changes.added and changes.catalog.ratings_file:
        training = with_added_items(changes)
    read_posters(
        changes, posters, listed, items.parent if items and follow_paths else None, progress
    )
    if training:
        fit_model(changes, training, progress)
    if not changes.catalog.model_file:
        changes.notes.append("It has no ratings yet. Import some before you open a study on it.")
    if changes:
        changes.save()
    return "\n".join([_headline(changes), *changes.notes])


def _describe(changes: Changes, options: ImportOptions, table: Table | None) -> None:
    catalog = changes.catalog
    fields = ("noun", "noun_plural", "verb", "id_scheme", "credit", "attribution")
    given = {field: text for field in fields if (text := getattr(options, field).strip())}
    for field in fields[:4]:
        if len(given.get(field, "")) > 40:
            raise SlantError(f"The {field.replace('_', ' ')} is over 40 characters. Shorten it.")
    if changes.is_new and table:
        given.setdefault("id_scheme", scheme_of(table) or CUSTOM)
        given.setdefault("noun", noun_for(table.headings["item"], catalog.name, table.name))
    if "noun" in given and (changes.is_new or given["noun"] != catalog.noun):
        given.setdefault("noun_plural", plural_of(given["noun"]))
        given.setdefault("verb", verb_for(given["noun"]))
        changes.notes.append(
            f"Participants will read “{given['noun']}”, “{given['noun_plural']}” and “Have you "
            f"{given['verb']} it?”. Change that on the catalog's page, or with --noun, "
            "--noun-plural and --verb."
        )
    changes.set_catalog(**given)


def _headline(changes: Changes) -> str:
    catalog, updated = changes.catalog, changes.updated()
    if changes.is_new:
        items = changes.items.values()
        synopses, posters = sum(bool(i.synopsis) for i in items), sum(bool(i.poster) for i in items)
        return (
            f"Stored {len(items):,} {catalog.noun_plural} in the catalog {catalog.name}, "
            f"{synopses:,} with a synopsis and {posters:,} with a poster."
        )
    if not changes:
        return f"Nothing in the catalog {catalog.name} changed."
    parts = [f"{len(changes.added):,} added"] if changes.added else []
    parts += [
        f"{label} of {updated[field]:,}" for field, label in _DETAILS.items() if updated[field]
    ]
    return f"Updated the catalog {catalog.name}{': ' if parts else ''}{', '.join(parts)}."
