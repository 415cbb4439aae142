"""The forms that start imports. Each `enqueue` keeps the uploads and queues the job."""

from dataclasses import fields
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from recommender.algorithms.ensemble import MAX_ITEMS
from recommender.errors import SlantError
from recommender.importing import jobs
from recommender.importing.tables import ImportOptions
from recommender.jobs import queue, uploads
from recommender.jobs.models import Job
from recommender.models import Catalog
from recommender.sources.movielens.download import NAMES
from recommender.sources.pool import PoolRule, parse_genres
from recommender.sources.scales import parse_scale

PAPER = PoolRule()


def _text(help_text: str, max_length: int = 40, **options: Any) -> forms.CharField:
    return forms.CharField(required=False, max_length=max_length, help_text=help_text, **options)


def _file(help_text: str, **options: Any) -> forms.FileField:
    return forms.FileField(help_text=help_text, **{"required": False, **options})


def scale_field() -> forms.CharField:
    help_text = "Of the ratings, as in 1-5. Leave it empty if they make it evident."
    return _text(help_text, validators=[_check_scale])


def _check_scale(text: str) -> None:
    try:
        parse_scale(text)
    except SlantError as error:
        raise forms.ValidationError(str(error)) from error


def _kept(upload: UploadedFile | None) -> str:
    return uploads.keep(upload) if upload else ""


class NewName(forms.Form):
    name = forms.SlugField(max_length=50, help_text="Letters, digits, hyphens and underscores.")

    def clean_name(self) -> str:
        if Catalog.objects.filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError("There is a catalog with this name already.")
        return self.cleaned_data["name"]


class TablesForm(forms.Form):
    items = _file("A table with item and any of title, year, genres and synopsis.")
    ratings = _file("A table with user, item and rating. They replace the catalog’s ratings.")
    scale = scale_field()
    keep_last = forms.BooleanField(
        required=False, help_text="Where a user rated an item twice, use the later row."
    )
    posters = _file("A zip of pictures, each named by its item’s id, as in 12.jpg.")
    synopsis_source = _text("Who wrote the synopses, if the table does not say.", 100)

    def clean(self) -> None:
        if not self.files and not self.errors:
            raise forms.ValidationError("Choose at least one file.")

    def enqueue(self, user: Any, catalog: Catalog | None) -> Job:
        given = self.cleaned_data
        name = catalog.name if catalog else given["name"]
        arguments = {
            "name": name,
            "new": catalog is None,
            "options": {f.name: given[f.name] for f in fields(ImportOptions) if f.name in given},
            **{field: _kept(given[field]) for field in ("items", "ratings", "posters")},
        }
        title = f"Import files into {name}"
        return queue.enqueue(
            jobs.from_tables, title, user=user, catalog=catalog, arguments=arguments
        )


class UpdateForm(TablesForm):
    add_items = forms.BooleanField(
        required=False, help_text="Add the items that the catalog lacks, instead of skipping them."
    )
    field_order = ["items", "add_items"]


class NewFromTablesForm(NewName, TablesForm):
    noun = _text("What one item is called: book, recipe, game.")
    noun_plural = _text("Leave it empty if it is regular.", label="Plural")
    verb = _text("As in “Have you read it?”: read, cooked, played.")
    items = _file(
        "A table with item and title, and any of year, genres and synopsis.", required=True
    )
    ratings = _file("A table with user, item and rating. You can add it later.")
    most_rated = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_ITEMS,
        help_text="Keep only this many items, the most rated. The paper’s pool has 400.",
    )
    field_order = ["name", "noun", "noun_plural", "verb", "items", "ratings", "scale", "most_rated"]


class MovieLensForm(NewName):
    edition = forms.ChoiceField(
        required=False,
        initial=NAMES[0],
        choices=[*((name, name) for name in NAMES), ("", "None: I upload a zip")],
        help_text="Slant downloads it from GroupLens, whose terms allow research use.",
    )
    archive = _file("Your own copy of any edition, used instead of a download.", label="Zip")
    size = forms.IntegerField(
        label="Pool size", initial=PAPER.size, min_value=1, max_value=MAX_ITEMS
    )
    first_year = forms.IntegerField(initial=PAPER.first_year, min_value=1800, max_value=2200)
    last_year = forms.IntegerField(initial=PAPER.last_year, min_value=1800, max_value=2200)
    genres = forms.CharField(
        initial=", ".join(PAPER.genres),
        max_length=500,
        widget=forms.Textarea({"rows": 2}),
        help_text="After the most rated films, one is drawn for each year and genre.",
    )
    min_ratings = forms.IntegerField(
        label="Minimum ratings", initial=PAPER.min_ratings, min_value=0
    )
    review_counts = _file("Optional: a table with movieId and n_reviews.")
    min_reviews = forms.IntegerField(
        label="Minimum reviews",
        initial=PAPER.min_reviews,
        min_value=0,
        help_text="Applies only with review counts.",
    )
    seed = forms.IntegerField(
        initial=0, min_value=0, max_value=2**53, help_text="The same seed draws the same pool."
    )

    def clean_genres(self) -> tuple[str, ...]:
        return parse_genres(self.cleaned_data["genres"])

    def clean(self) -> None:
        if self.errors:
            return
        if not (self.cleaned_data["edition"] or self.cleaned_data["archive"]):
            raise forms.ValidationError("Choose an edition, or upload a zip.")
        try:
            PoolRule(**self._rule())
        except SlantError as error:
            raise forms.ValidationError(str(error)) from error

    def enqueue(self, user: Any, catalog: Catalog | None) -> Job:
        given = self.cleaned_data
        arguments = {
            "rule": self._rule(),
            **{field: given[field] for field in ("name", "edition", "seed")},
            **{field: _kept(given[field]) for field in ("archive", "review_counts")},
        }
        title = f"Import MovieLens as {given['name']}"
        return queue.enqueue(jobs.from_movielens, title, user=user, arguments=arguments)

    def _rule(self) -> dict[str, Any]:
        return {field.name: self.cleaned_data[field.name] for field in fields(PoolRule)}


class TmdbForm(forms.Form):
    links = _file("MovieLens’ links.csv. Not needed if the catalog was imported with it.")
    replace = forms.BooleanField(
        required=False, help_text="Also replace synopses and posters that came from elsewhere."
    )
    language = forms.RegexField(
        r"^[a-z]{2}(-[A-Z]{2})?$", initial="en-US", help_text="Of the synopses, as in de-DE."
    )

    def enqueue(self, user: Any, catalog: Catalog | None) -> Job:
        assert catalog
        given = self.cleaned_data
        arguments = {**given, "name": catalog.name, "links": _kept(given["links"])}
        title = f"Fetch synopses and posters for {catalog.name}"
        return queue.enqueue(jobs.from_tmdb, title, user=user, catalog=catalog, arguments=arguments)


class RefitForm(forms.Form):
    def enqueue(self, user: Any, catalog: Catalog | None) -> Job:
        assert catalog
        title, arguments = f"Fit the ensemble of {catalog.name}", {"name": catalog.name}
        return queue.enqueue(jobs.fit_again, title, user=user, catalog=catalog, arguments=arguments)
