"""The caseload's rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, ScalarSelect, Select, Table, func, insert, or_, select

from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp, utc_text
from fextask.store.people.ages import correct_enrolled_ages, settle_ages
from fextask.store.people.class_spellings import class_key
from fextask.store.people.identity import settle_children

_CHILDREN = schema.children.c
_PERSONAL = ("name", "born", "class_name", "note")


@dataclass(frozen=True)
class Child:
    uuid: str
    code: str
    name: str | None
    born: date | None
    simulated: bool
    archived: bool = False
    settings: str | None = None  # JSON: how this child's sessions are usually given
    shared_code: str | None = None  # the typed ID, while another child has it too
    class_name: str | None = None


def insert_child(
    db: Database, code: str, name: str | None, born: date | None, simulated: bool, class_name: str | None = None
) -> Child:
    child = Child(new_uuid(), code, name, born, simulated, class_name=class_name)
    with db.writing() as connection:
        row = {"uuid": child.uuid, "code": code, "simulated": simulated, "archived": False, "created_at": utc_text()}
        connection.execute(insert(schema.children), row)
        for field, value in (("code", code), ("name", name), ("born", born), ("class_name", class_name)):
            if value:
                _append(connection, child.uuid, field, value)
    return child


def edit_child(db: Database, child: str, changes: Mapping[str, Any]) -> None:
    with db.writing() as connection:
        for field, value in changes.items():
            _append(connection, child, field, value)
        if changes.keys() & {"code", "archived"}:
            settle_children(connection)
        if "born" in changes:
            settle_ages(connection, child)
            correct_enrolled_ages(connection, child, changes["born"])


def latest_edit(db: Database, child: str, field: str) -> tuple[str, str] | None:
    """The edit's own UUID, and its value."""
    rows = schema.child_edits.c
    query = select(rows.uuid, rows.value).where(rows.child == child, rows.field == field)
    with db.reading() as connection:
        row = connection.execute(query.order_by(rows.at.desc(), rows.uuid.desc()).limit(1)).first()
    return (row.uuid, row.value) if row else None


def all_edits(db: Database, field: str, children: Collection[str]) -> dict[str, list[str]]:
    """By child, every value that a field has been given, oldest first."""
    rows = schema.child_edits.c
    query = select(rows.child, rows.value).where(rows.field == field, rows.child.in_(children))
    found: dict[str, list[str]] = {}
    with db.reading() as connection:
        for child, value in connection.execute(query.order_by(rows.at, rows.uuid)):
            found.setdefault(child, []).append(value)
    return found


def _append(connection: Connection, child: str, field: str, value: Any) -> None:
    table = schema.personal if field in _PERSONAL else schema.child_edits
    row = {"uuid": new_uuid(), "child": child, "at": next_stamp(connection, table, table.c.child == child)}
    connection.execute(insert(table), row | {"field": field, "value": None if value is None else str(value)})


def _latest(table: Table, field: str) -> ScalarSelect[str]:
    rows = table.c
    matching = select(rows.value).where(rows.child == _CHILDREN.uuid, rows.field == field)
    return matching.order_by(rows.at.desc(), rows.uuid.desc()).limit(1).scalar_subquery()


def _everyone() -> Select[Any]:
    facts = (_latest(schema.personal, "name"), _latest(schema.personal, "born"))
    columns = (
        *_CHILDREN["uuid", "code"],
        *facts,
        *_CHILDREN["simulated", "archived"],
        _latest(schema.child_edits, "settings"),
        _CHILDREN.shared_code,
        _latest(schema.personal, "class_name"),
    )
    # A study's child who withdrew before this laptop heard of them has a row with no ID, which is never listed.
    return select(*columns).where(_CHILDREN.code != "").order_by(_CHILDREN.code)


def _read(db: Database, query: Select[Any]) -> list[Child]:
    with db.reading() as connection:
        rows: Sequence[Any] = connection.execute(query).all()
    return [
        Child(uuid, code, name, date.fromisoformat(born) if born else None, *rest)
        for uuid, code, name, born, *rest in rows
    ]


def select_children(db: Database, code: str | None = None) -> list[Child]:
    """Everyone, or all who have this ID. After a merge, several children may have the same one."""
    answers = or_(_CHILDREN.code == code, _CHILDREN.shared_code == code)
    return _read(db, _everyone() if code is None else _everyone().where(answers))


def codes_by_uuid(db: Database) -> dict[str, str]:
    """Everyone's ID. It is much quicker than `select_children`, which looks up each child's latest details."""
    query = select(_CHILDREN.uuid, _CHILDREN.code).where(_CHILDREN.code != "")
    with db.reading() as connection:
        return {row.uuid: row.code for row in connection.execute(query)}


def sharing_an_id(db: Database) -> list[Child]:
    return _read(db, _everyone().where(_CHILDREN.shared_code.is_not(None)))


def anyone_erased(db: Database) -> bool:
    with db.reading() as connection:
        return connection.scalar(select(schema.erasures.c.child).limit(1)) is not None


def child_by_uuid(db: Database, uuid: str) -> Child | None:
    return next(iter(_read(db, _everyone().where(_CHILDREN.uuid == uuid))), None)


def class_names(db: Database) -> list[str]:
    """Those that have a child who is not archived. A class that two laptops spelled differently is given once."""
    by_key: dict[str, str] = {}
    for name in _class_spellings(db, archived=False):
        by_key.setdefault(class_key(name), name)
    return list(by_key.values())


def _class_spellings(db: Database, archived: bool) -> list[str]:
    name = _latest(schema.personal, "class_name")
    query = select(name).select_from(schema.children).where(_CHILDREN.archived == archived).distinct()
    with db.reading() as connection:
        return sorted(each for each in connection.scalars(query) if each)


def search_children(
    db: Database, text: str, archived: bool, skip: int, count: int, class_name: str | None = None
) -> list[Child]:
    """By ID or name, ignoring case and accents."""
    query = _everyone().where(_CHILDREN.archived == archived)
    if class_name:
        spellings = [each for each in _class_spellings(db, archived) if class_key(each) == class_key(class_name)]
        query = query.where(_latest(schema.personal, "class_name").in_(spellings))
    if text:
        places = (_CHILDREN.code, _latest(schema.personal, "name"))
        query = query.where(or_(*(func.instr(func.folded(place), func.folded(text)) > 0 for place in places)))
    return _read(db, query.offset(skip).limit(count))


def written_alike(db: Database, child: Child) -> list[str]:
    """Other children's IDs that differ from this one's only in case, accents or apostrophes."""
    alike = (func.folded(_CHILDREN.code) == func.folded(child.code), _CHILDREN.code != child.code)
    with db.reading() as connection:
        return list(connection.scalars(select(_CHILDREN.code).where(*alike).order_by(_CHILDREN.code)))
