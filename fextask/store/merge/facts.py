"""Merge the "facts", which are all the records but sessions: children, their entries, studies, links and erasures.

These rows are only ever added, and each has its own key. So merging them is mostly adding the rows that the target
lacks.
"""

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


def read_facts(connection: Connection, with_tickets: bool = False) -> Facts:
    """Tickets hold secret keys, so they are left out unless they are asked for."""
    tables = (schema.links, schema.erasures, schema.children, *OF_A_CHILD, *OF_NO_CHILD, schema.erased_enrolments)
    left_out = () if with_tickets else (schema.tickets,)
    return {table: [] if table in left_out else rows_of(connection, select(table)) for table in tables}


def absorb(connection: Connection, facts: Facts, changes: Changes) -> None:
    """Add to this database the facts that it lacks, and record in `changes` what that did.

    The order matters. Say that two laptops each registered Anna, that one linked the two records as one child, and that
    the other erased her. Links come first, so that the erasure reaches both of her UUIDs. Erasures come next, so that
    none of her rows is written. Then comes everything else.
    """
    changes.rows += _insert_missing(connection, schema.links, facts.get(schema.links, []))
    apply_links(connection)
    kept = kept_uuids(connection)
    erased = _apply_erasures(connection, facts.get(schema.erasures, []), kept, changes)
    present = _add_children(connection, facts.get(schema.children, []), kept, erased, changes)

    for table in OF_NO_CHILD:
        if table is not schema.outcome_directions:
            changes.rows += _insert_missing(connection, table, facts.get(table, []))

    removals = all_removals(connection)
    drop_removed(connection, removals)
    for table in OF_A_CHILD:
        rows = [_under_kept_uuid(row, kept) for row in facts.get(table, [])]
        wanted = [row for row in rows if row["child"] in present and not is_removed(row, removals)]
        changes.rows += _insert_missing(connection, table, wanted)

    # An outcome's name is typed text, so it is taken only if a child in this database has such an outcome.
    measured = outcome_names(connection)
    directions = [row for row in facts.get(schema.outcome_directions, []) if row["name"] in measured]
    changes.rows += _insert_missing(connection, schema.outcome_directions, directions)

    # A study still counts its erased children, by arm and by cluster.
    enrolments = facts.get(schema.enrolments, []) + facts.get(schema.erased_enrolments, [])
    of_erased = [
        _under_kept_uuid(row, kept) for row in enrolments if row["field"] in COUNTED_FIELDS and row["child"] in erased
    ]
    changes.rows += _insert_missing(connection, schema.erased_enrolments, of_erased)
    settle_children(connection)


def _under_kept_uuid(row: Row, kept: dict[str, str]) -> Row:
    """Of two records that were linked as one child, one UUID is kept, and the other's rows move to it."""
    return row | {"child": kept.get(row["child"], row["child"])}


def _add_children(
    connection: Connection, incoming: list[Row], kept: dict[str, str], erased: set[str], changes: Changes
) -> set[str]:
    """Returns the UUIDs of all the children who are here afterwards."""
    created_at = {row.uuid: row.created_at for row in connection.execute(select(schema.children))}
    for row in incoming:
        child = kept.get(row["uuid"]) or row["uuid"]
        if child in created_at and row["created_at"] < created_at[child]:
            keep_earlier(connection, child, row["created_at"])
        elif child not in created_at and child not in erased:
            # `settle_children` fills these in, once the child's edits have arrived.
            unsettled = {"uuid": child, "code": "", "shared_code": None, "archived": False}
            connection.execute(insert(schema.children), row | unsettled)
            created_at[child] = row["created_at"]
            changes.children.add(child)
    return set(created_at)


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
    """Insert the rows whose primary key the table lacks. Returns how many."""
    if not rows:
        return 0
    keys = table.primary_key.columns
    present = {tuple(row) for row in connection.execute(select(*keys))}
    by_key = {tuple(row[key.name] for key in keys): row for row in rows}
    new = [row for key, row in by_key.items() if key not in present]
    if new:
        connection.execute(insert(table), new)
    return len(new)
