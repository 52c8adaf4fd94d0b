"""Export a million simulated trials to CSV, against a plain pandas read and write of them.

python -m benchmarks.speed.export

The pandas side reads the same columns from SQLite and calls `to_csv`. The export also scores every session,
and writes the other tables. Each runs in a fresh process, in turn.
"""

import resource
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.support.cohorts import multiply, verdict
from fextask.exports.study_export import Export, export_study
from fextask.sessions.simulated.cohort import simulate
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.columns import WITCH_TRIALS

SESSIONS, TRIALS_EACH = 20, 192


def measure(path: Path, work: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB (on Linux)."""
    began = time.perf_counter()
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
    return time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for wanted in (100_000, 1_000_000):
            path, copies = Path(folder, f"{wanted}.db"), -(-wanted // (SESSIONS * TRIALS_EACH))
            with Database(path, write=True) as db:
                list(simulate(db, load_protocol("witch-switch"), SESSIONS, 1, seed=1))
            multiply(path, copies)
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
                plain, ours = pool.map(measure, [path, path], ["pandas", "export"])
            peaks.append(ours[1])
            print(
                f"{copies * SESSIONS * TRIALS_EACH} trials: pandas {plain[0]:.1f} s, {plain[1]:.0f} MB; "
                f"export {ours[0]:.1f} s, {ours[1]:.0f} MB"
            )
    print(f"Time against pandas: {ours[0] / plain[0]:.2f} (at most 1: {verdict(ours[0] <= plain[0])})")
    print(
        f"Memory against a tenth of the trials: {peaks[1] / peaks[0]:.2f} (at most 1.2: "
        f"{verdict(peaks[1] <= 1.2 * peaks[0])})"
    )
