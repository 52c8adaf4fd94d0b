"""The two experiments on bluffing, with a planted effect and without, through analysis/soup_models.py.

python -m benchmarks.studies.soup_experiments [--studies 200] [--children 24]

A fifth as many studies have the planted effect.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import date
from functools import partial
from importlib import import_module
from pathlib import Path

import pandas as pd

from benchmarks.support.cohorts import verdict
from fextask.exports.frames import from_database
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.sessions.simulated.cohort import new_children, person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.store.database import scratch_database
from fextask.tasks.protocols import load_protocol

sys.path.insert(0, str(Path(__file__).parents[2] / "analysis"))
soup_models = import_module("soup_models")

MOST_FALSE = 0.08
EXPERIMENTS = {  # the term of the model of bluffs, and the trait that plants it
    "example-doubter": ("doubts minus believes", {"adapts": 2.0}),
    "example-helping": ("for the partner minus for oneself", {"for_partner": 1.0}),
}


def one_study(name: str, planted: bool, children: int, seed: int) -> "pd.Series[float]":
    protocol, language, (term, effect) = load_protocol(name), load_language("en"), EXPERIMENTS[name]
    with scratch_database() as db:
        newcomers = new_children(db, seed, date.today(), Population.VARIED)
        for number, child in zip(range(children), newcomers, strict=False):
            traits = replace(person(seed, number, Population.VARIED).traits["soup"], **(effect if planted else {}))
            player = seated(protocol, [Person({"soup": traits})], stream(seed, name, number))
            run_simulated(db, protocol, [child], player, 1 + 100 * seed + number, language)
        tables = from_database(db)
    arguments = argparse.Namespace(protocol=name, simulated=True, form=None, device_kind=None)
    fit = soup_models.model("bluff", soup_models.trials_of(tables, arguments)["bluff"]).set_index("term")
    return pd.Series(
        {"log_odds": fit.loc[term, "log_odds"], "p": fit.loc[term, "p"], "p_by_age": fit.loc[f"{term}, by age", "p"]}
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--children", type=int, default=24)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for name in EXPERIMENTS:
            for planted, studies in ((True, options.studies // 5), (False, options.studies)):
                seeds = range(71_000 + 1000 * planted, 71_000 + 1000 * planted + studies)
                found = pd.DataFrame(pool.map(partial(one_study, name, planted, options.children), seeds))
                share = (found["p"] < 0.05).mean()
                target = "" if planted else f" (at most {MOST_FALSE:.0%}: {verdict(share <= MOST_FALSE)})"
                print(
                    f"{name}, {'planted' if planted else 'none'}: {found['log_odds'].mean():+.2f}, "
                    f"p < .05 in {share:.1%} of {studies}{target}; by age in {(found['p_by_age'] < 0.05).mean():.1%}; "
                    f"not fitted in {found['p'].isna().sum()}",
                    flush=True,
                )
