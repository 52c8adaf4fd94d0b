"""The history of each child's consent, which is append-only."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, insert, or_, select

from fextask.records import Scope
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.database import Database, new_uuid, next_stamp

_ROWS = schema.consents.c
_RANK = (_ROWS.ranked_on, _ROWS.at, _ROWS.uuid)
_GRANTED, _WITHDRAWN = "consent granted", "consent withdrawn"


@dataclass(frozen=True)
class Consent:
    scope: Scope
    granted: bool
    day: str
    form_version: str


def insert_consents(
    db: Database, child: str, scopes: Iterable[Scope], granted: bool, day: date, form_version: str
) -> None:
    with db.writing() as connection:
        for scope in scopes:
            at = next_stamp(connection, schema.consents, _ROWS.child == child)
            row = {"uuid": new_uuid(), "child": child, "at": at, "scope": scope, "granted": granted}
            known = connection.scalar(
                select(func.max(_ROWS.ranked_on)).where(_ROWS.child == child, _ROWS.scope == scope)
            )
            # A grant counts from the day on its form, and a withdrawal from today. Neither ranks below a row that this
            # laptop already has: a form dated in March and typed in after May's withdrawal ranks on that day in May.
            counts_from = day if granted else date.today()
            row["ranked_on"] = max(counts_from.isoformat(), known or "")
            connection.execute(insert(schema.consents), row | {"day": day.isoformat(), "form_version": form_version})
            log_consent(db, child, scope, granted)


def consent_history(db: Database, child: str) -> list[Consent]:
    """The last for each scope stands."""
    query = select(*_ROWS["scope", "granted", "day", "form_version"]).where(_ROWS.child == child)
    with db.reading() as connection:
        return [Consent(Scope(scope), *rest) for scope, *rest in connection.execute(query.order_by(*_RANK))]


def honour_logged_withdrawals(db: Database, among: Collection[str] | None = None) -> None:
    """A restore may drop a child, and an old copy bring them back. The log outlives both, so it has the last word."""
    rows = schema.audit_log.c
    with db.writing() as connection:
        entries = connection.execute(
            select(schema.audit_log).where(rows.action.in_([_GRANTED, _WITHDRAWN])).order_by(rows.at)
        )
        for (child, scope), last in {(entry.child, entry.detail): entry for entry in entries}.items():
            if last.action != _WITHDRAWN or (among is not None and child not in among):
                continue
            history = [each for each in consent_history(db, child) if each.scope == scope]
            if history and history[-1].granted:
                insert_consents(
                    db, child, [Scope(scope)], False, date.fromisoformat(last.at[:10]), history[-1].form_version
                )


def standing_consents(connection: Connection, child: str | None = None) -> dict[tuple[str, str], Row[Any]]:
    """The row that stands for each child and scope."""
    query = select(schema.consents)
    rows = connection.execute(query.where(_ROWS.child == child) if child else query)
    return {(row.child, row.scope): row for row in sorted(rows, key=lambda row: (row.ranked_on, row.at, row.uuid))}


def log_consent(db: Database, child: str, scope: str, granted: bool) -> None:
    log(db, _GRANTED if granted else _WITHDRAWN, child, scope)


def may_be_studied() -> ColumnElement[bool]:
    """For a query that includes the table of children.

    Guests, who have no row there, need no consent. Nor do simulated children, though they can act out a withdrawal.
    """
    children = schema.children.c
    own = select(_ROWS.granted).where(_ROWS.child == children.uuid, _ROWS.scope == Scope.RESEARCH.value)
    latest = own.order_by(*(each.desc() for each in _RANK)).limit(1).scalar_subquery()
    return or_(children.uuid.is_(None), func.coalesce(latest, children.simulated))


def studied_children(connection: Connection) -> set[str]:
    return set(connection.scalars(select(schema.children.c.uuid).where(may_be_studied())))


def count_without_research_consent(db: Database, among: Sequence[str] = ()) -> int:
    query = select(func.count()).select_from(schema.children).where(~may_be_studied())
    with db.reading() as connection:
        return connection.execute(query.where(schema.children.c.uuid.in_(among)) if among else query).scalar_one()
