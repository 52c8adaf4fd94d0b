"""Fit each form to this laptop's details and, for a study, to its locked plan."""

import hashlib
import math
from dataclasses import dataclass, replace
from datetime import date

from fextask import __version__
from fextask.children.consent_forms import version_of
from fextask.children.institution import DETAILS, institution_details
from fextask.play.records import Scope
from fextask.reports.ethics.reading import Block, Cell, Run, Template, read_template, template_files
from fextask.store.database import Database
from fextask.studies.plan.stored import Study
from fextask.tasks.catalogue import TASKS
from fextask.tasks.games import GAMES
from fextask.wording import counted, day_text, listed

# By the name of each template's file, in the order of use.
FOR_FAMILIES = {
    "parent-information": "Information for parents and guardians",
    "consent-form": "Consent form",
    "assent": "Assent in pictures",
    "debriefing-script": "What to say to the child afterwards",
    "debriefing": "After the games, for the family",
}
FOR_THE_BOARD = {"data-protection": "Data protection outline", "intended-use": "Statement of intended use"}


@dataclass(frozen=True)
class Paper:
    name: str
    called: str
    template: Template
    wording: str  # a digest of all that the families' sheets say

    @property
    def lacks(self) -> list[str]:
        """The details, by name, without which it may not go to a family. The board's papers are finished in Word."""
        return list(dict.fromkeys(self.template.blanks)) if self.name in FOR_FAMILIES else []

    @property
    def labels_lacking(self) -> str:
        return listed(f"“{DETAILS[name].label}”" for name in self.lacks)

    def as_draft(self) -> Template:
        """For an ethics board, which has to read the sheets before it can give the decision that they name."""
        notice = Run(f"Draft, not for families. It still needs {self.labels_lacking}.", bold=True, blank=True)
        blocks = [Block("text", [[Cell([notice], [])]]), *self.template.blocks]
        return replace(self.template, title=f"Draft: {self.template.title}", blocks=blocks)


def papers(db: Database, study: Study | None) -> dict[str, Paper]:
    details = institution_details(db, study.uuid if study else None)
    games = set(TASKS)
    if study:
        details = _from_the_plan(study) | details
        games = {study.protocol(name).game for name in study.protocols}
    files = template_files()
    said = [
        sorted(details.items()),
        sorted(games),
        study and study.plan.allocate_by,
        *(files[name].read_text("utf-8") for name in FOR_FAMILIES),
    ]
    wording = hashlib.sha256(repr(said).encode()).hexdigest()[:16]
    version = str(version_of(db, wording))
    details |= {"form version": version, "fextask version": __version__, "today": day_text(date.today())}
    conditions = {
        "given": set(details),
        "study": study is not None,
        "groups": study is not None and len(study.plan.arms) > 1,
        "clusters": study is not None and study.plan.allocate_by == "cluster",
        "research": study is not None or "recipients" in details or "research question" in details,
        "games": games,
        "bluffing": any(Scope.BLUFFING in GAMES[game].scopes for game in games),
    }
    return {
        name: Paper(name, called, read_template(files[name], details, conditions), wording)
        for name, called in (FOR_FAMILIES | FOR_THE_BOARD).items()
    }


def _from_the_plan(study: Study) -> dict[str, str]:
    """The arms are counted and not named, since a name such as "control" would tell a family what to expect."""
    visits = study.visits.values()
    of_arms = [sum(bool(visit.protocols(arm)) for visit in visits) for arm in study.plan.arms]
    fewest, most = min(of_arms), max(of_arms)
    sessions = counted(most, "session") if fewest == most else f"{fewest} to {most} sessions, depending on the group,"
    days = study.last_day - min(visit.first_day for visit in visits) + 1
    facts = {
        "study or service": " ".join(study.plan.title.split()),
        "planned sessions": f"{sessions} within {counted(math.ceil(days / 7), 'week')}",
        "number of groups": str(len(study.plan.arms)),
    }
    return {name: fact for name, fact in facts.items() if fact}
