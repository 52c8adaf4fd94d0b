"""Merge all but the sessions: links, then erasures, then the union of the append-only rows."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, Table, insert, select

from fextask.store import schema
from fextask.store.database import Row, rows_of
from fextask.store.ownership import OF_A_CHILD, OF_NO_CHILD
from fextask.store.people.enrolments import COUNTED_FIELDS
from fextask.store.people.entries import all_removals, drop_removed, is_removed
from fextask.store.people.erased_ids import ids_ever_held
from fextask.store.people.erasure import delete_child, erased_uuids, outcome_names
from fextask.store.people.identity import apply_links, keep_earlier, kept_uuids, settle_children

Facts = dict[Table, list[Row]]


@dataclass
class Changes:
    """What a merge did to its target."""

    children: set[str] = field(default_factory=set)
    erased: set[str] = field(default_factory=set)
    erased_ids: set[str] = field(default_factory=set)  # as typed
    withdrawn: set[str] = field(default_factory=set)
    granted_again: set[str] = field(default_factory=set)
    clashed: set[tuple[str, str]] = field(default_factory=set)  # children and scopes whose withdrawal beat a grant
    sessions: int = 0
    rows: int = 0  # of any other kind
    diverged: list[str] = field(default_factory=list)  # sessions that went on differently in the two copies

    def __bool__(self) -> bool:
        return bool(self.children or self.erased or self.sessions or self.rows)


def read_facts(connection: Connection) -> Facts:
    tables = (schema.links, schema.erasures, schema.children, *OF_A_CHILD, *OF_NO_CHILD, schema.erased_enrolments)
    return {table: rows_of(connection, select(table)) for table in tables}


def absorb(connection: Connection, facts: Facts, changes: Changes) -> None:
    changes.rows += _insert_missing(connection, schema.links, facts.get(schema.links, []))
    apply_links(connection)
    kept = kept_uuids(connection)
    erased = _apply_erasures(connection, facts.get(schema.erasures, []), kept, changes)

    present = {row.uuid: row.created_at for row in connection.execute(select(schema.children))}
    for row in facts.get(schema.children, []):
        child = kept.get(row["uuid"]) or row["uuid"]
        if child in present and row["created_at"] < present[child]:
            keep_earlier(connection, child, row["created_at"])
        elif child not in present and child not in erased:
            unsettled = {"uuid": child, "code": "", "shared_code": None, "archived": False}
            connection.execute(insert(schema.children), row | unsettled)
            present[child] = row["created_at"]
            changes.children.add(child)
    for table in OF_NO_CHILD:
        if table is not schema.outcome_directions:
            changes.rows += _insert_missing(connection, table, facts.get(table, []))
    removals = all_removals(connection)
    drop_removed(connection, removals)
    for table in OF_A_CHILD:
        moved = (row | {"child": kept.get(row["child"], row["child"])} for row in facts.get(table, []))
        wanted = [row for row in moved if row["child"] in present and not is_removed(row, removals)]
        changes.rows += _insert_missing(connection, table, wanted)
    measured = outcome_names(connection)  # any other name may be an erased child's, or that of one who stays behind
    directions = [row for row in facts.get(schema.outcome_directions, []) if row["name"] in measured]
    changes.rows += _insert_missing(connection, schema.outcome_directions, directions)
    counted = (
        row | {"child": kept.get(row["child"], row["child"])}
        for table in (schema.enrolments, schema.erased_enrolments)
        for row in facts.get(table, [])
        if row["field"] in COUNTED_FIELDS and row["child"] in erased
    )
    changes.rows += _insert_missing(connection, schema.erased_enrolments, list(counted))
    settle_children(connection)


def _apply_erasures(connection: Connection, incoming: list[Row], kept: dict[str, str], changes: Changes) -> set[str]:
    """Erasing a child under any of their UUIDs erases them under all."""
    named = erased_uuids(connection) | {row["child"] for row in incoming}
    erased = named | {kept.get(each, each) for each in named}
    erased |= {each for each, root in kept.items() if root in erased}
    changes.rows += _insert_missing(connection, schema.erasures, [{"child": each} for each in sorted(erased)])
    for child in erased.intersection(connection.scalars(select(schema.children.c.uuid))):
        changes.erased_ids |= ids_ever_held(connection, child)
        delete_child(connection, child)
        changes.erased.add(child)
    return erased


def _insert_missing(connection: Connection, table: Table, rows: list[Row]) -> int:
    if not rows:
        return 0
    keys = table.primary_key.columns
    present = {tuple(row) for row in connection.execute(select(*keys))}
    by_key = {tuple(row[key.name] for key in keys): row for row in rows}
    new = [row for key, row in by_key.items() if key not in present]
    if new:
        connection.execute(insert(table), new)
    return len(new)
