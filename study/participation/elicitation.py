"""Which items stage 1 asks about."""

from recommender.seeding import shuffled
from study.materials import Materials
from study.models import Participant, RatingPage

PAGE_SIZE = 5


def first_pages(materials: Materials, seed: int) -> list[list[str]]:
    order = shuffled(materials.asked, seed, "stage 1")
    return [order[start : start + PAGE_SIZE] for start in range(0, len(order), PAGE_SIZE)]


def issue(participant: Participant, pages: list[list[str]], first: int) -> None:
    RatingPage.objects.bulk_create(
        RatingPage(participant=participant, number=number, items=items)
        for number, items in enumerate(pages, first)
    )


def answers_of(participant: Participant) -> dict[str, str]:
    pages = participant.rating_pages.order_by("number").values_list("answers", flat=True)
    return {key: answer for page in pages for key, answer in page.items()}
