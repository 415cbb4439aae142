"""The texts that a researcher words: their defaults, and how they reach a page."""

import nh3
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from recommender.models import Catalog
from study.models import Question

# No images: a participant page loads nothing from another origin.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
_ACTIVITIES = {
    "seen": "watching",
    "watched": "watching",
    "read": "reading",
    "played": "playing",
    "heard": "listening to",
    "cooked": "cooking from",
}


def as_html(markdown: str) -> SafeString:
    return mark_safe(nh3.clean(_MARKDOWN.render(markdown)))


def default_wording(name: str, catalog: Catalog) -> str:
    return render_to_string(f"wording/{name}.md", {"catalog": catalog}).strip()


def default_questions(catalog: Catalog) -> list[Question]:
    activity = _ACTIVITIES.get(catalog.verb, "on")
    questions = [
        ("age", "How old are you?", ["18–24", "25–34", "35–44", "45–54", "55–64", "65 or over"]),
        ("gender", "What is your gender?", ["Woman", "Man", "Non-binary or another gender"]),
        (
            "hours",
            f"How many hours a week do you spend {activity} {catalog.noun_plural}?",
            ["Under 2 hours", "2 to 5 hours", "6 to 10 hours", "11 to 16 hours", "Over 16 hours"],
        ),
        ("guided", "What guided your choices?", []),
    ]
    return [
        Question(
            position=position,
            key=key,
            text=text,
            kind=Question.Kind.CHOICE if options else Question.Kind.TEXT,
            options="\n".join([*options, "Prefer not to say"]) if options else "",
        )
        for position, (key, text, options) in enumerate(questions, 1)
    ]
