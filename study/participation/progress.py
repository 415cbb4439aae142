"""How long the study takes, and how far along someone is, at the paper's pace."""

from math import ceil

from study.design.conditions import CONDITIONS
from study.materials import Materials
from study.models import Participant
from study.participation.elicitation import PAGE_SIZE

RATING_PAGE_SECONDS = 41
CHOICE_SECONDS = 43
OTHER_PAGES_SECONDS = 180

Stage = Participant.Stage


def expected_minutes(materials: Materials) -> int:
    pages = ceil(len(materials.asked) / PAGE_SIZE)
    seconds = pages * RATING_PAGE_SECONDS + len(CONDITIONS) * CHOICE_SECONDS + OTHER_PAGES_SECONDS
    return round(seconds / 60)


def percent_done(participant: Participant) -> int:
    rating = participant.rating_pages_issued
    done: dict[str, int] = {
        Stage.RATING: participant.page - 1,
        Stage.CHOICE: rating + participant.page - 1,
        Stage.QUESTIONNAIRE: rating + len(CONDITIONS),
    }
    return 100 * done.get(participant.stage, 0) // (rating + len(CONDITIONS) + 1)
