"""Ages are stored beside sessions and enrolments, so that birth dates need not travel. This keeps them true."""

from datetime import date

from sqlalchemy import Connection, select, update

from fextask.store import schema
from fextask.store.people.enrolments import append_enrolment
from fextask.store.people.months import age_months

_SEATS, _PERSONAL = schema.seats.c, schema.personal.c


def _births(connection: Connection, child: str | None) -> dict[str, tuple[str, str | None]]:
    """By child, the stamp and the value of the birth date that stands. Stamps sort as the rows do."""
    query = select(schema.personal).where(_PERSONAL.field == "born").order_by(_PERSONAL.at, _PERSONAL.uuid)
    rows = connection.execute(query.where(_PERSONAL.child == child) if child else query)
    return {row.child: (f"{row.at} {row.uuid}", row.value) for row in rows}


def birth_stamp(connection: Connection, child: str) -> str | None:
    births = _births(connection, child)
    return births[child][0] if child in births else None


def settle_ages(connection: Connection, child: str | None = None) -> None:
    """Work out the stored ages again, where a birth date was added or corrected, or a session was resumed later."""
    births = _births(connection, child)
    query = select(schema.seats, schema.sessions.c.played_at, schema.LOCAL_DAY.label("day")).join(schema.sessions)
    for seat in connection.execute(query.where(_SEATS.child == child) if child else query).all():
        stamp, born = births.get(seat.child, ("", None))
        if stamp and seat.played_at:
            stamp += f" {seat.played_at}"
        if stamp > (seat.age_from or ""):
            day = date.fromisoformat(seat.day)
            connection.execute(
                update(schema.seats)
                .where(_SEATS.session == seat.session, _SEATS.seat == seat.seat)
                .values(age_months=age_months(date.fromisoformat(born), day) if born else None, age_from=stamp)
            )


def correct_enrolled_ages(connection: Connection, child: str, born: date | None) -> None:
    rows = schema.enrolments.c
    starts = select(rows.study, rows.value).where(rows.child == child, rows.field == "start")
    latest_starts = {row.study: row.value for row in connection.execute(starts.order_by("at", "uuid"))}
    for study, start in latest_starts.items():
        age = age_months(born, date.fromisoformat(start)) if born else None
        append_enrolment(connection, study, child, {"age_months": age})
