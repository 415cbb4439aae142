"""Finding and creating studies."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from recommender.errors import SlantError
from study.models import Question, Study
from study.wording import default_questions, default_wording


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    slugs = ", ".join(Study.objects.values_list("slug", flat=True))
    remedy = f"Choose one of: {slugs}." if slugs else "Make one with create_study."
    raise SlantError(f"There is no study named {slug!r}. {remedy}")


@transaction.atomic
def create_study(study: Study, questions: list[Question] | None = None) -> Study:
    """Save a new draft, with default wording and questions in its catalog's words."""
    try:
        study.full_clean()
    except ValidationError as error:
        problems = (f"{name}: {' '.join(why)}" for name, why in error.message_dict.items())
        raise SlantError(f"Cannot create {study.slug!r}. {' '.join(problems)}") from error
    study.title = study.title or _("Choosing %(nouns)s") % {"nouns": study.catalog.noun_plural}
    design = study.read_design()
    for name in Study.WORDING:
        setattr(study, name, getattr(study, name) or default_wording(name, study.catalog, design))
    study.save()
    if questions is None:
        questions = default_questions(study.catalog, design)
    for question in questions:
        question.pk, question.study = None, study
    Question.objects.bulk_create(questions)
    return study


def follow_design(edited: Study, stored: Study) -> list[str]:
    """Renew a draft's wording where it is still the default of its former design or catalog.

    Returns the fields that it changed on `edited`, which it does not save.
    """
    renewed = []
    for name in Study.WORDING:
        former = default_wording(name, stored.catalog, stored.read_design())
        text = default_wording(name, edited.catalog, edited.read_design())
        if text != former and getattr(edited, name).split() == former.split():
            setattr(edited, name, text)
            renewed.append(name)
    return renewed
