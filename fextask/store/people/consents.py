"""The history of each child's consent, which is append-only.

Each grant records which withdrawals its laptop had at the time, and stands only if it knew of them all. Say a family
withdraws on laptop A on Monday, and on Tuesday somebody enters their old form on laptop B, which has not been merged
since. After a merge the withdrawal stands, although the grant is later. A grant made after that merge does stand.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, func, insert, or_, select, tuple_

from fextask.play.records import Scope
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.database import Database, new_uuid, next_stamp
from fextask.store.people.children import edit_child

_ROWS = schema.consents.c
_RANK = ("ranked_on", "at", "uuid")
_CORRECTION = "consent:"
_GRANTED, _WITHDRAWN = "consent granted", "consent withdrawn"


@dataclass(frozen=True)
class Consent:
    scope: Scope
    granted: bool
    day: str
    form_version: str
    uuid: str
    corrected: bool  # whether the day or the version was changed after it was recorded


@dataclass(frozen=True)
class Spell:
    """A time without consent, by the clocks of the laptops that began and ended it."""

    scope: str
    since: str
    until: str | None
    day: str  # on which the family withdrew, which may be before that was typed in

    def covers(self, moment: datetime) -> bool:
        """A withdrawal that was typed in on a later day counts from the start of its own."""
        typed = datetime.fromisoformat(self.since)
        day = date.fromisoformat(self.day)
        begun = moment >= typed or (day < typed.astimezone().date() and day <= moment.date())
        return begun and (self.until is None or moment < datetime.fromisoformat(self.until))


def insert_consents(
    db: Database, child: str, scopes: Iterable[Scope], granted: bool, day: date, form_version: str
) -> None:
    with db.writing() as connection:
        for scope in scopes:
            at = next_stamp(connection, schema.consents, _ROWS.child == child)
            row = {"uuid": new_uuid(), "child": child, "at": at, "scope": scope, "granted": granted}
            known = connection.execute(select(schema.consents).where(_ROWS.child == child, _ROWS.scope == scope)).all()
            row["knew"] = " ".join(each.uuid for each in known if each.granted != granted)
            counts_from = day if granted else date.today()
            row["ranked_on"] = max([counts_from.isoformat(), *(each.ranked_on for each in known)])
            connection.execute(insert(schema.consents), row | {"day": day.isoformat(), "form_version": form_version})
            log_consent(db, child, scope, granted)


def _knew_of(row: Any, other: Any) -> ColumnElement[bool]:
    """Whether the laptop that recorded `row` already had `other`.

    Rows from before schema 0002 do not say. Between two of those, the later is taken to have known of the earlier.
    """
    ranks_above = tuple_(*row[_RANK]) > tuple_(*other[_RANK])
    return or_(
        func.coalesce(row.knew, "").contains(other.uuid), and_(row.knew.is_(None), other.knew.is_(None), ranks_above)
    )


def _in_force() -> ColumnElement[bool]:
    """For a query on the table of consents: it is a grant that knew of every withdrawal."""
    other = schema.consents.alias().c
    unheard = select(other.uuid).where(other.child == _ROWS.child, other.scope == _ROWS.scope, ~other.granted)
    return and_(_ROWS.granted, ~unheard.where(~_knew_of(_ROWS, other)).correlate(schema.consents).exists())


def _in_order(connection: Connection, child: str | None) -> list[Row[Any]]:
    """By rank, except that the row which stands for a child and scope comes after their others."""
    query = select(schema.consents, _in_force().label("in_force"))
    rows = connection.execute(query.where(_ROWS.child == child) if child else query)
    ranked = sorted(rows, key=lambda row: (row.ranked_on, row.at, row.uuid))
    by_strength = sorted(ranked, key=lambda row: (row.in_force, not row.granted))
    standing = {(row.child, row.scope): row for row in by_strength}
    last = {(row.child, row.scope): row for row in ranked}
    outranked = {row.uuid for key, row in standing.items() if row is not last[key]}
    return sorted(ranked, key=lambda row: row.uuid in outranked)


def consent_history(db: Database, child: str) -> list[Consent]:
    """The last for each scope stands."""
    edits = schema.child_edits.c
    query = select(edits.field, edits.value).where(edits.child == child, edits.field.startswith(_CORRECTION))
    with db.reading() as connection:
        rows = _in_order(connection, child)
        corrections = {field: json.loads(value) for field, value in connection.execute(query.order_by(edits.at))}
    history = []
    for row in rows:
        recorded = [row.day, row.form_version]
        day, version = corrections.get(_CORRECTION + row.uuid, recorded)
        history.append(Consent(Scope(row.scope), row.granted, day, version, row.uuid, [day, version] != recorded))
    return history


def insert_correction(db: Database, child: str, entry: Consent, day: date, form_version: str) -> None:
    """The entry itself stays as it was recorded, so a correction can never change whether consent stands."""
    with db.writing():
        edit_child(db, child, {_CORRECTION + entry.uuid: json.dumps([day.isoformat(), form_version])})
        log(db, "consent corrected", child, entry.scope)


def clashes(connection: Connection) -> set[tuple[str, str, str]]:
    """The child, scope and UUID of each grant that crossed with a withdrawal.

    That is, one laptop recorded the grant and another the withdrawal, and neither had yet heard of the other's entry.
    """
    other = schema.consents.alias().c
    query = select(_ROWS.child, _ROWS.scope, _ROWS.uuid).where(
        other.child == _ROWS.child,
        other.scope == _ROWS.scope,
        _ROWS.granted,
        ~other.granted,
        ~_knew_of(_ROWS, other),
        ~_knew_of(other, _ROWS),
    )
    return {(child, scope, grant) for child, scope, grant in connection.execute(query)}


def withdrawn_spells(db: Database, scopes: Collection[Scope]) -> dict[str, list[Spell]]:
    """By child, each withdrawal of these scopes, with the first grant that knew of it."""
    later = schema.consents.alias().c
    undone = select(func.min(later.at)).where(
        later.child == _ROWS.child, later.scope == _ROWS.scope, later.granted, _knew_of(later, _ROWS)
    )
    query = select(*_ROWS["child", "scope", "at"], undone.scalar_subquery(), _ROWS.day).where(
        ~_ROWS.granted, _ROWS.scope.in_(scopes)
    )
    spells = defaultdict(list)
    with db.reading() as connection:
        for child, *spell in connection.execute(query.order_by(_ROWS.at)):
            spells[child].append(Spell(*spell))
    return spells


def honour_logged_withdrawals(db: Database, among: Collection[str] | None = None) -> None:
    """Withdraw again any consent that stands although the audit log's last entry for it is a withdrawal.

    This happens if a restore drops a child, and a merge then brings them back from before they withdrew.
    """
    rows = schema.audit_log.c
    with db.writing() as connection:
        entries = connection.execute(
            select(schema.audit_log).where(rows.action.in_([_GRANTED, _WITHDRAWN])).order_by(rows.at)
        )
        latest = {(entry.child, entry.detail): entry for entry in entries}
        for (child, scope), last in latest.items():
            if last.action != _WITHDRAWN or (among is not None and child not in among):
                continue
            history = [each for each in consent_history(db, child) if each.scope == scope]
            if history and history[-1].granted:
                insert_consents(
                    db, child, [Scope(scope)], False, date.fromisoformat(last.at[:10]), history[-1].form_version
                )


def standing_consents(connection: Connection, child: str | None = None) -> dict[tuple[str, str], Row[Any]]:
    """The row that stands for each child and scope."""
    return {(row.child, row.scope): row for row in _in_order(connection, child)}


def log_consent(db: Database, child: str, scope: str, granted: bool) -> None:
    log(db, _GRANTED if granted else _WITHDRAWN, child, scope)


def may_be_studied() -> ColumnElement[bool]:
    """For a query that includes the table of children.

    Guests, who have no row there, need no consent. Nor do simulated children, though they can act out a withdrawal.
    """
    children = schema.children.c
    own = select(_ROWS.uuid).where(_ROWS.child == children.uuid, _ROWS.scope == Scope.RESEARCH.value)
    return or_(children.uuid.is_(None), own.where(_in_force()).exists(), and_(children.simulated, ~own.exists()))


def studied_children(connection: Connection) -> set[str]:
    return set(connection.scalars(select(schema.children.c.uuid).where(may_be_studied())))


def count_without_research_consent(db: Database, among: Sequence[str] = ()) -> int:
    query = select(func.count()).select_from(schema.children).where(~may_be_studied())
    with db.reading() as connection:
        return connection.execute(query.where(schema.children.c.uuid.in_(among)) if among else query).scalar_one()
