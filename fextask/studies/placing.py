"""Which study and visit a session belongs to, and what a visit has a child play."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from fextask.children.details import usual_settings
from fextask.children.visits import NEXT
from fextask.errors import FextaskError, near_match
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Seat, Settings
from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.children import Child
from fextask.studies.plan.stored import Study, find_study, study_by_uuid
from fextask.studies.queries import assign_session, given_sessions, select_enrolments
from fextask.studies.schedule import Appointment, diaries, offered


@dataclass(frozen=True)
class StudyPlace:
    study: Study
    appointment: Appointment | None  # None for a session that the plan does not call for

    def seated(self, seat: Seat) -> Seat:
        visit = self.appointment.visit.name if self.appointment else None
        return replace(seat, study=self.study.uuid, visit=visit, plan=self.study.stored.uuid)

    def protocols(self) -> list[AnyProtocol]:
        """Those that are left of the visit, from the study's own copies."""
        assert self.appointment is not None
        child = self.appointment.child
        visit = self.appointment.visit
        if self.appointment.done:
            raise FextaskError(
                f'"{child.code}" has done the visit "{visit.name}". To give it again, which is flagged, '
                f"name its protocol too: fextask run {self.appointment.protocols[0]} --child ID --visit NAME"
            )
        if not self.appointment.protocols:
            raise FextaskError(
                f'"{child.code}" has no arm yet.', command="The study's lead must run: fextask study allocate"
            )
        return [self.study.protocol(name) for name in self.appointment.remaining]


def _diaries(db: Database, child: Child) -> list[tuple[Study, list[Appointment]]]:
    studies = [study_by_uuid(db, each.study) for each in select_enrolments(db, child=child.uuid)]
    return [(study, diary) for study in studies for _, diary in diaries(db, study, child.uuid)]


def settings_for(db: Database, child: Child) -> Settings | None:
    """The child's own saved settings, or else their study's."""
    if child.settings:
        return usual_settings(child)
    plans = [study_by_uuid(db, each.study).plan for each in select_enrolments(db, child=child.uuid) if not each.left]
    return Settings(plans[-1].language, plans[-1].input) if plans else None


def running_study(db: Database, child: Child, today: date) -> Study | None:
    """One that the child is in, up to its last day."""
    for study, diary in _diaries(db, child):
        for each in diary:
            if not each.child.left and today <= each.child.start + timedelta(study.last_day):
                return study
    return None


def place_by_protocol(db: Database, child: Child, protocol: str, today: date) -> StudyPlace | None:
    """For a session that names no visit: the visit that is due for it, or else just the study that the child is in."""
    unplanned = None
    for study, diary in _diaries(db, child):
        for each in offered(study, diary, today):
            if protocol in each.remaining:
                return StudyPlace(study, each)
        if any(not each.child.left and today <= each.child.start + timedelta(study.last_day) for each in diary):
            unplanned = unplanned or StudyPlace(study, None)
    return unplanned


def place_by_visit(db: Database, child: Child, visit: str, study_name: str | None, today: date) -> StudyPlace:
    wanted = find_study(db, study_name).name if study_name else None
    enrolled = [(study, diary) for study, diary in _diaries(db, child) if wanted in (None, study.name)]
    if not enrolled:
        raise FextaskError(
            f'"{child.code}" is not in {"that" if wanted else "a"} study.', command="Run: fextask study enrol FILE"
        )
    blind = in_assessor_mode(db)
    visible = [
        (study, [each for each in diary if not each.child.left and (each.visit.assessor or not blind)])
        for study, diary in enrolled
    ]
    names = [each.visit.name for _, diary in visible for each in diary]
    if not names:
        raise FextaskError(f'"{child.code}" has left the study, or has no visit that can be given here.')
    if visit == NEXT:
        found = [StudyPlace(study, each) for study, diary in visible for each in offered(study, diary, today)[:1]]
    else:
        found = [StudyPlace(study, each) for study, diary in visible for each in diary if each.visit.name == visit]
    if not found and visit == NEXT:
        raise FextaskError(
            f'No visit is due for "{child.code}" today.', command="To give one anyway, name it with --visit."
        )
    if not found:
        raise FextaskError(f'"{child.code}" has no visit "{visit}". {near_match(visit, names)}')
    if len(found) > 1:
        raise FextaskError(f"Add --study with one of: {', '.join(each.study.name for each in found)}.")
    return found[0]


def assign(db: Database, study: Study, session: str, visit: str | None) -> str:
    """Put a stored session with a visit, or with none. `session` is the start of its UUID. Returns the child's ID."""
    given = given_sessions(db, study.uuid)
    children = select_enrolments(db, study.uuid)
    start = session.strip().lower()
    found = [(child, each) for child in children for each in given[child.child] if each.session.startswith(start)]
    if len(start) < 6 or len(found) != 1:
        raise FextaskError(
            f'"{session}" does not name one session of one of the study\'s children. '
            "Give the start of its UUID, as `fextask study deviations` shows it."
        )
    if visit is not None and visit not in study.visits:
        raise FextaskError(f'The study has no visit "{visit}". {near_match(visit, study.visits)}')
    child, each = found[0]
    assign_session(db, each, study.stored, visit)
    return child.code
