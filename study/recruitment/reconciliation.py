"""Comparing Prolific's export of submissions with what happened here."""

from dataclasses import dataclass, field
from pathlib import Path

from recommender.errors import SlantError
from recommender.sources.tables import read_table
from study.models import Participant, Study
from study.participation.entry import platform_hash
from study.recruitment.payment import EARNED
from study.recruitment.platforms import code_for

APPROVED, AWAITING = "APPROVED", "AWAITING REVIEW"
UNFINISHED = ("ACTIVE", "RESERVED", "RETURNED", "TIMED OUT", "REJECTED", "SCREENED OUT")
Ending = Participant.Ending


@dataclass(frozen=True)
class Submission:
    platform_id: str
    submission_id: str
    status: str
    code: str


@dataclass(frozen=True)
class Mismatch:
    platform_id: str
    there: str
    here: str
    advice: str


@dataclass
class Reconciliation:
    submissions: int
    approve: list[str] = field(default_factory=list)
    approved: list[int] = field(default_factory=list)
    """Participants, by primary key, whom the platform has paid for all that they did."""
    mismatches: list[Mismatch] = field(default_factory=list)


def read_submissions(path: Path, name: str | None = None) -> list[Submission]:
    table = read_table(
        path,
        ["participant id", "status"],
        ["submission id", "completion code"],
        {"submission id": ["session id"], "completion code": ["entered code", "study code"]},
        name,
    )
    submissions = [
        Submission(
            row.identifier("participant id"),
            row["submission id"],
            " ".join(row["status"].upper().replace("_", " ").replace("-", " ").split()),
            row["completion code"],
        )
        for row in table
    ]
    if not submissions:
        raise SlantError(f"{name or path} lists no submissions. Download the export again.")
    return submissions


def reconcile(study: Study, submissions: list[Submission], sitting: int = 1) -> Reconciliation:
    """People are matched by keyed hash, so this works after their ids are purged too."""
    first_of_two = study.sittings == 2 and sitting == 1
    people = study.participants.exclude(platform_hash="")
    if study.sittings == 2 and sitting == 2:
        people = people.exclude(invited_until=None)
    unmatched = {person.platform_hash: person for person in people}
    # Someone who returned a submission and began again is listed twice: the paying row counts.
    ranked = sorted(submissions, key=lambda row: (row.status == APPROVED, row.status == AWAITING))
    listed = {platform_hash(study, row.platform_id): row for row in ranked}

    result = Reconciliation(len(listed))
    for digest, row in listed.items():
        person = unmatched.pop(digest, None)
        earned = _earned(person, first_of_two)
        if earned and row.status == AWAITING:
            result.approve.append(row.platform_id)
        if person and earned in EARNED and row.status == APPROVED:
            result.approved.append(person.pk)
        if advice := _advice(row, person, earned):
            result.mismatches.append(Mismatch(row.platform_id, row.status, _state(person), advice))
    for person in unmatched.values():
        earned = _earned(person, first_of_two)
        if earned or sitting == 1:
            advice = "Finished here. Is the export up to date?" if earned else "Nothing is owed."
            name = person.platform_id or person.public_id
            result.mismatches.append(Mismatch(name, "not listed", _state(person), advice))
    return result


def _earned(person: Participant | None, first_of_two: bool) -> str:
    """The paid ending that this person reached in the sitting, if any."""
    if person is None:
        return ""
    if first_of_two and person.rated_at and person.ending != Ending.INELIGIBLE:
        return Ending.FIRST_SITTING
    return person.ending if person.ending in EARNED else ""


def _advice(row: Submission, person: Participant | None, earned: str) -> str:
    if row.status not in (APPROVED, AWAITING, *UNFINISHED):
        return "Slant does not know this status. Decide by hand."
    if row.status in UNFINISHED:
        if not earned:
            return ""
        if row.status == "RETURNED":
            return (
                "Finished here, then returned. Pay them, or erase them if they meant to withdraw."
            )
        return "Finished here, so payment is owed. Approve by hand or send a bonus."
    if person is None:
        return "Submitted without ever arriving here. Ask them to return it."
    if not earned:
        return "Submitted without earning a completion code. Ask them to return it."
    if row.code and row.code.upper() != code_for(person.study, earned).upper():
        return f"Finished here, but entered the code {row.code}. Safe to approve."
    known = {person.submission_id, person.second_submission_id} - {""}
    if row.submission_id and known and row.submission_id not in known:
        return "Finished here under another submission id. Safe to approve."
    return ""


def _state(person: Participant | None) -> str:
    if person is None:
        return "unknown"
    if person.status == Participant.Status.ACTIVE:
        return f"stopped at {person.step}"
    return person.get_status_display().lower()
