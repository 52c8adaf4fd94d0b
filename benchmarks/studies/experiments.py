"""The three example experiments, with a planted effect and without, through analysis/conditions.py.

python -m benchmarks.studies.experiments [--studies 10] [--children 30]
"""

import argparse
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fextask.exports.frames import from_database
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.sessions.simulated.cohort import new_children, person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.store.database import scratch_database
from fextask.tasks.protocols import load_protocol

sys.path.insert(0, str(Path(__file__).parents[2] / "analysis"))
conditions = import_module("conditions")


class Experiment(NamedTuple):
    child: Callable[[int, int, bool], Any]  # the traits, from the seed, the child's number and whether to plant
    contrasts: list[tuple[str, str, str]]  # a measure, and its two sides


def _prepares(seed: int, number: int, planted: bool) -> Any:
    """A switch takes 35% longer, and if planted a long cue takes that away."""
    return replace(person(seed, number).traits["witch"], switch_cost=0.3, preparation=0.3 * planted)


def _forgets(seed: int, number: int, planted: bool) -> Any:
    """The varied children forget more over a delay and with a distractor. The plain ones do not."""
    return person(seed, number, Population.VARIED if planted else Population.PLAIN).traits["witch"]


def _learns_whom_to_trust(seed: int, number: int, planted: bool) -> Any:
    """With or without, the child reacts to tells, which must not pass for reputation."""
    return replace(person(seed, number).traits["soup"], reputation=2.0 * planted)


EXPERIMENTS = {
    "example-switching": Experiment(_prepares, [("switch_cost_ms", "long", "short")]),
    "example-memory": Experiment(_forgets, [("accuracy", "8 s *", "0.5 s *"), ("accuracy", "* fireflies", "* quiet")]),
    "example-trust": Experiment(
        _learns_whom_to_trust, [("call_rate", "truthful", "sly"), ("trust", "truthful", "sly")]
    ),
}


def one_study(name: str, planted: bool, children: int, seed: int) -> list[dict[str, Any]]:
    protocol, language, experiment = load_protocol(name), load_language("en"), EXPERIMENTS[name]
    with scratch_database() as db:
        for number, child in zip(range(children), new_children(db, seed, pd.Timestamp.now().date()), strict=False):
            who = Person({protocol.game: experiment.child(seed, number, planted)})
            player = seated(protocol, [who], stream(seed, "play", number))
            run_simulated(db, protocol, [child], player, 1 + 90 * seed + number, language)
        tables = from_database(db)
    measures = conditions.by_child(
        tables, argparse.Namespace(protocol=name, simulated=True, form=None, device_kind=None)
    )
    return [
        {"contrast": f"{measure}, {a} minus {b}"}
        | conditions.estimate(conditions.side(measures[measure], a) - conditions.side(measures[measure], b))
        for measure, a, b in experiment.contrasts
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=10)
    parser.add_argument("--children", type=int, default=30)
    options = parser.parse_args()
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for name in EXPERIMENTS:
            for planted in (True, False):
                jobs = [pool.submit(one_study, name, planted, options.children, n) for n in range(options.studies)]
                for contrast, rows in pd.DataFrame(row for job in jobs for row in job.result()).groupby("contrast"):
                    found = f"p < .05 in {(rows['p'] < 0.05).sum()} of {len(rows)}"
                    kind = "planted" if planted else "none"
                    print(f"{name}, {kind}: {contrast} = {rows['value'].mean():.3f}, {found}", flush=True)
