"""Simulated cohorts for the benchmarks: through the real runner and store, on every core."""

import os
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pandas as pd

from fextask.results.session_table import session_frame
from fextask.sessions.simulated.cohort import STABLE, Drift, simulate
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.queries import witch_frame

BATCH = 25


def _batch(name: str, sessions: int, change: Drift, columns: Sequence[str], seed: int) -> list[pd.DataFrame]:
    with scratch_database() as db:
        list(simulate(db, load_protocol(name), BATCH, sessions, seed, change))
        frame = session_frame(db, Selection())
        return [frame.assign(child=f"{seed}/" + frame["child"]), witch_frame(db, Selection(), columns)]


def cohort(
    name: str, children: int, sessions: int, columns: Sequence[str], change: Drift = STABLE, first_seed: int = 1000
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sessions, with each child's visits numbered from 1, and their trials."""
    seeds = range(first_seed, first_seed + -(-children // BATCH))
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        batches = list(pool.map(partial(_batch, name, sessions, change, columns), seeds))
    visits, trials = (pd.concat(parts, ignore_index=True) for parts in zip(*batches, strict=True))
    return visits.assign(number=visits.groupby("child").cumcount() + 1), trials


def multiply(path: Path, times: int) -> None:
    """Copy a database's children and Clumsy Witch sessions under new keys, which is quicker than simulating them."""
    tables = ("children", "child_edits", "personal", "sessions", "seats", "runs", "witch_trials", "witch_responses")
    with closing(sqlite3.connect(path)) as connection, connection:
        for table in tables:
            names = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            keys = ("uuid", "code", "child", "session")
            cells = ", ".join(f"{name} || '-' || :copy" if name in keys else f'"{name}"' for name in names)
            (last,) = connection.execute(f"SELECT max(rowid) FROM {table}").fetchone()
            copies = [{"copy": copy} for copy in range(1, times)]
            connection.executemany(f"INSERT INTO {table} SELECT {cells} FROM {table} WHERE rowid <= {last}", copies)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
