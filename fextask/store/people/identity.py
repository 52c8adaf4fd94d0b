"""Who is who: an ID that two children share, and two UUIDs that are one child."""

from collections import Counter

from sqlalchemy import Connection, delete, insert, select, update

from fextask.store import schema
from fextask.store.ownership import OF_A_CHILD

_CHILDREN = schema.children.c


def settle_children(connection: Connection) -> None:
    """Copy each child's latest ID and `archived` to their own row, where they are indexed, and mark shared IDs."""
    edits = select(schema.child_edits).where(schema.child_edits.c.field.in_(["code", "archived"]))
    in_order = sorted(connection.execute(edits), key=lambda row: (row.at, row.uuid))
    latest = {(row.child, row.field): row.value for row in in_order}
    holders = Counter(code for (_, field), code in latest.items() if field == "code")
    for child in connection.execute(select(schema.children)).all():
        code = latest.get((child.uuid, "code"), "")  # a server keeps no ID for a child who has withdrawn
        shared = holders[code] > 1
        settled = {
            "code": f"{code}#{child.uuid[:8]}" if shared else code,
            "shared_code": code if shared else None,
            "archived": latest.get((child.uuid, "archived")) == "True",
        }
        if any(getattr(child, name) != value for name, value in settled.items()):
            connection.execute(update(schema.children).where(_CHILDREN.uuid == child.uuid).values(settled))


def kept_uuids(connection: Connection) -> dict[str, str]:
    """For each linked UUID, the lowest of those that it is linked to by any chain."""
    groups: dict[str, set[str]] = {}
    for one, other in connection.execute(select(schema.links)):
        joined = groups.get(one, {one}) | groups.get(other, {other})
        groups.update(dict.fromkeys(joined, joined))
    return {each: min(group) for each, group in groups.items()}


def apply_links(connection: Connection) -> None:
    """Move the rows of linked children to the UUID that is kept."""
    kept = kept_uuids(connection)
    erased = schema.erased_enrolments
    for old in set(connection.scalars(select(erased.c.child))):
        if kept.get(old, old) != old:
            connection.execute(update(erased).where(erased.c.child == old).values(child=kept[old]))
    present = {row.uuid: row._asdict() for row in connection.execute(select(schema.children)) if row.uuid in kept}
    for old, row in list(present.items()):
        if (new := kept[old]) == old:
            continue
        if new not in present:
            present[new] = row | {"uuid": new}
            connection.execute(insert(schema.children), present[new])
        keep_earlier(connection, new, row["created_at"])
        for table in (*OF_A_CHILD, schema.seats):
            connection.execute(update(table).where(table.c.child == old).values(child=new))
        connection.execute(delete(schema.children).where(_CHILDREN.uuid == old))


def keep_earlier(connection: Connection, child: str, created_at: str) -> None:
    later = (_CHILDREN.uuid == child, _CHILDREN.created_at > created_at)
    connection.execute(update(schema.children).where(*later).values(created_at=created_at))
