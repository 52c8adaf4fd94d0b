"""Time to score 10,000 simulated sessions, against the time that pandas takes to read their trials from SQLite.

python -m benchmarks.speed.scoring

The database holds 100 `witch-assess` sessions of varied children, copied under new keys. Each figure is the median
of three runs in a fresh process, and scoring includes loading, and each child's profile, rules and change.
"""

import resource
import sqlite3
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.support.cohorts import multiply, verdict
from fextask import scoring
from fextask.results.loading import load_results
from fextask.results.over_time import change_rows, score_children
from fextask.results.scoring import USUAL
from fextask.sessions.simulated.cohort import simulate
from fextask.stages.virtual.population import Population
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.scores.trials import SCORED_COLUMNS

ORIGINALS = 100


def build(path: Path, sessions: int) -> None:
    with Database(path, write=True) as db:
        list(simulate(db, load_protocol("witch-assess"), ORIGINALS // 2, 2, seed=1, population=Population.VARIED))
    multiply(path, sessions // ORIGINALS)


def measure(path: Path, work: str) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    began = time.perf_counter()
    if work == "read":
        # Only the columns that scoring uses: with the phases and the board, the baseline would be slower.
        query = f"SELECT {', '.join(SCORED_COLUMNS)} FROM witch_trials JOIN witch_responses USING (session, trial)"
        with closing(sqlite3.connect(path)) as connection:
            pd.read_sql(query, connection)
    else:
        with Database(path, write=False) as db:
            results = load_results(db, Selection(), replace(USUAL, errors=work == "score with error profile"))
        score_children(results.sessions, results.frames)
        change_rows(results.sessions, results.scores)
        if work == "20 permutations and retest":
            began = time.perf_counter()
            scoring.reliability(results.sessions, results.frames["witch_trials"], permutations=20)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    return time.perf_counter() - began, peak


def fresh(path: Path, work: str) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, path, work).result()


if __name__ == "__main__":
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (1000, 10_000):
            path = Path(folder, f"{count}.db")
            build(path, count)
            rounds = [(fresh(path, "read"), fresh(path, "score")) for _ in range(3)]
            read, seconds[count] = (statistics.median(each[side][0] for each in rounds) for side in (0, 1))
            memory, ratio = max(each[1][1] for each in rounds), seconds[count] / read
            print(f"{count} sessions: pandas reads in {read:.1f} s, fextask scores in {seconds[count]:.1f} s")
            print(
                f"  {ratio:.1f} times as long (at most 5: {verdict(ratio <= 5)}), {memory:.2f} "
                f"GB (under 2: {verdict(memory < 2)})"
            )
        print(f"Ten times the sessions take {seconds[10_000] / seconds[1000]:.1f} times as long")
        for apart in ("score with error profile", "20 permutations and retest"):
            print("Timed apart, {}: {:.1f} s, {:.2f} GB".format(apart, *fresh(path, apart)))
