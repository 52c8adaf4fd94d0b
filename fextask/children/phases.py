"""Mark a phase of a child's care from a day that the therapist typed."""

from datetime import date, timedelta

from fextask.children.details import check_born_by, check_not_long_ago
from fextask.children.phase_marks import mark_phase
from fextask.errors import FextaskError
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.people.children import child_by_uuid

MOST_WEEKS_AHEAD = 12  # enough to plan the whole of a ten-week course


def enter_phase(db: Database, child: str, day: date, phase: CarePhase | None) -> None:
    """Without a phase, that day's mark is removed."""
    if phase is not None:
        _check_day(db, child, day)
    mark_phase(db, child, day, phase)


def _check_day(db: Database, child: str, day: date) -> None:
    if day > date.today() + timedelta(weeks=MOST_WEEKS_AHEAD):
        raise FextaskError(
            f"The date {day} is more than {MOST_WEEKS_AHEAD} weeks ahead. "
            "Check its year, and the order of day and month."
        )
    found = child_by_uuid(db, child)
    if found and not found.simulated:  # a simulated child's birth date is made up
        check_born_by(found, day)
    check_not_long_ago(day)
