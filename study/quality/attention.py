"""Instructed-response attention checks in stage 1."""

from recommender.seeding import draw
from study.models import Participant, RatingPage

FIELD = "check"
# Never "not seen", which is what an inattentive person is most likely to give.
INSTRUCTED = ("disliked", "neutral", "liked")


def place_checks(person: Participant, count: int) -> None:
    """Put one check in each of `count` equal stretches of the issued pages, but for the last."""
    pages = person.rating_pages_issued - 1
    for check in range(min(count, pages)):
        start, stop = (index * pages // min(count, pages) for index in (check, check + 1))
        number = 1 + start + draw(person.seed, "check page", check) % (stop - start)
        expected = INSTRUCTED[draw(person.seed, "check answer", check) % len(INSTRUCTED)]
        RatingPage.objects.filter(participant=person, number=number).update(check_expected=expected)
