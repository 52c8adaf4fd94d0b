"""Read and write studies: their plans, their children, and the sessions given to those."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Integer, cast, func, insert, select

from fextask.play.records import Scope, Status
from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp, utc_text
from fextask.store.merge.kept_back import kept_back_games
from fextask.store.people.clusters import first_spellings
from fextask.store.people.consents import standing_consents
from fextask.store.people.enrolments import append_enrolment, settle_assignment
from fextask.store.played.chronology import places
from fextask.store.played.sessions import excluded_reason
from fextask.store.schema import LOCAL_DAY

CONSENT_WITHDRAWN = "consent_withdrawn"
_PLANS = schema.study_plans.c
_ENROLMENTS = schema.enrolments.c
_LOG = schema.study_log.c
_ASSIGNED = schema.assignments.c


@dataclass(frozen=True)
class StoredPlan:
    uuid: str
    study: str
    at: str
    locked: bool
    reason: str | None
    content: Mapping[str, Any]
    name: str


@dataclass(frozen=True)
class Enrolment:
    study: str  # UUID
    child: str  # UUID
    code: str
    simulated: bool
    studied: bool  # research consent stands
    site: str
    start: date
    age_months: int | None  # at the start
    arms: tuple[str, ...]  # every arm that they were given, in order
    allocated_by: str | None
    left: str | None  # the reason
    left_on: date | None
    changed_arm_at: tuple[str, ...] = ()  # when each of the arms after the first was given
    cluster: str | None = None  # the one that they are in now
    allocated_in: str | None = None  # the cluster that they were in when it was given its arm
    allocated_site: str | None = None  # of `allocated_in`
    cluster_mark: str | None = None  # likewise
    allocated_how: str | None = None  # a `AllocatedHow`. Earlier versions did not record it
    allocated_at: str | None = None  # when their present arm was given
    recorded_leaving: tuple[date, str] | None = None  # the day, and when it was typed in, whatever consent says

    @property
    def cluster_in_site(self) -> str:
        """The cluster's own name, such as "1a"."""
        return (self.cluster or "").removeprefix(f"{self.site}/")

    @property
    def analysed_in(self) -> str | None:
        """A move after allocation does not change it."""
        return self.allocated_in or self.cluster

    @property
    def arm(self) -> str | None:
        return self.arms[-1] if self.arms else None

    def arm_at(self, moment: str) -> str | None:
        changes_so_far = [at for at in self.changed_arm_at if at <= moment]
        return self.arms[len(changes_so_far)] if self.arms else None


@dataclass(frozen=True)
class ErasedChild:
    """All that a study keeps of a child who was erased."""

    arm: str | None
    cluster_mark: str | None


@dataclass(frozen=True)
class GivenSession:
    """A session of a study's child."""

    session: str
    seat: int
    child: str
    study: str | None
    visit: str | None
    plan: str | None  # the one that its laptop had when it was last played
    protocol: str
    protocol_hash: str
    started_at: str
    played_at: str
    day: date  # on which it was played
    complete: bool
    merged_in: bool
    excluded: bool  # by hand
    assigned: bool  # to its visit, by hand
    versions: frozenset[str]
    blind: bool
    first_plan: str | None = None  # the one that it was begun under
    judged_at: str = ""  # when its laptop is known to have had `plan`


@dataclass(frozen=True)
class LogEntry:
    at: str
    kind: str
    detail: str


def insert_plan(db: Database, study: str, content: Mapping[str, Any], locked: bool, reason: str | None = None) -> None:
    with db.writing() as connection:
        row = {"uuid": new_uuid(), "study": study, "at": next_stamp(connection, schema.study_plans)}
        row["name"] = content["plan"]["name"]
        connection.execute(insert(schema.study_plans), row | {"locked": locked, "reason": reason, "content": content})


def stored_plans(db: Database, study: str) -> list[StoredPlan]:
    """Oldest first."""
    query = select(schema.study_plans).where(_PLANS.study == study).order_by(_PLANS.at, _PLANS.uuid)
    with db.reading() as connection:
        return [StoredPlan(*row) for row in connection.execute(query)]


def edit_enrolment(db: Database, study: str, child: str, changes: Mapping[str, Any]) -> None:
    with db.writing() as connection:
        append_enrolment(connection, study, child, changes)


def select_enrolments(db: Database, study: str | None = None, child: str | None = None) -> list[Enrolment]:
    """Where several children are asked for, each cluster has one spelling."""
    query = select(schema.enrolments, *schema.children.c["code", "simulated"]).join(schema.children)
    if study:
        query = query.where(_ENROLMENTS.study == study)
    if child:
        query = query.where(_ENROLMENTS.child == child)
    histories = defaultdict(list)
    with db.reading() as connection:
        for row in connection.execute(query.order_by(_ENROLMENTS.at, _ENROLMENTS.uuid)):
            histories[row.study, row.code, row.child].append(row)
        consents = standing_consents(connection, child) if histories else {}
        spellings = {} if child else first_spellings(connection)
    return [_enrolment(histories[key], consents, spellings) for key in sorted(histories)]


def _enrolment(
    rows: Sequence[Any], consents: Mapping[tuple[str, str], Any], spellings: Mapping[tuple[str, str], str]
) -> Enrolment:
    """Sum up one child's rows of enrolment, oldest first. The latest row for each field stands."""
    first = rows[0]
    now = {row.field: row.value for row in rows}
    stamps = {row.field: row.at for row in rows}
    tasks = consents.get((first.child, Scope.TASKS))
    research = consents.get((first.child, Scope.RESEARCH))
    ends = [(each.day, CONSENT_WITHDRAWN) for each in (tasks, research) if each and not each.granted]
    if now.get("left"):
        ends.append((now["left_on"], now["left"]))
    left_on, left = min(ends, default=(None, None))
    return Enrolment(
        study=first.study,
        child=first.child,
        code=first.code,
        simulated=first.simulated,
        studied=research.granted if research else first.simulated,
        site=now.get("site", ""),
        start=date.fromisoformat(now.get("start", first.at[:10])),
        age_months=int(now["age_months"]) if now.get("age_months") else None,
        arms=tuple(row.value for row in rows if row.field == "arm"),
        allocated_by=now.get("allocated_by"),
        left=left,
        left_on=date.fromisoformat(left_on) if left_on else None,
        changed_arm_at=tuple(row.at for row in rows if row.field == "arm")[1:],
        cluster=spellings.get((first.study, now.get("cluster", "")), now.get("cluster")),
        allocated_in=spellings.get((first.study, now.get("allocated_in", "")), now.get("allocated_in")),
        allocated_site=now.get("allocated_site"),
        cluster_mark=now.get("cluster_mark"),
        allocated_how=now.get("allocated_how"),
        allocated_at=stamps.get("arm"),
        recorded_leaving=(date.fromisoformat(now["left_on"]), stamps["left"]) if now.get("left") else None,
    )


def given_sessions(db: Database, study: str, child: str | None = None) -> dict[str, list[GivenSession]]:
    """All sessions of the study's children, in or out of it: by child, in order of time."""
    sessions = schema.sessions.c
    seats = schema.seats.c
    runs = schema.runs.c
    of_runs = select(runs.run).where(runs.session == sessions.uuid)
    children = [child] if child else select(_ENROLMENTS.child).where(_ENROLMENTS.study == study)
    assignments = select(_ASSIGNED.uuid).where(_ASSIGNED.session == seats.session, _ASSIGNED.seat == seats.seat)
    assigned_since = assignments.where(_ASSIGNED.at > runs.started_at).correlate_except(schema.assignments).exists()
    # The plan that the laptop had when the session was last resumed, unless it was put with a visit by hand since.
    resumed_under = (
        of_runs.with_only_columns(func.json_extract(runs.details, "$.plan"))
        .where(runs.started_at == sessions.played_at, ~assigned_since)
        .limit(1)
    )
    query = (
        select(
            *seats["session", "seat", "child", "study", "visit", "plan"],
            schema.protocols.c.name.label("protocol"),
            *sessions["protocol_hash", "started_at", "merged_in"],
            schema.PLAYED_AT.label("last_played_at"),
            LOCAL_DAY.label("day"),
            (sessions.status == Status.COMPLETE).label("complete"),
            excluded_reason().is_not(None).label("excluded"),
            assignments.exists().label("assigned"),
            of_runs.with_only_columns(func.group_concat(runs.version.distinct())).label("versions"),
            of_runs.with_only_columns(func.min(cast(runs.blind, Integer))).label("blind"),
            resumed_under.label("resumed_under"),
        )
        .select_from(schema.seats.join(schema.sessions).join(schema.protocols))
        .where(seats.child.in_(children))
    )
    given = defaultdict(list)
    with db.reading() as connection:
        placed = places(connection, children)
        for row in sorted(connection.execute(query), key=lambda row: placed[row.session, row.seat].number):
            session = GivenSession(
                session=row.session,
                seat=row.seat,
                child=row.child,
                study=row.study,
                visit=row.visit,
                plan=row.resumed_under or row.plan,
                protocol=row.protocol,
                protocol_hash=row.protocol_hash,
                started_at=row.started_at,
                played_at=row.last_played_at,
                day=date.fromisoformat(row.day),
                complete=row.complete,
                merged_in=row.merged_in,
                excluded=row.excluded,
                assigned=row.assigned,
                versions=frozenset((row.versions or "").replace(",", " ").split()),
                blind=bool(row.blind),
                first_plan=row.plan,
                judged_at=row.last_played_at if row.resumed_under else row.started_at,
            )
            given[row.child].append(session)
    return given


def given_elsewhere(db: Database, study: str) -> dict[str, list[GivenSession]]:
    """By child, the games that stayed on another laptop for their other players' sake. None of them is a visit."""
    unknown: dict[str, Any] = {
        "visit": None,
        "plan": None,
        "complete": False,
        "merged_in": True,
        "excluded": False,
        "assigned": False,
        "versions": frozenset(),
        "blind": False,
    }
    given = defaultdict(list)
    with db.reading() as connection:
        for game in kept_back_games(connection, study):
            game["day"] = date.fromisoformat(game["day"])
            given[game["child"]].append(GivenSession(**game, **unknown))
    return given


def assign_session(db: Database, given: GivenSession, plan: StoredPlan, visit: str | None) -> None:
    with db.writing() as connection:
        at = next_stamp(connection, schema.assignments, _ASSIGNED.session == given.session)
        row = {"uuid": new_uuid(), "session": given.session, "seat": given.seat, "at": at}
        connection.execute(insert(schema.assignments), row | {"study": plan.study, "visit": visit, "plan": plan.uuid})
        settle_assignment(connection, given.session, given.seat)


def erased_children(db: Database, study: str) -> list[ErasedChild]:
    erased = schema.erased_enrolments
    with db.reading() as connection:
        rows = connection.execute(select(erased).where(erased.c.study == study).order_by("at", "uuid")).all()
    last = {(row.child, row.field): row.value for row in rows}
    children = sorted({row.child for row in rows})
    return [ErasedChild(last.get((child, "arm")), last.get((child, "cluster_mark"))) for child in children]


def log_in_study(db: Database, study: str, kind: str, detail: str) -> None:
    with db.writing() as connection:
        row = {"uuid": new_uuid(), "study": study, "at": utc_text(), "kind": kind, "detail": detail}
        connection.execute(insert(schema.study_log), row)


def study_log(db: Database, study: str) -> list[LogEntry]:
    query = select(*_LOG["at", "kind", "detail"]).where(_LOG.study == study).order_by(_LOG.at, _LOG.uuid)
    with db.reading() as connection:
        return [LogEntry(*row) for row in connection.execute(query)]
