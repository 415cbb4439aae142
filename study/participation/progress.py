"""How long the study takes, and how far along someone is, at the paper's pace."""

from math import ceil

from recommender.algorithms.quick import PAGE_SIZE, QuickSettings
from study.design.schema import Design
from study.materials import Materials, materials_for
from study.models import Participant, Study
from study.participation.elicitation import quick_settings

RATING_PAGE_SECONDS = 41
CHOICE_SECONDS = 43
OTHER_PAGES_SECONDS = 180
PAGES_IN_HAND = 3
"""However long a quick stage 1 runs, the bar allows for this many more pages."""

Stage = Participant.Stage


def expected_pages(materials: Materials) -> int:
    return _pages(len(materials.asked), quick_settings(materials))


def expected_minutes(materials: Materials) -> int:
    return _minutes(expected_pages(materials), materials.design)


def minutes_for(study: Study) -> int:
    """The same for a study that may not be saved yet, without freezing its materials."""
    if study.snapshot_id:
        return expected_minutes(materials_for(study))
    asked = study.catalog.items.all()[: study.items_to_rate].count()
    quick = QuickSettings() if study.elicitation == Study.Elicitation.QUICK else None
    return _minutes(_pages(asked, quick), study.read_design())


def _pages(asked: int, quick: QuickSettings | None) -> int:
    every = ceil(asked / PAGE_SIZE)
    return min(every, quick.usual_pages) if quick else every


def _minutes(pages: int, design: Design) -> int:
    seconds = pages * RATING_PAGE_SECONDS + design.pages * CHOICE_SECONDS + OTHER_PAGES_SECONDS
    return round(seconds / 60)


def sitting_minutes(materials: Materials) -> list[int]:
    """The second of two sittings has the trials, and half of the other pages."""
    whole = expected_minutes(materials)
    if materials.settings.sittings == 1:
        return [whole]
    second = round((materials.design.pages * CHOICE_SECONDS + OTHER_PAGES_SECONDS / 2) / 60)
    return [max(whole - second, 1), second]


def rating_length(participant: Participant) -> dict[str, int | None]:
    """What a page says of stage 1's length: `pages` if it is known, or else `usual_pages`."""
    materials = materials_for(participant.study)
    if quick_settings(materials):
        return {"pages": None, "usual_pages": expected_pages(materials)}
    return {"pages": participant.rating_pages_issued}


def percent_done(participant: Participant) -> int:
    materials = materials_for(participant.study)
    rating, earlier = expected_pages(materials), participant.page - 1
    # The bar slows down instead of going back, and never shows stage 1 as over before it is.
    length = max(rating, earlier + PAGES_IN_HAND) if quick_settings(materials) else rating
    done: dict[str, float] = {
        Stage.RATING: earlier * rating / length,
        Stage.WAITING: rating,
        Stage.WELCOME: rating,
        Stage.PREPARING: rating,
        Stage.CHOICE: rating + earlier,
        Stage.QUESTIONNAIRE: rating + materials.design.pages,
    }
    return int(100 * done.get(participant.stage, 0) / (rating + materials.design.pages + 1))
