"""What would break a study if it opened now."""

from explanations.fluent.mixes import MIXES
from recommender.algorithms.buckets import MIN_CANDIDATES
from study.materials import Materials


def blockers(materials: Materials) -> list[str]:
    name, nouns = materials.catalog["name"], materials.catalog["noun_plural"]
    found = []
    if not materials.catalog["model_file"]:
        found.append(f"The catalog {name} has no fitted model. Import ratings for it.")
    offered = materials.recommendable.intersection(materials.asked)
    if len(offered) < MIN_CANDIDATES:
        found.append(
            f"Only {len(offered)} of the {nouns} in stage 1 have four approved aspects of each "
            f"sign, and twelve choices take {MIN_CANDIDATES}. Approve more aspects, or ask about "
            f"more {nouns}."
        )
    if unwritten := sum(len(materials.items[key].texts) < len(MIXES) for key in offered):
        found.append(
            f"Fluent texts are missing or outdated for {unwritten} of the {nouns}. "
            f"Run generate_explanations {name}."
        )
    return found
