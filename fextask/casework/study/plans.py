"""A study as it is stored: its plan, with its own copy of the protocols and the calibration."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fextask.errors import FextaskError, near_match
from fextask.protocol.load import Protocol, parse_protocol
from fextask.protocol.study.model import Plan, Visit
from fextask.store.database import Database
from fextask.store.studies import StoredPlan, stored_plans, study_names


@dataclass(frozen=True)
class Study:
    stored: StoredPlan
    history: tuple[StoredPlan, ...]  # every plan that it has had, oldest first

    @property
    def name(self) -> str:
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

    def protocol(self, name: str) -> Protocol:
        return parse_protocol(self.protocols[name]["settings"], f'the study "{self.name}"')

    def versions(self) -> dict[str | None, "Study"]:
        """The study as each of its plans had it, by the plan's UUID."""
        return {each.uuid: Study(each, self.history) for each in self.history}


def stored_study(db: Database, name: str) -> Study | None:
    history = stored_plans(db, name)
    if not history:
        return None
    return Study(([each for each in history if each.locked] or history)[-1], tuple(history))


def all_studies(db: Database) -> list[Study]:
    return [study for name in study_names(db) if (study := stored_study(db, name))]


def find_study(db: Database, typed: str | None) -> Study:
    """No name is needed while there is only one study."""
    names = study_names(db)
    if not names:
        raise FextaskError("There is no study here. Run `fextask study add FILE`, or merge a study file.")
    if typed is None and len(names) > 1:
        raise FextaskError(f"There are several studies. Add --study with one of: {', '.join(names)}.")
    if not (study := stored_study(db, (typed or names[0]).strip())):
        raise FextaskError(f'There is no study "{typed}". {near_match(typed or "", names)}')
    return study
