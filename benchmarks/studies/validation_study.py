"""The shipped validation study, acted out twice with 300 varied simulated children: without transfer, and with.

The gain is planted, so the number of training visits is cut to save time. Everything goes through the laptops, the
merge, the export, `fextask norms fit` and the scripts in analysis/, as docs/reference/validation.md describes.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks.measures.average_child import AGES, MEASURES, WITHIN, average_scores
from benchmarks.support.cohorts import verdict
from benchmarks.support.rehearsal import NAME, Case, act_out
from fextask.results.norms.files import read_norms
from fextask.stages.virtual.population import Population

ANALYSIS = Path(__file__).resolve().parents[2] / "analysis"
GAIN = 0.5


def run(folder: Path, case: Case) -> list[str]:
    def python(*arguments: str | Path) -> None:
        environment = os.environ | {"FEXTASK_HOME": str(folder), "FEXTASK_DB": str(folder / "lead.db")}
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, env=environment)

    def script(name: str, *options: str) -> pd.DataFrame:
        python(ANALYSIS / f"{name}.py", folder / "export", "-o", folder, *options)
        return pd.read_csv(folder / f"{name}.csv")

    folder.mkdir()
    python("-m", "fextask", "merge", *act_out(folder, case).values())
    python("-m", "fextask", "export", "--study", NAME, "--all", "-o", folder / "export")
    python("-m", "fextask", "norms", "fit", "rehearsed", "--study", NAME)
    minutes = pd.read_csv(folder / "export" / "sessions.csv").query("visit == 'pre'").groupby("protocol")
    said = [f"Planted: {case.gain} on the trained game, {case.transfer} on the untrained tasks"]
    for protocol, measure in MEASURES.items():
        found = script("training_effect", "--measure", measure).iloc[0]
        planted = case.gain if measure == "ability" else case.transfer
        met = found["ci_low"] > 0 if planted else found["ci_low"] < 0 < found["ci_high"]
        table = script("reliability", "--protocol", protocol, "--permutations", "2")
        retest = table.query("measure == @measure and method == 'retest' and ages == 'all'")["value"].item()
        said.append(
            f"  {measure}: effect {found['effect']:.2f} ({found['ci_low']:.2f} to {found['ci_high']:.2f}): "
            f"{verdict(met)}. Retest {retest:.2f}, median {minutes['active_minutes'].median()[protocol]:.1f} min."
        )
    return [*said, script("convergent_validity").round(2).to_string(index=False)]


def average_child(folder: Path, scores: list[dict[str, float]]) -> Iterator[str]:
    for curves in read_norms(next((folder / "norms").glob("*.json"))).curves:
        for months, own in zip(AGES, scores, strict=True):
            if (score := own.get(curves.measure)) is not None:
                age = min(max(months, curves.norms.youngest), curves.norms.oldest)
                found, (low, high) = curves.norms.percentile(age, score), curves.norms.interval(age, *[score] * 3)
                yield (
                    f"  {curves.measure} at {age:.0f} months: percentile {found:.1f} (the sample's error alone: "
                    f"{low:.0f} to {high:.0f}): {verdict(abs(found - 50) <= WITHIN)}"
                )


def main() -> None:
    print("All children are simulated.")
    cases = [
        Case(300, 2, GAIN, seed=seed, transfer=transfer, plan="validation.toml", population=Population.VARIED)
        for seed, transfer in ((1, 0.0), (2, GAIN))
    ]
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        folders = [Path(scratch, str(case.seed)) for case in cases]
        studies, scores = pool.map(run, folders, cases), list(pool.map(average_scores, AGES))
        for folder, said in zip(folders, studies, strict=True):
            print(*said, "An average child, by this study's norms", *average_child(folder, scores), sep="\n")


if __name__ == "__main__":
    main()
