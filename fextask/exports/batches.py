"""Read and score the selected sessions a batch at a time, so that memory stays flat however many there are.

Answers and scores are exported in order of time, but a profile or a change needs all of one child's sessions. So each
batch of sessions is read once, and its answers are set aside for the batch of children that will need them.

A score's last digit can depend on what else is in its batch, because matrix products add up in different orders. Other
batches would therefore give files that differ from earlier exports of the same data.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from fextask.exports.codebook import OF_CHILDREN
from fextask.exports.second_core import Job, finishing
from fextask.exports.set_aside import SetAside, setting_aside
from fextask.play.protocol.base import JUDGED_PURPOSES
from fextask.results.measures import JUDGED_FOR_CHANGE
from fextask.results.over_time import change_rows, counting, score_children
from fextask.results.scoring import read_frames, score, score_breakdowns, score_headlines
from fextask.stats.method import Method
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.catalogue import TASKS
from fextask.tasks.task import Frames

BATCH_SESSIONS = 200  # a batch of children has about twice as many
MANY_SESSIONS = 1500  # with fewer, starting other processes takes as long as they save
_NEEDED_AGAIN = [
    table
    for task in TASKS.values()
    if task.scoring.of_children or task.scoring.judges_change
    for table in task.tables.exported
    if table.name == task.tables.answers
]


def scored_batches(
    db: Database, selection: Selection, sessions: pd.DataFrame, method: Method, every_core: bool
) -> Iterator[Frames]:
    """The tables of each batch of sessions, and then those of each batch of children."""
    counted = counting(sessions)
    batch_of_child = counted.groupby("child").size().cumsum() // (2 * BATCH_SESSIONS)
    counted = counted.assign(pile=counted["child"].map(batch_of_child))
    uuids = sessions["session"].unique().tolist()

    def of_sessions(aside: SetAside) -> Iterator[Job]:
        for start in range(0, max(len(uuids), 1), BATCH_SESSIONS):
            chosen = replace(selection, sessions=uuids[start : start + BATCH_SESSIONS], only_their_seats=True)
            these = sessions[sessions["session"].isin(chosen.sessions)]
            frames = read_frames(db, chosen, these, every_column=True)
            _set_aside(aside, frames, counted[counted["session"].isin(chosen.sessions)])
            yield frames, partial(_of_sessions, these, frames, method)

    def of_children(aside: SetAside, flags: pd.DataFrame) -> Iterator[Job]:
        for pile in sorted(set(batch_of_child)):
            frames = {table.name: aside.take(pile, table) for table in _NEEDED_AGAIN}
            yield {}, partial(_of_children, counted[counted["pile"] == pile], frames, flags, method)

    with setting_aside() as aside, finishing(every_core and len(uuids) >= MANY_SESSIONS) as finish:
        flags = []
        for tables in finish(of_sessions(aside)):
            scores = tables["scores"]
            flags.append(scores.loc[scores["measure"].isin(JUDGED_FOR_CHANGE), ["session", "seat", "flag"]])
            yield tables
        yield {table.name: pd.DataFrame(columns=table.names) for table in OF_CHILDREN}
        yield from finish(of_children(aside, pd.concat(flags)))


def _of_sessions(sessions: pd.DataFrame, frames: Frames, method: Method) -> Frames:
    return {"scores": score(sessions, frames, method)} | score_breakdowns(sessions, frames, method)


def _set_aside(aside: SetAside, frames: Frames, sessions: pd.DataFrame) -> None:
    """A game that two children shared goes to the piles of both."""
    sessions_in_pile = defaultdict(set)
    for pile, session in zip(sessions["pile"], sessions["session"], strict=True):
        sessions_in_pile[pile].add(session)
    for table in _NEEDED_AGAIN:
        frame = frames[table.name]
        if frame.empty:
            continue
        whole = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
        rows_of_session = frame.groupby("session").indices
        for pile, uuids in sessions_in_pile.items():
            if rows := [rows_of_session[uuid] for uuid in uuids if uuid in rows_of_session]:
                aside.add(pile, table, whole.take(np.sort(np.concatenate(rows))))


def _of_children(sessions: pd.DataFrame, frames: Frames, flags: pd.DataFrame, method: Method) -> Frames:
    """Only the tables that have rows."""
    tables = score_children(sessions, frames, method)
    judged = sessions[sessions["purpose"].isin(JUDGED_PURPOSES)]
    headlines = score_headlines(judged, frames, method).merge(flags, on=["session", "seat"])
    tables["changes"] = pd.DataFrame(change_rows(judged, headlines))
    return {name: frame for name, frame in tables.items() if len(frame)}
