"""Tell one player's part of a session from the other players'.

A row is a player's own if it has their `seat`. A row with no seat, such as a trial, is one that they took part in if a
row of their own refers to it. Presses are kept in a column `phases`, and some of them name the seat that made them.
"""

from collections.abc import Callable

from sqlalchemy import Table

from fextask.store.database import Row

SessionRows = dict[Table, list[Row]]  # all from one session


def without_seat(rows: SessionRows, seat: int) -> SessionRows:
    """What stays when a player is erased. Where they took part, a press that names nobody may be theirs, and goes."""
    kept: SessionRows = {table: [] for table in rows}
    for table in rows:
        took_part = _took_part(rows, table, seat)
        for row in rows[table]:
            if row.get("seat") != seat:
                theirs = {seat, None} if took_part and took_part(row) else {seat}
                kept[table].append(_with_presses(row, _seats_pressing(row) - theirs))
    return kept


def only_seat(rows: SessionRows, seat: int, shared: bool) -> SessionRows:
    """What a player's family may see.

    If another child `shared` the session, rows that belong to no seat, such as a deal of cards, are left out, since
    they tell of that child too.
    """
    kept: SessionRows = {table: [] for table in rows}
    for table in rows:
        took_part = _took_part(rows, table, seat)
        if took_part or not shared:
            kept[table] = [_with_presses(row, {seat, None}) for row in filter(took_part, rows[table])]
    return kept


def _took_part(rows: SessionRows, table: Table, seat: int) -> Callable[[Row], bool] | None:
    """A test for the rows of one table, or None if nothing ties them to seats."""
    if "seat" in table.c:
        return lambda row: bool(row["seat"] == seat)
    links = [
        key
        for other in rows
        if "seat" in other.c
        for key in other.foreign_key_constraints
        if key.referred_table is table
    ]
    if not links:
        return None
    columns, answers = links[0].elements, rows[links[0].table]
    answered = {tuple(row[each.parent.name] for each in columns) for row in answers if row["seat"] == seat}
    return lambda row: tuple(row[each.column.name] for each in columns) in answered


def _seats_pressing(row: Row) -> set[int | None]:
    return {press.get("seat") for phase in row.get("phases", ()) for press in phase["presses"]}


def _with_presses(row: Row, seats: set[int | None]) -> Row:
    """The row with only these seats' presses. None stands for those that name no seat."""
    if "phases" not in row:
        return row
    phases = [
        phase | {"presses": [press for press in phase["presses"] if press.get("seat") in seats]}
        for phase in row["phases"]
    ]
    return row | {"phases": phases}
