"""Write an import in bulk, and take it back.

All the rows of an import have one time stamp. Only that is kept for undoing it, and it tells nothing of any child.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Table, bindparam, delete, select

from fextask.children.outcome_queries import OutsideOutcome, insert_outcomes, select_outcomes
from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp, utc_text
from fextask.store.laptop import laptop_value, set_laptop_value
from fextask.store.ownership import OF_A_CHILD
from fextask.store.people.ages import correct_enrolled_ages, settle_ages
from fextask.store.people.children import Child
from fextask.store.people.identity import kept_uuids, settle_children
from fextask.store.played.selection import Selection

_PERSONAL = schema.personal.c
_EDITS = schema.child_edits.c
_OUTCOMES = schema.outcomes.c
_DETAILS = ("name", "born", "class_name")


class ImportKind(StrEnum):
    ROSTER = "roster"
    OUTCOMES = "outcomes"
    COVARIATES = "covariates"


class RosterUndone(NamedTuple):
    removed: int
    kept: list[str]  # the IDs of those who have been given other records since
    details_cleared: int
    classes_put_back: int


class OutcomesUndone(NamedTuple):
    withdrawn: int
    put_back: int  # to the value that the import replaced
    changed_since: int


def last_import(db: Database, kind: ImportKind) -> str | None:
    """The stamp of the latest import that stored anything, until it is undone."""
    return laptop_value(db, f"import of {kind}")


def set_last_import(db: Database, kind: ImportKind, stamp: str | None) -> None:
    set_laptop_value(db, f"import of {kind}", stamp)


def write_roster(db: Database, new: Sequence[Child], gains: Mapping[str, Mapping[str, str]]) -> None:
    """`gains` has, by UUID, the names and birth dates that registered children lacked, and their new classes."""
    if not (new or gains):
        return
    with db.writing() as connection:
        replaceable = _PERSONAL.value.is_(None) | (_PERSONAL.field == "class_name")
        at = next_stamp(connection, schema.personal, replaceable)
        same = {"simulated": False, "archived": False, "created_at": utc_text()}
        _insert(connection, schema.children, [same | {"uuid": child.uuid, "code": child.code} for child in new])
        _insert(connection, schema.child_edits, [_edit(child.uuid, at, "code", child.code) for child in new])
        details = [(child.uuid, field, getattr(child, field)) for child in new for field in _DETAILS]
        details += [(child, field, value) for child, gained in gains.items() for field, value in gained.items()]
        rows = [_edit(child, at, field, str(value)) for child, field, value in details if value]
        _insert(connection, schema.personal, rows)
        births = {child: date.fromisoformat(gained["born"]) for child, gained in gains.items() if "born" in gained}
        _correct_ages(connection, births)
        set_last_import(db, ImportKind.ROSTER, at)


def write_outcomes(db: Database, outcomes: Sequence[OutsideOutcome]) -> None:
    with db.writing():
        if at := insert_outcomes(db, outcomes):
            set_last_import(db, ImportKind.OUTCOMES, at)


def undo_roster(db: Database, at: str) -> RosterUndone:
    """Delete the children it added who have no other record, and give the others the details that they had before.

    This is no erasure. That would reach other laptops, where the same children may have played by now.
    """
    with db.writing() as connection:
        added = set(connection.scalars(select(_EDITS.child).where(_EDITS.at == at, _EDITS.field == "code")))
        in_use = _in_use(db, connection, at)
        if unused := [{"child": child} for child in added - in_use]:
            connection.execute(delete(schema.children).where(schema.children.c.uuid == bindparam("child")), unused)
            settle_children(connection)
        details = select(schema.personal).where(_PERSONAL.field.in_(_DETAILS))
        history = connection.execute(details.order_by(_PERSONAL.at, _PERSONAL.uuid)).all()
        before = {row.child: row.value for row in history if row.field == "class_name" and row.at < at}
        latest = {(row.child, row.field): row for row in history}
        filled = [row for row in latest.values() if row.at == at and row.child not in added]
        classes = [row for row in filled if row.field == "class_name"]
        edits = [_edit(row.child, _just_after(at), row.field, None) for row in filled if row.field != "class_name"]
        edits += [_edit(row.child, _just_after(at), row.field, before.get(row.child)) for row in classes]
        _insert(connection, schema.personal, edits)
        _correct_ages(connection, {row.child: None for row in filled if row.field == "born"})
        kept = [row.code for row in connection.execute(select(schema.children)) if row.uuid in added]
    return RosterUndone(len(unused), sorted(kept), len(filled) - len(classes), len(classes))


def undo_outcomes(db: Database, at: str) -> OutcomesUndone:
    """Give each value that nobody has changed since a later entry, with what stood there before."""
    with db.writing() as connection:
        histories: defaultdict[tuple[str, str, str], list[Row[Any]]] = defaultdict(list)
        for row in connection.execute(select(schema.outcomes).order_by(_OUTCOMES.at, _OUTCOMES.uuid)):
            histories[row.child, row.day, row.name].append(row)
        imported = [rows for rows in histories.values() if any(row.at == at for row in rows)]
        entries = []
        for *earlier, latest in imported:
            if latest.at == at:
                before = earlier[-1].value if earlier else None
                entries.append(latest._asdict() | {"uuid": new_uuid(), "at": _just_after(at), "value": before})
        _insert(connection, schema.outcomes, entries)
    withdrawn = sum(entry["value"] is None for entry in entries)
    return OutcomesUndone(withdrawn, len(entries) - withdrawn, len(imported) - len(entries))


def _in_use(db: Database, connection: Connection, at: str) -> set[str]:
    """Children with any record that the import of this stamp did not write. A withdrawn outcome is none."""
    children = {*kept_uuids(connection), *(each.child for each in select_outcomes(db, Selection()))}
    for table in (*OF_A_CHILD, schema.seats):
        if table is not schema.outcomes:
            query = select(table.c.child).distinct()
            written_by_imports = table in (schema.personal, schema.child_edits)
            children.update(connection.scalars(query.where(table.c.at != at) if written_by_imports else query))
    return children


def _just_after(at: str) -> str:
    """The stamp for undoing an import: a microsecond after it, and not now.

    Say that laptop A imports a value, laptop B gets it and corrects it, and then A undoes the import. When they merge,
    the later entry wins, and that should be B's correction.
    """
    return utc_text(datetime.fromisoformat(at) + timedelta(microseconds=1))


def _correct_ages(connection: Connection, births: Mapping[str, date | None]) -> None:
    if births:
        settle_ages(connection)
        for child in births.keys() & set(connection.scalars(select(schema.enrolments.c.child))):
            correct_enrolled_ages(connection, child, births[child])


def _edit(child: str, at: str, field: str, value: str | None) -> dict[str, Any]:
    return {"uuid": new_uuid(), "child": child, "at": at, "field": field, "value": value}


def _insert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Straight to SQLite, since SQLAlchemy's work on each row would double the time for which the lock is held."""
    if rows:
        columns = ", ".join(rows[0])
        marks = ", ".join(f":{name}" for name in rows[0])
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({columns}) VALUES ({marks})", rows)
