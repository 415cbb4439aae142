"""The texts that a researcher words: their defaults, and how they reach a page."""

from typing import Any

import nh3
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from recommender.models import Catalog
from study.design.presets import paper
from study.design.schema import Design
from study.models import Question

# No images: a participant page loads nothing from another origin.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
_NUMBERS = ["none", "one", "two", "three", "four", "five", "six"]
_NUMBERS += ["seven", "eight", "nine", "ten", "eleven", "twelve"]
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


def default_wording(name: str, catalog: Catalog, design: Design | None = None) -> str:
    """Every number in it is the design's, which is the paper's unless given."""
    facts = _facts(design or paper())
    return render_to_string(f"wording/{name}.md", {"catalog": catalog, **facts}).strip()


def _facts(design: Design) -> dict[str, Any]:
    cards = [treatment for condition in design.numbered for treatment in condition.treatments]
    explained = sum(card.explainer != "none" for card in cards)
    slants = {c.number: sum(card.dose != 0 for card in c.treatments) for c in design.numbered}
    by_arm = {sum(slants[c.number] > 0 for c in design.conditions_of(a.name)) for a in design.arms}
    slanted = "some" if len(by_arm) > 1 else "all" if design.trials in by_arm else _word(*by_arm)
    share = "all" if explained == len(cards) else "most" if 2 * explained > len(cards) else "some"
    return {
        "design": design,
        "trials": _word(design.trials),
        "cards": _word(design.cards),
        "arms": _word(len(design.arms)),
        "explained": explained and share,
        "slanted": any(by_arm) and slanted,
        "mostly_balanced": 2 * sum(slants.values()) < explained,
        "one_at_a_time": max(slants.values()) == 1,
    }


def _word(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def default_questions(catalog: Catalog, design: Design | None = None) -> list[Question]:
    activity = _ACTIVITIES.get(catalog.verb, "on")
    given = "choices" if (design or paper()).has_choice else "answers"
    questions = [
        ("age", "How old are you?", ["18–24", "25–34", "35–44", "45–54", "55–64", "65 or over"]),
        ("gender", "What is your gender?", ["Woman", "Man", "Non-binary or another gender"]),
        (
            "hours",
            f"How many hours a week do you spend {activity} {catalog.noun_plural}?",
            ["Under 2 hours", "2 to 5 hours", "6 to 10 hours", "11 to 16 hours", "Over 16 hours"],
        ),
        ("guided", f"What guided your {given}?", []),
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
