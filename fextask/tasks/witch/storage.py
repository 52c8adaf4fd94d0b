"""Write Clumsy Witch trials as they end, and read them back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    and_,
    bindparam,
    case,
    cast,
    func,
    insert,
    or_,
    select,
    update,
)

from fextask.records import LONGEST_STALL_MS, Outcome, Phase
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.recorder import SessionRecorder, rounded, stored_phases
from fextask.store.selection import Selection, plain, seated
from fextask.tasks.witch.records import WitchResponse, WitchTrialRecord
from fextask.tasks.witch.tables import witch_responses, witch_trials

CHUNK_ROWS = 500
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


_UPDATE_TRIAL = update(witch_trials).where(
    witch_trials.c.session == bindparam("key"), witch_trials.c.trial == bindparam("number")
)


class TrialRecorder:
    """Every method commits before it returns."""

    def __init__(self, recorder: SessionRecorder) -> None:
        self._recorder = recorder
        self._session = recorder.session

    def add(self, record: WitchTrialRecord, state: Mapping[str, Any], active_ms: float) -> None:
        key = {"session": self._session, "trial": record.trial}
        measured = {name: getattr(record, name) for name in ("after_break", "cue_ms", "dice_ms", "slip_ms")}
        trial = rounded(key | record.facts | measured)
        trial |= {"run": self._recorder.run, "phases": stored_phases(record.phases)}
        responses = [rounded(key | vars(response)) | {"marked_spoiled": False} for response in record.responses]
        with self._recorder.writing(state=state, active_ms=active_ms) as connection:
            connection.execute(insert(witch_trials), trial)
            connection.execute(insert(witch_responses), responses)

    def amend_phases(self, trial: int, phases: Sequence[Phase]) -> None:
        """Complete a trial's phases with the feedback that followed its commit."""
        with self._recorder.writing() as connection:
            connection.execute(_UPDATE_TRIAL, {"key": self._session, "number": trial, "phases": stored_phases(phases)})

    def spoil(self, trial: int) -> None:
        """Only scoring leaves it out."""
        its_responses = (witch_responses.c.session == self._session, witch_responses.c.trial == trial)
        with self._recorder.writing() as connection:
            connection.execute(update(witch_responses).where(*its_responses).values(marked_spoiled=True))


def _witch_query(selection: Selection, names: Sequence[str]) -> Select[Any]:
    trials, responses = witch_trials, witch_responses
    stalled = func.coalesce(trials.c.slip_ms, 0) > LONGEST_STALL_MS  # the first release scored these
    marked = or_(responses.c.marked_spoiled, stalled)
    columns: dict[str, ColumnElement[Any]] = {column.name: plain(column) for column in (*trials.c, *responses.c)}
    columns["child"] = schema.children.c.code
    columns["outcome"] = case((marked, Outcome.SPOILED.value), else_=responses.c.outcome)
    for name in ("correct", "cauldron_correct"):
        columns[name] = case((~marked, cast(responses.c[name], Integer)))
    query = seated(selection, *(columns[name].label(name) for name in names))
    query = query.join(
        responses, and_(responses.c.session == schema.seats.c.session, responses.c.seat == schema.seats.c.seat)
    )
    return query.join(trials).order_by(None)


def witch_frame(db: Database, selection: Selection, names: Sequence[str]) -> pd.DataFrame:
    """In order of session, seat and trial."""
    wanted = list(dict.fromkeys([*names, "session", "seat", "trial"]))
    with db.reading() as connection:
        in_order = pd.Index(connection.scalars(seated(selection, schema.sessions.c.uuid)).all()).unique()
        query = _witch_query(selection, wanted)
        kind = pa.struct([(each.name, _ARROW_TYPES[each.type.python_type]) for each in query.selected_columns])
        # The driver's own rows, turned into columns by Arrow and sorted here, take half the time of `read_sql`.
        with connection.execute(query) as result:
            chunks = [pa.array(rows, kind) for rows in iter(lambda: result.cursor.fetchmany(CHUNK_ROWS), [])]
    frame: pd.DataFrame = pa.table(pa.chunked_array(chunks, kind).flatten(), wanted).to_pandas()
    order = np.lexsort((frame["trial"], frame["seat"], in_order.get_indexer(pd.Index(frame["session"]))))
    return frame[list(names)].take(order).reset_index(drop=True)


def stored_witch_trials(db: Database, session: str) -> list[tuple[Mapping[str, Any], dict[int, WitchResponse]]]:
    """Each trial's row and its result by seat, in order."""
    results: dict[int, dict[int, WitchResponse]] = defaultdict(dict)
    with db.reading() as connection:
        for response in connection.execute(select(witch_responses).where(witch_responses.c.session == session)):
            given = {field.name: getattr(response, field.name) for field in fields(WitchResponse)}
            results[response.trial][response.seat] = WitchResponse(**given)
        trials = connection.execute(select(witch_trials).where(witch_trials.c.session == session).order_by("trial"))
        return [(trial._asdict(), results[trial.trial]) for trial in trials]
