"""A training study at full size, with simulated children: once with a planted effect, and once with none.

120 children in three schools, on four laptops, go through the shipped plan. The laptops are merged and exported, and
analysis/training_effect.py must find the effect in one study and not in the other. One study without an effect can
pass by luck, so its children are also allocated afresh many times, to give the rate of false alarms.
"""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from scipy import stats

import fextask
from benchmarks.support.cohorts import verdict
from benchmarks.support.rehearsal import NAME, Case, act_out
from fextask import scoring
from fextask.store.database import Database
from fextask.studies.allocation.drawing import Candidate, draw_arms
from fextask.studies.plan.stored import find_study

ANALYSIS = Path(__file__).resolve().parents[2] / "analysis"
GAIN, DRAWS = 0.5, 1000


def timed(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def run(folder: Path, case: Case) -> str:
    folder.mkdir()
    start = time.perf_counter()
    laptops = list(act_out(folder, case).values())
    playing = time.perf_counter() - start
    lead: list[str | Path] = ["-m", "fextask", "--db", folder / "lead.db"]
    merging, again = timed(*lead, "merge", *laptops), timed(*lead, "merge", *reversed(laptops))
    exporting = timed(*lead, "export", "--study", NAME, "--all", "-o", folder / "export")
    timed(ANALYSIS / "training_effect.py", folder / "export", "-o", folder)
    tables, result = fextask.load(folder / "export"), pd.read_csv(folder / "training_effect.csv").iloc[0]
    found = result["ci_low"] > 0 or result["ci_high"] < 0
    return (
        f"Planted gain {case.gain}: effect {result['effect']:.2f} ({result['ci_low']:.2f} to {result['ci_high']:.2f}), "
        f"p {result['p']:.2g}, n {result['n']}, {result['imputed']} imputed: "
        f"{verdict(result['ci_low'] > 0 if case.gain else not found)}\n"
        f"  {len(tables['sessions'])} sessions, {len(tables['witch_trials'])} trials, "
        f"{len(tables['deviations'])} deviations, {(folder / 'lead.db').stat().st_size / 1e6:.0f} MB. "
        f"Simulating took {playing:.0f} s, merging {merging:.1f} s, again {again:.1f} s, exporting {exporting:.1f} s."
    )


def false_alarms(folder: Path) -> str:
    """With no effect, the outcomes are what they would have been in either arm."""
    children = scoring.study_children(fextask.load(folder / "export"), protocol="witch-assess")
    with Database(folder / "lead.db", write=False) as db:
        plan = find_study(db, NAME).plan
    waiting = [Candidate(str(code), row["site"], int(row["age"]), None) for code, row in children.iterrows()]
    alarms = 0
    for seed in range(DRAWS):
        again = children.assign(group=children.index.map(draw_arms(plan, waiting, seed)))
        alarms += int(scoring.arm_effect(again)["p"][0] < 0.05)
    low, high = stats.binomtest(alarms, DRAWS).proportion_ci()
    rate = f"{alarms / DRAWS:.1%} ({low:.1%} to {high:.1%})"
    return f"False alarms in {DRAWS} allocations: {rate}: {verdict(bool(low <= 0.05))}"


def main() -> None:
    print("All children are simulated.")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        folders = [Path(scratch, "planted"), Path(scratch, "none")]
        print(*pool.map(run, folders, [Case(gain=GAIN, seed=1), Case(seed=2)]), sep="\n")
        print(false_alarms(folders[1]))


if __name__ == "__main__":
    main()
