"""Facts about a child for analysis, such as sex or diagnosis. They are personal, so no study file or pool has them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp
from fextask.store.people.consents import may_be_studied
from fextask.store.played.selection import Selection

FIELD = "covariate:"  # and then its name
_ROWS, _CHILDREN = schema.personal.c, schema.children.c
_IS_COVARIATE = _ROWS.field.startswith(FIELD)


@dataclass(frozen=True)
class Covariate:
    child: str  # the UUID
    name: str
    value: str


def select_covariates(db: Database, selection: Selection) -> list[Covariate]:
    """The latest of each name stands, whatever its capitals."""
    query = select(*_ROWS["child", "field", "value"]).join(schema.children).where(_IS_COVARIATE)
    if selection.children:
        query = query.where(_ROWS.child.in_(selection.children))
    if selection.research_only:
        query = query.where(may_be_studied())
    with db.reading() as connection:
        rows = connection.execute(query.order_by(_ROWS.at, _ROWS.uuid)).all()
    latest = {}
    spellings: dict[str, str] = {}
    for child, field, value in rows:
        name = spellings.setdefault(field.casefold(), field.removeprefix(FIELD))
        latest[child, name] = Covariate(child, name, value)
    return [latest[key] for key in sorted(latest)]


def insert_covariates(db: Database, covariates: Sequence[Covariate]) -> str | None:
    """Returns the time stamp that they share."""
    if not covariates:
        return None
    with db.writing() as connection:
        at = next_stamp(connection, schema.personal, _IS_COVARIATE)
        rows = [
            {"uuid": new_uuid(), "child": each.child, "at": at, "field": FIELD + each.name, "value": each.value}
            for each in covariates
        ]
        connection.execute(insert(schema.personal), rows)
    return at


def remove_stamped(db: Database, at: str) -> int:
    """Delete the covariates that were written at one time, as by one import, so that the earlier values count again.

    Afterwards call `wipe_removed`, outside any transaction.
    """
    stamped = (_IS_COVARIATE, _ROWS.at == at)
    with db.writing() as connection:
        connection.execute(insert(schema.removals).from_select(["entry"], select(_ROWS.uuid).where(*stamped)))
        return connection.execute(delete(schema.personal).where(*stamped)).rowcount
