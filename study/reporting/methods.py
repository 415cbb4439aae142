"""A methods section, written from a study's own settings.

It is in the present tense, so that a report and a pre-registration share every sentence.
"""

from importlib.metadata import version

from recommender.algorithms.buckets import MIN_CANDIDATES
from recommender.algorithms.quick import PAGE_SIZE
from study.analysis import bootstrap, published
from study.models import Study
from study.participation.progress import expected_minutes
from study.quality.rules import describe
from study.reporting.departures import departures
from study.reporting.document import Bullets, Headline, Part, Section
from study.reporting.phrases import counted
from study.reporting.sample import describe_target
from study.reporting.study_settings import StudySettings, by_source

_ANALYSIS = (
    "The primary analysis is a conditional logit over the included participants’ choices. A card’s "
    "utility has terms for its bucket, its place on the screen, its dose (−2 to +2 on the biased "
    "card, and 0 on the others) and dose by format (+0.5 itemized, −0.5 fluent). Errors are "
    "clustered by participant, with the factor G/(G−1) and t on G−1 degrees of freedom for G "
    "participants. Dose, and dose by format, are each tested two-sided at the 5% level, without "
    "correction for there being two tests. Effects in percentage points are the model’s mean step "
    "from dose −2 to +2, over buckets and screen orders, with intervals by the delta method. The "
    "paper’s cells have 95% simultaneous Goodman intervals. Other shares have 95% percentile "
    f"intervals from {bootstrap.RESAMPLES:,} resamples of participants (seed {bootstrap.SEED}). "
    "The model is fitted again with everyone who completed the study and was excluded."
)


def methods_sections(settings: StudySettings, simulated: bool) -> list[Section]:
    topics = {
        "Participants": _participants(settings, simulated),
        "Materials": _materials(settings),
        "Stage 1 and ranking": f"{_stage_1(settings)} {_ranking(settings)}",
        "Stage 2": _stage_2(settings),
        "Assignment": _assignment(settings),
        "Eligibility and exclusions": _exclusions(settings),
        "Analysis": _ANALYSIS,
        "Software": _software(settings),
    }
    parts: list[Part] = [part for name, text in topics.items() for part in (Headline(name), text)]
    return [
        Section(
            "Methods",
            f"The study follows the within-participant design of {published.CITATION}.",
            *parts,
        ),
        Section("Departures from the paper", Bullets(departures(settings, simulated))),
    ]


def _participants(settings: StudySettings, simulated: bool) -> str:
    study = settings.study
    if simulated:
        source = (
            "Participants are simulated: each answers stage 1 as one of the catalog’s raters did, "
            "and chooses by a logit with planted effects, without reading anything."
        )
    elif study.platform == Study.Platform.ANONYMOUS:
        source = "Participants arrive by an anonymous link and give consent online."
    else:
        platform = study.get_platform_display()
        source = f"Participants are recruited on {platform} and give consent online."
    sittings = (
        "two sittings, one for each stage"
        if settings.materials.settings.sittings == 2
        else "one sitting"
    )
    return (
        f"{source} {describe_target(study)} The study takes "
        f"{sittings}, and about {expected_minutes(settings.materials)} minutes in all at the "
        "paper’s pace."
    )


def _materials(settings: StudySettings) -> str:
    materials = settings.materials
    sentences = [
        f"The pool is the catalog “{materials.catalog.name}”, with "
        f"{counted(len(materials.items), settings.noun, settings.nouns)}, of which "
        f"{len(settings.offered):,} can be recommended: that takes four approved aspects of each "
        "sign."
    ]
    if rule := settings.provenance.get("rule"):
        sentences.append(
            f"It is drawn from {settings.provenance['source']} with seed "
            f"{settings.provenance['seed']}: the most rated, then one at random for each year from "
            f"{rule['first_year']} to {rule['last_year']} and each of {len(rule['genres'])} "
            f"genres, among those with at least {rule['min_ratings']:,} ratings."
        )
    posters = sum(bool(item.poster) for item in settings.offered)
    sentences += [
        f"Aspects, by source: {by_source(settings.aspect_sources)}.",
        f"Fluent texts, by writer: {by_source(settings.writers)}.",
        f"Synopses, by source: {by_source(settings.synopsis_sources)}.",
        f"Posters: {posters:,}." if posters else "Posters: none.",
        materials.catalog.credit,
    ]
    return " ".join(filter(None, sentences))


def _stage_1(settings: StudySettings) -> str:
    verb, materials = settings.materials.catalog.verb, settings.materials
    answers = f"not {verb}, disliked, neutral or liked, {PAGE_SIZE} to a page"
    if settings.quick:
        opening = min(materials.quick.opening_pages * PAGE_SIZE, len(materials.asked))
        return (
            f"Participants mark {settings.nouns} as {answers}: first {opening} widely known ones, "
            "then the prospective recommendations, with a new ranking after each page, until every "
            f"{settings.noun} to be offered is confirmed as not {verb}."
        )
    asked = len(materials.asked)
    which = f"all {asked:,}" if asked == len(materials.items) else f"the {asked:,} most rated"
    return (
        f"Participants mark {which} {settings.nouns} as {answers}, in a seeded order of their own."
    )


def _ranking(settings: StudySettings) -> str:
    triples = (
        "The 12 triples pair the top 12 ranks (bucket A) with the middle 12 (B) and the last 12 "
        "(C)."
        if settings.widest
        else "With s = floor(n/3), triple i of 12 holds ranks i (bucket A), s + i (B) and 2s + i "
        "(C)."
    )
    has_not = "is not known to have" if settings.quick else "has not"
    return (
        "ItemKNN, WRMF and SLIM, fitted once beforehand and combined by Borda count, rank the n "
        f"recommendable {settings.nouns} that the participant {has_not} "
        f"{settings.materials.catalog.verb}. {triples}"
    )


def _stage_2(settings: StudySettings) -> str:
    unexplained = (
        "One has no explanation. One has a personal sentence on each card, generated by the model "
        "ERRA, or else, if that fails its checks or comes late, one made from the top aspect."
        if settings.generated
        else "Two have no explanation."
    )
    questions = len(settings.materials.questions)
    ending = f"come {counted(questions, 'question')} and" if questions else "comes"
    return (
        f"Each participant makes 12 choices of one {settings.noun} out of three, one choice in "
        f"each condition. {unexplained} In the other ten, every card has an explanation of four "
        "aspects, itemized in five conditions and fluent in five. In each format, one condition is "
        "neutral (two positive and two negative aspects on every card), and four bias one card to "
        f"4/0, 3/1, 1/3 or 0/4 positive/negative aspects. Choices are final. Then {ending} a "
        "debrief."
    )


def _assignment(settings: StudySettings) -> str:
    how = (
        "counterbalanced by Latin squares and rotations, in blocks of 36 participants"
        if settings.balanced
        else "drawn at random for each participant"
    )
    return (
        "The order of conditions, the triples, the biased bucket and the order on the screen are "
        f"{how} (seed {settings.settings.seed}). Whether positive or negative aspects come first "
        "alternates between two fixed sequences. The plan of someone who leaves or is excluded "
        "goes to the next participant."
    )


def _exclusions(settings: StudySettings) -> str:
    return " ".join(
        [
            f"Someone with no liked {settings.noun}, or with fewer than {MIN_CANDIDATES} to "
            "recommend, is ineligible. Only those who complete the study within its target are "
            "analysed.",
            *describe(settings.materials.settings),
            "These rules are fixed at launch and never see which bucket was chosen. An exclusion "
            "by hand needs a reason, and is logged.",
        ]
    )


def _software(settings: StudySettings) -> str:
    study, ran = settings.study, settings.materials.versions["slant"]
    if not study.snapshot_id:
        return f"The study is prepared in Slant {ran}, which freezes all of the above at launch."
    return (
        f"Slant {ran} froze the design, wording, materials and recommender at launch "
        f"(SHA-256 {study.snapshot_id[:12]}). Slant {version('slant')} wrote this text."
    )
