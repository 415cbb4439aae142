"""An analysis, of a study or of a file, with what is known about where its data came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from study.analysis.bootstrap import MIN_PARTICIPANTS
from study.analysis.results import Analysis, analyze
from study.analysis.trials_file import read_trials
from study.blinding import is_interim
from study.models import Study
from study.reading import excluded_choices, has_simulated, included_choices, one_moment
from study.reporting import answer, shares
from study.reporting.checks import checks_section
from study.reporting.conduct import conduct_section
from study.reporting.document import Document, Headline, Notice, Section
from study.reporting.methods import methods_sections
from study.reporting.paper import paper_section
from study.reporting.phrases import counted
from study.reporting.sample import sample_section
from study.reporting.study_settings import StudySettings

_NOTICES = {
    "simulated": "These choices are simulated. They show what the analysis looks like, and say "
    "nothing about people.",
    "interim": "These results are interim: people can still answer. Stopping, or going on, "
    "because of what they show makes their p-values and intervals too optimistic.",
}


@dataclass(frozen=True)
class Findings:
    title: str
    analysis: Analysis
    simulated: bool = False
    interim: bool = False
    sample: Section | None = None
    conduct: Section | None = None
    methods: Sequence[Section] = ()

    def as_json(self) -> dict[str, Any]:
        return self.analysis.as_json() | {"simulated": self.simulated, "interim": self.interim}

    def as_document(self) -> Document:
        analysis = self.analysis
        marks = [mark for mark in _NOTICES if getattr(self, mark)]
        noun = "simulated participant" if self.simulated else "participant"
        choices = counted(analysis.trials + analysis.generated.n, "choice")
        opening: list[str] = [
            Headline(f"{counted(analysis.participants, noun)}, {choices}."),
            *(Notice(_NOTICES[mark]) for mark in marks),
        ]
        paper = paper_section(analysis.frequencies, "Simulated" if self.simulated else "This study")
        if analysis.participants:
            sections = [
                answer.answer_section(analysis, self.interim),
                *_pooled_sections(analysis),
                self.sample,
                answer.exclusions_section(analysis),
                self.conduct,
                paper,
                answer.model_section(analysis.model),
            ]
        else:
            opening.append(
                Notice(
                    "There are no choices to analyse yet, so only the published values are shown. "
                    "Results appear once a participant has finished and is included."
                )
            )
            sections = [self.sample, self.conduct, paper]
        return Document(self.title, [*filter(None, sections), *self.methods], opening, marks)


def _pooled_sections(analysis: Analysis) -> list[Section | None]:
    generated = shares.generated_section(analysis) if analysis.generated.n else None
    if analysis.participants < MIN_PARTICIPANTS:  # they would be pages of dashes
        later = Notice(
            f"From {MIN_PARTICIPANTS} participants on, this shows the dose and response, how often "
            "the biased card was chosen, and the checks. The paper’s tables count every choice."
        )
        return [Section("Shares and checks", later), generated]
    return [
        shares.dose_response_section(analysis),
        shares.biased_card_section(analysis.pooled),
        shares.bucket_a_section(analysis.pooled),
        generated,
        checks_section(analysis),
    ]


def findings_of(study: Study, with_methods: bool = False) -> Findings:
    """Blinding is the caller's job."""
    with one_moment():
        included, excluded = included_choices(study), excluded_choices(study)
        simulated = has_simulated(study)
        sample, conduct = sample_section(study), conduct_section(study)
    methods = methods_sections(StudySettings(study), simulated) if with_methods else ()
    analysis = analyze(included, excluded)
    return Findings(study.slug, analysis, simulated, is_interim(study), sample, conduct, methods)


def findings_in(path: Path) -> Findings:
    trials = read_trials(path)
    analysis = analyze(trials.included, trials.excluded)
    return Findings(path.name, analysis, trials.simulated, trials.interim)


def analysis_json(study: Study) -> dict[str, Any]:
    """What `analyze_results --format json` prints. Blinding is the caller's job."""
    with one_moment():
        choices, simulated = (
            (included_choices(study), excluded_choices(study)),
            has_simulated(study),
        )
    return Findings(study.slug, analyze(*choices), simulated, is_interim(study)).as_json()
