"""Export a million simulated trials to CSV, against a plain pandas read and write of them.

python -m benchmarks.speed.export

The pandas side reads the same columns from SQLite and calls `to_csv`. The export also scores every session,
fits every child's profile, and writes the other tables. Each runs in a fresh process, in turn.
"""

import math
import resource
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.support.cohorts import multiply, verdict
from fextask.exports.second_core import PROCESSES
from fextask.exports.study_export import Export, export_study
from fextask.sessions.simulated.cohort import simulate
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.columns import WITCH_TRIALS

SESSIONS, TRIALS_EACH = 20, 192
MOST_TIME, MOST_MEMORY = 1.3, 1.2  # the targets: against pandas, and against 300,000 trials


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.peak_mb:.0f} MB"


def measure(path: Path, work: str) -> Cost:
    began, cpu_before = time.perf_counter(), time.process_time()
    if work == "pandas":
        names = ", ".join(f'"{name}"' for name in WITCH_TRIALS.names if name != "child")
        with closing(sqlite3.connect(path)) as connection:
            frame = pd.read_sql(
                f"SELECT {names} FROM witch_trials JOIN witch_responses USING (session, trial)", connection
            )
        frame.to_csv(path.with_suffix(".csv"), index=False)
    else:
        with Database(path, write=False) as db:
            export_study(db, Selection(), Export(everything=True), path.with_suffix(".out"), overwrite=True)
    own, helpers = (resource.getrusage(whose) for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peak_mb = (own.ru_maxrss + PROCESSES * helpers.ru_maxrss) / 1024  # on Linux; as if all peaked at once
    cpu_seconds = time.process_time() - cpu_before + helpers.ru_utime + helpers.ru_stime
    return Cost(time.perf_counter() - began, cpu_seconds, peak_mb)


if __name__ == "__main__":
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for wanted in (300_000, 1_000_000):
            path, copies = Path(folder, f"{wanted}.db"), math.ceil(wanted / (SESSIONS * TRIALS_EACH))
            with Database(path, write=True) as db:
                list(simulate(db, load_protocol("witch-switch"), SESSIONS, 1, seed=1))
            multiply(path, copies)
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
                plain, ours = pool.map(measure, [path, path], ["pandas", "export"])
            peaks.append(ours.peak_mb)
            print(f"{copies * SESSIONS * TRIALS_EACH} trials: pandas {plain}; export {ours}")
    slower, growth = ours.seconds / plain.seconds, peaks[1] / peaks[0]
    print(f"Time against pandas: {slower:.2f} (at most {MOST_TIME}: {verdict(slower <= MOST_TIME)})")
    print(f"CPU time against pandas: {ours.cpu_seconds / plain.cpu_seconds:.2f}")
    print(f"Memory against 300,000 trials: {growth:.2f} (at most {MOST_MEMORY}: {verdict(growth <= MOST_MEMORY)})")
