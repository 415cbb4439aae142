"""How people arrive from a recruitment platform, and how they go back."""

from dataclasses import dataclass
from urllib.parse import quote

from django.utils.crypto import salted_hmac

from study.models import Participant, Study

Ending = Participant.Ending
SITTING_PARAMETER = "sitting"


@dataclass(frozen=True)
class Preset:
    participant: str = ""
    submission: str = ""
    placeholders: tuple[str, str] = ("", "")
    """What the platform replaces with the two ids. Connect appends them itself."""
    return_url: str = ""


PRESETS: dict[str, Preset] = {
    Study.Platform.PROLIFIC: Preset(
        "PROLIFIC_PID",
        "SESSION_ID",
        ("{{%PROLIFIC_PID%}}", "{{%SESSION_ID%}}"),
        "https://app.prolific.com/submissions/complete?cc={code}",
    ),
    Study.Platform.SONA: Preset("survey_code", "", ("%SURVEY_CODE%", "")),
    Study.Platform.CONNECT: Preset("participantId", "assignmentId"),
    Study.Platform.ANONYMOUS: Preset(),
}


def id_parameters(study: Study) -> tuple[str, str]:
    preset = PRESETS[study.platform]
    return (
        study.participant_parameter or preset.participant,
        study.submission_parameter or preset.submission,
    )


def needs_id(study: Study) -> bool:
    return bool(id_parameters(study)[0]) and not (study.allow_anonymous or study.rehearsal)


def entry_link(study: Study, address: str, second_sitting: bool = False) -> str:
    """The exact URL to paste into the platform."""
    pairs = zip(id_parameters(study), PRESETS[study.platform].placeholders, strict=True)
    query = [f"{name}={value}" for name, value in pairs if name and value]
    if study.platform == Study.Platform.PROLIFIC:
        query.insert(1, "STUDY_ID={{%STUDY_ID%}}")
    if second_sitting:
        query.insert(0, f"{SITTING_PARAMETER}={sitting_key(study)}")
    return address + study.get_absolute_url() + (f"?{'&'.join(query)}" if query else "")


def sitting_key(study: Study) -> str:
    """Known only to those whom the platform invites back, whose submission id is then new."""
    return salted_hmac("second sitting", str(study.pk), algorithm="sha256").hexdigest()[:20]


def code_for(study: Study, ending: str) -> str:
    return str(getattr(study, f"{ending}_code"))


def return_template(study: Study, ending: str) -> str:
    template = str(getattr(study, f"{ending}_url"))
    if not template and ending == Ending.INELIGIBLE and study.platform == Study.Platform.SONA:
        template = study.completed_url  # SONA has no codes: this address grants the credit
    # SONA prints its address with XXXX where the survey code goes.
    template = template.replace("survey_code=XXXX", "survey_code={id}")
    return template or PRESETS[study.platform].return_url


def return_link(person: Participant) -> str:
    study = person.study
    template = return_template(study, person.ending)
    from_elsewhere = not person.platform_id and study.platform != Study.Platform.ANONYMOUS
    if study.rehearsal or from_elsewhere:
        return ""
    code = quote(code_for(study, person.ending), safe="")
    return template.replace("{code}", code).replace("{id}", quote(person.platform_id, safe=""))


def ending_problems(study: Study) -> dict[str, str]:
    """Settings under which a platform would pay the wrong people, by field."""
    problems = {}
    paid = (Ending.COMPLETED, Ending.INELIGIBLE, Ending.FIRST_SITTING)
    for ending in (Ending.DECLINED, Ending.FAILED_CHECKS):
        if code_for(study, ending) in {code_for(study, each) for each in paid}:
            problems[f"{ending}_code"] = "This ending is unpaid, so it needs a code of its own."
        url = getattr(study, f"{ending}_url")
        if url and url == study.completed_url and "{code}" not in url:
            problems[f"{ending}_url"] = "The completion address would pay for this ending."
    return problems
