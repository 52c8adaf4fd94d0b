"""A study as three tables: each child's visits, the deviations, and the participant flow."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any

from fextask.play.records import SeatKey
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.deviations import Deviation, deviations
from fextask.studies.exclusions import ruled_out_among
from fextask.studies.plan.stored import Study, all_studies
from fextask.studies.queries import Enrolment, ErasedChild, erased_children
from fextask.studies.schedule import Appointment, VisitStatus, diaries

Rows = list[dict[str, Any]]
Counts = Iterator[tuple[str, str | None, int]]  # the stage, its detail, and how many children
Diary = tuple[Enrolment, list[Appointment]]


@dataclass(frozen=True)
class StudyTables:
    visits: Rows
    deviations: Rows
    flow: Rows


def study_tables(db: Database, selection: Selection, ruled_out: Collection[SeatKey], today: date) -> StudyTables:
    """Filters by protocol and date do not apply. The flow is a whole study's, so a filter by child leaves it out."""

    def shown(child: Enrolment) -> bool:
        chosen = not selection.children or child.child in selection.children
        return chosen and bool(child.code) and (child.studied or not selection.research_only)

    tables = StudyTables([], [], [])
    for study in all_studies(db, selection.study):
        everyone = list(diaries(db, study))
        simulated = any(child.simulated for child, _ in everyone)
        if simulated and not selection.simulated:
            continue
        common = {"study": study.name, "simulated": int(simulated)}
        numbers = {name: number for number, name in enumerate(study.visits, 1)}
        clusters = Clusters(study, [child for child, _ in everyone], [])
        for child, diary in everyone:
            if not shown(child):
                continue
            for appointment in diary:
                row = common | _visit_row(appointment, ruled_out, today)
                row["visit_number"] = numbers[appointment.visit.name]
                row["first_group"] = clusters.first_arm(child)
                tables.visits.append(row)
        for deviation in deviations(db, study):
            wanted = shown(deviation.child) if deviation.child else not selection.children
            if wanted:
                tables.deviations.append(common | _deviation_row(deviation))
        if not selection.children:
            tables.flow.extend(common | row for row in flow(db, study, everyone, today))
    return tables


def _deviation_row(deviation: Deviation) -> dict[str, Any]:
    return {
        "child": deviation.child and deviation.child.code,
        "session": deviation.session and deviation.session.session,
        "visit": deviation.session and deviation.session.visit,
        "date": deviation.day and deviation.day.isoformat(),
        "kind": deviation.kind,
        "detail": deviation.detail,
    }


def _excluded(appointment: Appointment, ruled_out: Collection[SeatKey]) -> bool:
    return appointment.done and any(
        all((each.session, each.seat) in ruled_out for each in appointment.completed(name))
        for name in appointment.protocols
    )


def _visit_row(appointment: Appointment, ruled_out: Collection[SeatKey], today: date) -> dict[str, Any]:
    child = appointment.child
    completed = [each.day for name in appointment.protocols for each in appointment.completed(name)]
    day = min(completed or [each.day for each in appointment.sessions], default=None)
    firsts = [each.day for name in appointment.protocols for each in appointment.completed(name)[:1]]
    return {
        "child": child.code,
        "site": child.allocated_site or child.site,
        "cluster": child.analysed_in,
        "group": child.arm,
        "visit": appointment.visit.name,
        "status": appointment.standing(today).value,
        "opens": appointment.opens.isoformat(),
        "closes": appointment.closes.isoformat(),
        "date": day and day.isoformat(),
        "played": max(firsts).isoformat() if appointment.done else None,
        "repeated": int(appointment.repeated),
        "excluded": int(_excluded(appointment, ruled_out)),
        "assessor": int(appointment.visit.assessor),
        "protocols": " + ".join(appointment.protocols),
        "age_months": child.age_months,
        "allocated_by": child.allocated_by,
        "left_reason": child.left,
    }


def flow(db: Database, study: Study, everyone: Sequence[Diary], today: date) -> Rows:
    """The participant flow: how many children of each arm reached each stage.

    Erased children, and those without research consent, are counted as allocated and then as lost, and at no later
    stage.
    """
    shared = (visit for _, diary in everyone for visit in diary if visit.visit.shared)
    ruled_out = ruled_out_among(db, study, (each for visit in shared for each in visit.sessions))
    gone = erased_children(db, study.uuid)
    erased = Counter(each.arm for each in gone)
    sizes = Counter(child.arm for child, _ in everyone) + erased
    counts: list[tuple[str | None, str, str | None, int]] = [
        (None, "enrolled", None, sizes.total()),
        (None, "not_allocated", None, sizes[None]),
    ]
    if waiting := [(child, diary) for child, diary in everyone if child.arm is None and child.studied]:
        for stage, detail, count in chain(_leavers(waiting), _shared_visits(study, waiting, ruled_out, today)):
            counts.append((None, stage, detail, count))
    for arm in dict.fromkeys([*study.plan.arms, *sorted(each for each in sizes if each)]):
        kept = [(child, diary) for child, diary in everyone if child.arm == arm and child.studied]
        counts += [
            (arm, "allocated", None, sizes[arm]),
            (arm, "erased", None, erased[arm]),
            (arm, "research_consent_withdrawn", None, sizes[arm] - erased[arm] - len(kept)),
            (arm, "in_analysis", None, len(kept)),
        ]
        for stage, detail, count in chain(_leavers(kept), _doses(kept), _shared_visits(study, kept, ruled_out, today)):
            counts.append((arm, stage, detail, count))
    clusters = _cluster_counts(study, everyone, gone) if study.plan.by_cluster else {}
    return [
        {
            "group": arm,
            "stage": stage,
            "detail": detail,
            "children": count,
            "clusters": clusters.get((arm, stage, detail)),
        }
        for arm, stage, detail, count in counts
    ]


def _cluster_counts(
    study: Study, everyone: Sequence[Diary], gone: Sequence[ErasedChild]
) -> dict[tuple[str | None, str, str | None], int]:
    """By arm, stage and detail. A cluster counts at a stage as long as one of its children does."""
    clusters = Clusters(study, [child for child, _ in everyone], gone)
    waiting = {clusters.name_now(child) for child, _ in everyone if not clusters.now_in(child) and not child.arm}
    waiting -= {None, ""}
    counts: dict[tuple[str | None, str, str | None], int] = {
        (None, "enrolled", None): len(clusters.allocated) + len(waiting),
        (None, "not_allocated", None): len(waiting),
    }
    for arm in study.plan.arms:
        own = {mark for mark, each in clusters.allocated.items() if arm in each.arms}
        kept = [(clusters.mark_of(child), diary) for child, diary in everyone if child.arm == arm and child.studied]
        counts[arm, "allocated", None] = len(own)
        counts[arm, "in_analysis", None] = len(own & {mark for mark, _ in kept})
        for name in study.visits:
            done = {mark for mark, diary in kept for each in diary if each.visit.name == name and each.done}
            counts[arm, "visit_done", name] = len(own & done)
    return counts


def _leavers(kept: Sequence[Diary]) -> Counts:
    for reason, count in sorted(Counter(child.left for child, _ in kept if child.left).items()):
        yield "left", reason, count


def _doses(kept: Sequence[Diary]) -> Counts:
    """Visits that were done in another arm are no dose of this one."""
    yield "reallocated", None, sum(child.arms[0] != child.arm for child, _ in kept)
    doses = [[each.done and each.arm == child.arm for each in diary if each.visit.by_arm] for child, diary in kept]
    yield "began_intervention", None, sum(any(dose) for dose in doses)
    yield "completed_intervention", None, sum(bool(dose) and all(dose) for dose in doses)


def _shared_visits(study: Study, kept: Sequence[Diary], ruled_out: Collection[SeatKey], today: date) -> Counts:
    for visit in study.visits.values():
        if visit.shared:
            these = [each for _, diary in kept for each in diary if each.visit.name == visit.name]
            standings = Counter(each.standing(today) for each in these)
            yield "visit_done", visit.name, standings[VisitStatus.DONE]
            yield "visit_excluded", visit.name, sum(_excluded(each, ruled_out) for each in these)
            yield "visit_incomplete", visit.name, standings[VisitStatus.INCOMPLETE]
            yield "visit_lost", visit.name, standings[VisitStatus.MISSED] + standings[VisitStatus.LEFT]
