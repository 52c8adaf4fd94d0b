"""What a ticket lets a child play, and when: some protocols for some weeks, or the visits of their study."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby

from fextask.children.courses.terms import walk_of
from fextask.errors import EntryError
from fextask.play.protocol.base import JUDGED_PURPOSES, AnyProtocol
from fextask.stages.browser.ticket import Offer
from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.children import Child
from fextask.studies.plan.stored import Study, find_study, study_by_uuid
from fextask.studies.queries import Enrolment, select_enrolments
from fextask.studies.schedule import Appointment, diaries, offered

DAYS_FOR_A_LATE_VISIT = 7


@dataclass(frozen=True)
class Programme:
    protocols: Sequence[AnyProtocol]  # in no particular form yet
    offers: Sequence[Offer]
    expires: date
    study: Study | None = None  # that the child is in
    remarks: Sequence[str] = field(default_factory=list)  # none of them shows an arm


def practice(
    db: Database,
    child: Child,
    protocols: Sequence[AnyProtocol],
    today: date,
    weeks: int,
    days_a_week: int,
    helped: bool,
) -> Programme:
    """Assessments once and first, and the rest on so many days a week. A child who is `helped` never plays alone."""
    expires = today + timedelta(weeks=weeks, days=-1)
    once = tuple(place for place, each in enumerate(protocols) if each.purpose in JUDGED_PURPOSES)
    often = tuple(place for place in range(len(protocols)) if place not in once)
    offers, remarks = [], []
    if once:
        offers.append(Offer(protocols=once, opens=today, closes=expires, needs_adult=True))
    if often:
        offers.append(Offer(protocols=often, opens=today, closes=expires, days_a_week=days_a_week, needs_adult=helped))
    if once and often:
        remarks.append("The practice begins once an adult has given the assessment, with the PIN.")
    walk = walk_of(db, child, today)
    in_baseline = walk and walk.coming and not walk.baseline_is_over
    if in_baseline and any(each.purpose == "training" for each in protocols):
        remarks.append(
            "The baseline is not over, and the first practice will end it. "
            "Keep this ticket back until the course has reached training."
        )
    running = [study for study, enrolled in _studies_of(db, child) if today <= _last_day(study, enrolled)]
    if running:
        remarks.append(
            f'This ticket does not carry the visits of the study "{running[0].name}", '
            "so what is played with it during the study counts as a deviation."
        )
    return Programme(protocols, offers, expires, running[0] if running else None, remarks)


def study_visits(db: Database, child: Child, study_name: str | None, today: date, helped: bool) -> Programme:
    """Those that are not yet done. In assessor's mode, only the assessor's own."""
    study, enrolled = _chosen_study(db, child, study_name)
    diary = [each for _, own in diaries(db, study, child.uuid) for each in own]
    blind = in_assessor_mode(db)
    late = [each for each in offered(study, diary, today) if each.closes < today]
    to_come = [each for each in diary if not each.done and (today <= each.closes or each in late)]
    visible = [each for each in to_come if each.visit.assessor or not blind]
    protocols = {name: study.protocol(name) for name in study.protocols}
    alone = [each for each in visible if all(protocols[name].players == 1 for name in each.remaining)]
    names = list(dict.fromkeys(name for each in alone for name in each.remaining))
    if not names:
        whose = "assessor's visit" if blind else "visit"
        raise EntryError(f'"{child.code}" has no {whose} left in "{study.name}" that a tablet can give.', "study")

    offers = []
    for each in alone:
        closes = _last_late_day(study, each, today) if each in late else each.closes
        always = helped or each.visit.assessor
        for needs_adult, run in groupby(each.remaining, lambda name: protocols[name].purpose in JUDGED_PURPOSES):
            places = tuple(names.index(name) for name in run)
            offers.append(
                Offer(
                    protocols=places,
                    opens=each.opens,
                    closes=closes,
                    needs_adult=needs_adult or always,
                    visit=each.visit.name,
                )
            )
    remarks = []
    if any(each.players > 1 for each in protocols.values()):
        remarks.append("Any visit with a game for several players is left out. Give it on the laptop.")
    if enrolled.arm is None and not blind and any(each.by_arm for each in study.visits.values()):
        remarks.append("Visits that depend on the arm are left out until allocation. Issue a new ticket then.")
    # The study's last day, and not that of the arm's last visit, since it is printed.
    expires = max(_last_day(study, enrolled), today + timedelta(DAYS_FOR_A_LATE_VISIT - 1))
    return Programme([protocols[name] for name in names], offers, expires, study, remarks)


def _studies_of(db: Database, child: Child) -> list[tuple[Study, Enrolment]]:
    return [(study_by_uuid(db, each.study), each) for each in select_enrolments(db, child=child.uuid) if not each.left]


def _chosen_study(db: Database, child: Child, name: str | None) -> tuple[Study, Enrolment]:
    wanted = find_study(db, name).uuid if name else None
    found = [(study, enrolled) for study, enrolled in _studies_of(db, child) if wanted in (None, study.uuid)]
    if not found:
        raise EntryError(
            f'"{child.code}" is not in {"that" if name else "a"} study, or has left it.',
            "study",
            command="Leave out --visits, or run: fextask study enrol FILE",
        )
    if len(found) > 1:
        raise EntryError(
            f'"{child.code}" is in several studies, and a ticket carries the visits of one.',
            "study",
            command=f"Add --study with one of: {', '.join(study.name for study, _ in found)}.",
        )
    return found[0]


def _last_day(study: Study, enrolled: Enrolment) -> date:
    return enrolled.start + timedelta(study.last_day)


def _last_late_day(study: Study, missed: Appointment, today: date) -> date:
    """As on the laptop, a missed visit can be given only until a later one opens."""
    later = [each.first_day for each in study.visits.values() if each.first_day > missed.visit.first_day]
    eves = [missed.child.start + timedelta(day - 1) for day in later]
    return min([today + timedelta(DAYS_FOR_A_LATE_VISIT - 1), *eves])
