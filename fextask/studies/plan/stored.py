"""A study as it is stored: its plan, with its own copy of the protocols and the calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fextask.children.details import MAX_NAME, clean_text
from fextask.errors import FextaskError, near_match
from fextask.play.protocol.base import AnyProtocol
from fextask.store.database import Database
from fextask.store.people.enrolments import study_names
from fextask.studies.plan.model import Plan, Visit
from fextask.studies.queries import StoredPlan, stored_plans
from fextask.tasks.games import parse_protocol


@dataclass(frozen=True)
class Study:
    name: str
    stored: StoredPlan
    history: tuple[StoredPlan, ...]  # every plan that it has had, oldest first

    @property
    def uuid(self) -> str:
        return self.stored.study

    @property
    def locks(self) -> list[StoredPlan]:
        """The first is the preregistered plan, and the others amend it."""
        return [each for each in self.history if each.locked]

    @cached_property
    def plan(self) -> Plan:
        return Plan.model_validate(self.stored.content["plan"])

    @cached_property
    def visits(self) -> dict[str, Visit]:
        return {visit.name: visit for visit in self.plan.visits()}

    @property
    def last_day(self) -> int:
        return max(visit.last_day for visit in self.visits.values())

    @property
    def protocols(self) -> Mapping[str, Any]:
        """By name, each one's `hash` and `settings`."""
        found: Mapping[str, Any] = self.stored.content["protocols"]
        return found

    def protocol(self, name: str) -> AnyProtocol:
        return parse_protocol(self.protocols[name]["settings"], f'the study "{self.name}"')

    @cached_property
    def hashes(self) -> dict[str, set[str]]:
        """By name, those that a session of each protocol may have: its own, or one of its forms'."""
        return {
            name: {each["hash"], *(form.digest() for form in self.protocol(name).as_given())}
            for name, each in self.protocols.items()
        }

    @cached_property
    def versions(self) -> dict[str | None, "Study"]:
        """The study as each of its plans had it, by the plan's UUID."""
        return {each.uuid: Study(self.name, each, self.history) for each in self.history}


def plan_in_force(history: Sequence[StoredPlan]) -> StoredPlan:
    """The latest locked plan or, if none is locked, the latest. A later draft from another laptop undoes no lock."""
    locked = [each for each in history if each.locked]
    return locked[-1] if locked else history[-1]


def study_by_uuid(db: Database, uuid: str) -> Study:
    history = stored_plans(db, uuid)
    return Study(study_names(db)[uuid], plan_in_force(history), tuple(history))


def all_studies(db: Database, only: str | None = None) -> list[Study]:
    return [study_by_uuid(db, uuid) for uuid in study_names(db) if only in (None, uuid)]


def find_study(db: Database, typed: str | None) -> Study:
    """No name is needed while there is only one study."""
    uuids = {name: uuid for uuid, name in study_names(db).items()}
    if not uuids:
        raise FextaskError("There is no study here. Merge a study file.", command="Or run: fextask study add FILE")
    name = next(iter(uuids)) if typed is None else clean_text(typed, "study's name", MAX_NAME)
    namesakes = [each for each in uuids if typed is None or each.startswith(f"{name}#")]
    if len(namesakes) > 1:
        raise FextaskError(f"There are several studies. Add --study with one of: {', '.join(namesakes)}.")
    if name not in uuids:
        raise FextaskError(f'There is no study "{typed}". {near_match(name, uuids)}')
    return study_by_uuid(db, uuids[name])
