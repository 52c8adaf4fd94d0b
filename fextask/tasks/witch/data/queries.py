"""Read Clumsy Witch trials for scoring and export."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    and_,
    case,
    cast,
    func,
    or_,
)

from fextask.play.records import LONGEST_STALL_MS, Outcome
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.played.selection import Selection, select_seats, yes_no_as_int
from fextask.tasks.witch.data.tables import witch_choices, witch_responses, witch_trials

CHUNK_ROWS = 500
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


def _witch_query(selection: Selection, names: Sequence[str]) -> Select[Any]:
    trials, responses = witch_trials, witch_responses
    stalled = func.coalesce(trials.c.slip_ms, 0) > LONGEST_STALL_MS  # the first release scored these
    marked = or_(responses.c.marked_spoiled, stalled)
    columns: dict[str, ColumnElement[Any]] = {
        column.name: yes_no_as_int(column) for column in (*trials.c, *responses.c)
    }
    columns["child"] = schema.children.c.code
    columns["outcome"] = case((marked, Outcome.SPOILED.value), else_=responses.c.outcome)
    for name in ("correct", "cauldron_correct"):
        columns[name] = case((~marked, cast(responses.c[name], Integer)))
    query = select_seats(selection, *(columns[name].label(name) for name in names))
    query = query.join(
        responses, and_(responses.c.session == schema.seats.c.session, responses.c.seat == schema.seats.c.seat)
    )
    return query.join(trials).order_by(None)


def witch_frame(db: Database, selection: Selection, names: Sequence[str]) -> pd.DataFrame:
    """In order of session, seat and trial."""
    wanted = list(dict.fromkeys([*names, "session", "seat", "trial"]))
    with db.reading() as connection:
        in_order = list(dict.fromkeys(connection.scalars(select_seats(selection, schema.sessions.c.uuid))))
        query = _witch_query(selection, wanted)
        kind = pa.struct([(each.name, _ARROW_TYPES[each.type.python_type]) for each in query.selected_columns])
        # The driver's own rows, turned into columns by Arrow and sorted here, take half the time of `read_sql`.
        with connection.execute(query) as result:
            chunks = []
            while rows := result.cursor.fetchmany(CHUNK_ROWS):
                chunks.append(pa.array(rows, kind))
    table = pa.table(pa.chunked_array(chunks, kind).combine_chunks().flatten(), wanted)
    place = pa.compute.index_in(table["session"], pa.array(in_order, pa.string()))
    order = np.lexsort((table["trial"].to_numpy(), table["seat"].to_numpy(), place.to_numpy()))
    frame: pd.DataFrame = table.select(list(names)).take(order).to_pandas()
    return frame


def choice_frame(db: Database, selection: Selection) -> pd.DataFrame:
    query = select_seats(selection, schema.children.c.code.label("child"), schema.seats.c.seat, *witch_choices.c)
    query = query.join(witch_choices, witch_choices.c.session == schema.seats.c.session)
    with db.reading() as connection:
        return pd.read_sql(query.order_by(witch_choices.c.number), connection)
