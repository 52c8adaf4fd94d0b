"""Sessions as a flat table, with a row for each human seat.

Some columns, such as `trained` and `setup_changed`, depend on the child's earlier sessions, selected or not.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta, timezone
from typing import Any

import pandas as pd
from sqlalchemy import Integer, Table, Text, and_, case, cast, func, null, or_, select, true

from fextask.children.phases import Phases, phases_of
from fextask.play.records import Lapse, Verdict
from fextask.stats.device_kinds import LAPTOP
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.ownership import task_tables
from fextask.store.people.clusters import first_spellings
from fextask.store.people.enrolments import of_enrolment, study_names
from fextask.store.people.months import age_months, born_about
from fextask.store.played.chronology import Place, in_each_childs_order, places
from fextask.store.played.selection import Selection, select_seats, what_conditions, yes_no_as_int
from fextask.store.played.sessions import excluded_reason

_SESSIONS, _SEATS, _PROTOCOLS = schema.sessions, schema.seats, schema.protocols
_STORED = ("protocol_hash", "status", "stop_reason", "seed", "version")
_ENROLMENT = {"group": "arm", "start": "start", "age_at_start": "age_months"}
COLUMNS = (
    "child",
    "session",
    "seat",
    "protocol",
    "game",
    "purpose",
    "started",
    "age_months",
    "simulated",
    *_STORED,
    "active_minutes",
    "device",
    "input",
    "language",
    "operator",
    "accommodations",
    "runs",
    "frame_ms",
    "sound",
    "phase",
    "trained",
    "setup_changed",
    "faults",
    "rig_warnings",
    "excluded_reason",
    "study",
    "site",
    "group",
    "visit",
    "answered",
    "form",
    "played",
    "sequence",
    "clock_suspect",
    "input_method",
    "cluster",
    "device_kind",
    "unsupervised",
)


def session_frame(db: Database, selection: Selection) -> pd.DataFrame:
    with db.reading() as connection:
        studies = study_names(db)
        placed = places(connection, _children_in(selection))
        stored = connection.execute(_query(selection, task_tables(connection))).all()
        phases = phases_of(db, {row.child_uuid for row in stored if row.child_uuid})
        rows: list[dict[str, Any]] = [
            _readable(row._asdict(), placed.get((row.session, row.seat)), phases.get(row.child_uuid))
            | {"study": studies.get(row.study)}
            for row in stored
        ]
        spellings = first_spellings(connection) if any(row["cluster"] for row in rows) else {}
    for row in rows:
        row["cluster"] = spellings.get((row["study_uuid"], row["cluster"]))
    in_order = in_each_childs_order(rows, lambda row: row["child_uuid"], lambda row: row["sequence"] or 0)
    return pd.DataFrame([row for row in _with_history(in_order) if row["selected"]], columns=list(COLUMNS))


def _children_in(selection: Selection) -> Any:
    return select_seats(selection, _SEATS.c.child).order_by(None).correlate(None)


def _query(selection: Selection, of_tasks: Sequence[Table]) -> Any:
    """The selected sessions, and all other sessions of the same children."""
    runs, events = schema.runs.c, schema.events.c

    def of_runs(value: Any) -> Any:
        return select(value).where(runs.session == _SESSIONS.c.uuid).scalar_subquery()

    def answered_with(rows: Any) -> Any:
        own = (rows.session == _SESSIONS.c.uuid, rows.seat == _SEATS.c.seat)
        return select(func.group_concat(rows.input.distinct())).where(*own).scalar_subquery()

    faults = select(func.group_concat(events.kind.distinct())).where(
        events.session == _SESSIONS.c.uuid, or_(events.kind.endswith("_lost"), events.kind.in_(list(Lapse)))
    )
    # The first release did not record it, and had one method for Linux and one for the rest.
    system = func.json_extract(runs.details, "$.system", type_=Text)
    unrecorded = case((system.startswith("Linux"), "x11"), (system.is_not(None), "polling"))
    method = func.coalesce(func.json_extract(runs.details, "$.input"), unrecorded)
    # Only a tablet's runs record these two.
    kind = func.coalesce(func.json_extract(runs.details, "$.kind"), LAPTOP)
    alone = case((func.json_extract(runs.details, "$.supervised") == 0, 1), else_=0)
    selected = and_(true(), *what_conditions(selection))
    query = select_seats(
        selection.whoever(),
        schema.children.c.code.label("child"),
        _SEATS.c.child.label("child_uuid"),
        _SESSIONS.c.uuid.label("session"),
        _PROTOCOLS.c.name.label("protocol"),
        *_PROTOCOLS.c["game", "purpose"],
        func.json_extract(_PROTOCOLS.c.resolved, "$.form[0].name").label("form"),
        *_SEATS.c["seat", "age_months", "study", "visit"],
        *(of_enrolment(field).label(label) for label, field in _ENROLMENT.items()),
        _SEATS.c.study.label("study_uuid"),
        func.coalesce(of_enrolment("allocated_site"), of_enrolment("site")).label("site"),
        func.coalesce(of_enrolment("allocated_in"), of_enrolment("cluster")).label("cluster"),
        *_SESSIONS.c[(*_STORED, "settings", "started_at", "utc_offset_minutes")],
        schema.PLAYED_AT.label("played_at"),
        yes_no_as_int(_SESSIONS.c.simulated),
        excluded_reason().label("excluded_reason"),
        selected.label("selected"),
        (_SESSIONS.c.active_ms / 60_000).label("active_minutes"),
        of_runs(func.group_concat(runs.device.distinct())).label("device"),
        of_runs(func.group_concat(kind.distinct())).label("device_kind"),
        of_runs(func.coalesce(func.max(alone), 0)).label("unsupervised"),
        of_runs(func.group_concat(method.distinct())).label("input_method"),
        of_runs(func.json_group_array(func.json_extract(runs.details, "$.operator"))).label("resumed_by"),
        of_runs(func.count()).label("runs"),
        of_runs(func.max(runs.frame_ms)).label("frame_ms"),
        of_runs(func.min(cast(runs.sound, Integer))).label("sound"),
        of_runs(func.group_concat(runs.checks, "\n", type_=Text)).label("checks"),
        faults.scalar_subquery().label("faults"),
        func.coalesce(*(answered_with(table.c) for table in of_tasks if "input" in table.c), null()).label("input"),
    )
    return query.where(or_(selected, _SEATS.c.child.in_(_children_in(selection))))


def _readable(row: dict[str, Any], place: Place | None, phases: Phases | None) -> dict[str, Any]:
    """`place` is where the session comes among the child's, and is None for a guest."""
    settings = row["settings"]
    zone = timezone(timedelta(minutes=row["utc_offset_minutes"]))
    usual = {"deadline_factor": 1}
    aids = [
        name if value is True else f"{name}={value:g}"
        for name, value in settings["accommodations"].items()
        if value != usual.get(name, 0)
    ]
    faults = sorted(row["faults"].split(",")) if row["faults"] else []
    checks = [check for run in (row["checks"] or "").splitlines() for check in json.loads(run)]
    warnings = {check["name"].replace(" ", "_") for check in checks if check["status"] == Verdict.WARN}
    started, played = (datetime.fromisoformat(row[name]).astimezone(zone) for name in ("started_at", "played_at"))
    operators = [settings["operator"], *json.loads(row["resumed_by"])]
    misdated = place is not None and place.misdated
    in_force = phases.in_force(played.date(), row["session"]) if phases and not misdated else None
    age = row["age_months"]
    if age is None and row["age_at_start"]:  # a study's other laptops need not know the birth date
        age = age_months(born_about(int(row["age_at_start"]), date.fromisoformat(row["start"])), played.date())
    return row | {
        "age_months": None if misdated else age,
        "phase": in_force.phase.value if in_force else None,
        "answered": int(row["input"] is not None),
        "played": played.isoformat(timespec="seconds"),
        "sequence": place and place.number,
        "clock_suspect": int(place is not None and place.suspect),
        "sound": row["sound"] and int("sound_lost" not in faults),
        "faults": " ".join(faults) or None,
        "rig_warnings": " ".join(sorted(warnings)) or None,
        "started": started.isoformat(timespec="seconds"),
        "device": row["device"] and "+".join(sorted(row["device"].split(","))),
        "device_kind": "+".join(sorted((row["device_kind"] or LAPTOP).split(","))),
        "input": "+".join(sorted((row["input"] or settings["input"]).split(","))),
        "input_method": row["input_method"] and "+".join(sorted(row["input_method"].split(","))),
        "language": settings["language"],
        "operator": "+".join(dict.fromkeys(filter(None, operators))) or None,
        "accommodations": " ".join(aids) or None,
    }


def _with_history(rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Add `trained` and `setup_changed`. Each child's rows must be in order of time."""
    trained: set[str] = set()
    setups: dict[tuple[str, str], tuple[Any, ...]] = {}
    for row in rows:
        touch_method = "touch" in row["input"] and row["input_method"]  # at contact, or as the finger lifts
        # A child takes whichever of the class's tablets is free, so those of one kind count as one device.
        device = row["device"] if row["device_kind"] == LAPTOP else row["device_kind"]
        child, setup = row["child_uuid"], (device, row["input"], touch_method, row["accommodations"])
        changed = setups.get((child, row["protocol"]), setup) != setup
        if child:
            setups[child, row["protocol"]] = setup
            if row["purpose"] == "training" and row["answered"]:
                trained.add(child)
        yield row | {
            "trained": int(child in trained),
            "setup_changed": int(changed),
        }
