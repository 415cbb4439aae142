"""A draft of a pre-registration, from the same sentences as the report's methods."""

from study.analysis.limits import RANGES
from study.models import Study
from study.reading import participants_of
from study.reporting.document import Bullets, Document, Notice, Section
from study.reporting.methods import methods_sections
from study.reporting.phrases import counted
from study.reporting.planning import Proposal, power_analysis
from study.reporting.power import method, power_sentences
from study.reporting.study_settings import StudySettings

_HYPOTHESES = (
    "H1, bias: a card’s chance of being chosen changes with the number of positive aspects in its "
    "explanation (the term dose). The paper’s tables suggest that it rises.",
    "H2, format: that effect differs between itemized and fluent explanations (the term dose by "
    "format). The paper’s tables suggest that it is larger when itemized.",
)
_DESCRIPTIVE = (
    "The biased card’s share of choices, by dose and by format.",
    "The net share of choices that bias moves away from bucket A.",
    "Checks on the order A > B > C, the place on the screen and the order of aspects.",
    "The paper’s Figures 4 and 5 and Tables 3 and 4.",
    "Demographics, time per page and attrition.",
)


def preregistration(study: Study) -> Document:
    settings = StudySettings(study)
    opening = [
        Notice(
            "This draft is written from the study’s settings. Check it, and add the authors, "
            "ethics approval, payment and any screening on the platform before you register it."
        )
    ]
    if study.rehearsal:
        opening.append(Notice("This is a rehearsal. Register the real study instead."))
    sections = [
        Section("Existing data", _existing_data(study)),
        Section("Hypotheses", Bullets(_HYPOTHESES)),
        Section(
            "Outcome and inference",
            "The outcome is which of three cards is chosen. A hypothesis is supported if its "
            "term’s two-sided p is below 0.05. Each effect is reported with its 95% interval, as "
            "an odds ratio and in percentage points. An interval that includes zero is not read as "
            "the absence of an effect. Unfinished participants’ choices are not analysed or "
            "imputed.",
        ),
        Section(
            "Sample size and stopping",
            f"Collection stops at {counted(study.target, 'included participant')}. Outcomes stay "
            "hidden until collection ends; any earlier look is logged and reported, as is any "
            "exclusion after it.",
            *_power(settings),
        ),
        Section("Descriptive analyses", Bullets(_DESCRIPTIVE)),
        *methods_sections(settings, simulated=False),
    ]
    return Document(f"Pre-registration draft: {study.title or study.slug}", sections, opening)


def _existing_data(study: Study) -> str:
    if began := participants_of(study).filter(consented_at__isnull=False).count():
        return (
            f"Data collection has begun: {counted(began, 'person has', 'people have')} consented. "
            "This is therefore not a registration before the data."
        )
    return "No data have been collected for this study."


def _power(settings: StudySettings) -> list[str]:
    fewest, most = RANGES["participants"]
    if not fewest <= settings.study.target <= most:
        return []
    result = power_analysis(Proposal.of(settings))
    return [power_sentences(result), method(result)]
