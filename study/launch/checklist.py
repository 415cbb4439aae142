"""What would break a study if it opened now, and what its researcher should know."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from django.conf import settings
from django.utils.translation import check_for_language

from explanations.erra.extra import require_extra
from explanations.fluent.mixes import MIXES
from recommender.algorithms.buckets import MIN_CANDIDATES
from recommender.catalogs import load_ratings
from recommender.errors import SlantError
from study.design.plans import BLOCK
from study.materials import Materials
from study.models import Study

MAX_INELIGIBLE = 0.10
_PLACEHOLDER = re.compile(
    r"example\.(com|org|edu|net)|\b(todo|tbd|tbc|xxx+|your name)\b|\[.*\]", re.I
)


def blockers(materials: Materials) -> list[str]:
    name, nouns = materials.catalog["name"], materials.catalog["noun_plural"]
    found = []
    if not materials.catalog["model_file"]:
        found.append(f"The catalog {name} has no fitted model. Import ratings for it.")
    erra = materials.content["erra"]
    if materials.design["generated"] and not erra:
        found.append(f"Generated sentences need an ERRA model. Run attach_erra {name} DIR.")
    offered = materials.recommendable.intersection(materials.asked)
    if len(offered) < MIN_CANDIDATES:
        found.append(
            f"Only {len(offered)} of the {nouns} in stage 1 have four approved aspects of each "
            f"sign{' and are covered by ERRA' if erra else ''}, and twelve choices take "
            f"{MIN_CANDIDATES}. Approve more aspects, or ask about more {nouns}."
        )
    if unwritten := sum(len(materials.items[key].texts) < len(MIXES) for key in offered):
        found.append(
            f"Fluent texts are missing or outdated for {unwritten} of the {nouns}. "
            f"Run generate_explanations {name}."
        )
    wording = materials.content["wording"]
    if empty := [name for name, text in wording.items() if not text.strip()]:
        found.append(f"This wording is empty: {', '.join(empty)}. Write it on the study's page.")
    if not check_for_language(language := materials.design["language"]):
        found.append(f"{language!r} is not a language code that Slant knows, such as de or pt-br.")
    return found


def warnings(study: Study, materials: Materials) -> list[str]:
    return [*_about_materials(materials), *_about_fielding(study)]


def _about_materials(materials: Materials) -> Iterator[str]:
    nouns = materials.catalog["noun_plural"]
    offered = [materials.items[key] for key in materials.asked if key in materials.recommendable]
    if erra := materials.content["erra"]:
        yield (
            f"ERRA does not cover {erra['uncovered']} of the {nouns} that have aspects, so those "
            f"are recommended in no condition. {len(offered)} remain."
        )
        try:
            require_extra()
        except SlantError as missing_extra:
            yield f"Unless the worker has it, every card will show its fallback. {missing_extra}"
    if materials.model_written:
        yield "Aspects are model-written. The debrief and the report will say so."
    if missing := sum(not item.poster for item in offered):
        confound = "" if missing == len(offered) else ", which may look worse than the others"
        yield f"{missing} of {len(offered)} {nouns} have no poster and get a plain cover{confound}."
    if missing := sum(not item.synopsis for item in offered):
        yield f"{missing} of {len(offered)} {nouns} have no synopsis."
    share = ineligible_share(materials)
    if share is None:
        yield "The catalog has no training ratings, so the share of ineligible people is unknown."
    elif share > MAX_INELIGIBLE:
        yield (
            f"{share:.0%} of the catalog's raters would be ineligible after stage 1, and such "
            f"people are paid in full. Ask about more {nouns}, or budget for them."
        )


def _about_fielding(study: Study) -> Iterator[str]:
    if not study.contact.strip() or _PLACEHOLDER.search(study.contact):
        yield "The contact details are missing or look like a placeholder."
    if study.assignment == Study.Assignment.BALANCED and study.target % BLOCK:
        yield f"{study.target} is no multiple of {BLOCK}, so the finest cells will be uneven."
    if study.rehearsal:
        return
    if not settings.PUBLIC_URL:
        yield "SLANT_PUBLIC_URL is not set, so the link works on this computer only."
    if study.attention_checks < 2 and study.platform == Study.Platform.PROLIFIC:
        yield "Rejecting for inattention on Prolific takes two attention checks; there are fewer."
    if study.platform == Study.Platform.SONA and not study.completed_url:
        yield "Completion has no return address, so SONA will not grant credit by itself."


def ineligible_share(materials: Materials) -> float | None:
    """Among the training raters. People have seen more than they rate, so it is a guide only."""
    if not materials.catalog["ratings_file"]:
        return None
    ratings = load_ratings(materials.catalog["ratings_file"])
    offered = materials.recommendable.intersection(materials.asked)

    def per_rater(keys: Collection[str], counted: Any = True) -> np.ndarray:
        among = np.isin(ratings.items, list(keys))[ratings.item]
        return np.bincount(ratings.user[among & counted], minlength=ratings.users)

    likes, seen = per_rater(materials.asked, ratings.liked()), per_rater(offered)
    return float(np.mean((likes == 0) | (len(offered) - seen < MIN_CANDIDATES)))
