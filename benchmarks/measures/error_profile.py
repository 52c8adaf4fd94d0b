"""Whether the error profile finds a slip that was planted in simulated children.

python -m benchmarks.measures.error_profile [--children 60]
"""

import argparse
import time
from collections.abc import Mapping

import numpy as np
import pandas as pd

from benchmarks.support.cohorts import verdict
from fextask.files.languages import load_language
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.chance import stream
from fextask.results.session_table import session_frame
from fextask.sessions.simulated.cohort import run_simulated
from fextask.stats.grouped import Estimates
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.games import parse_protocol
from fextask.tasks.witch.data.queries import witch_frame
from fextask.tasks.witch.data.scores.slip_rates import slip_rates
from fextask.tasks.witch.data.scores.trials import SCORED_COLUMNS, Trials
from fextask.tasks.witch.play.rules.slips import Slip
from fextask.tasks.witch.play.simulated.plain import PROCESSES, WitchChild, WitchTraits

PLANTED, OTHERS, TRIALS, TARGET = 0.30, 0.03, 192, 0.85
NEVER = -50.0  # a logit that silences the child's own slips
TIMED_SESSIONS = 1000

Tables = tuple[pd.DataFrame, pd.DataFrame]


def mixed(**settings: object) -> AnyProtocol:
    dice = dict.fromkeys(("purple", "green", "blue", "orange"), "rolled")
    block = {"figures": ["witch", "fex"], "dice": dice, "trials": TRIALS, "switch_share": 0.5, "teach": "none"}
    return parse_protocol({"name": "error-profile", "greet": False, "block": [block | settings]}, "the benchmark")


def rates(kind: Slip) -> dict[Slip, float]:
    return dict.fromkeys(Slip, OTHERS) | {kind: PLANTED}


def play(protocol: AnyProtocol, kind: Slip, children: int) -> Tables:
    language, traits = load_language("en"), WitchTraits(dict.fromkeys(PROCESSES, NEVER), planted=rates(kind))
    with scratch_database() as db:
        for number in range(children):
            rng = stream(number, f"planted {kind}")
            run_simulated(db, protocol, [None], WitchChild(traits, rng), rng.randrange(10**9), language)
        return session_frame(db, Selection()), witch_frame(db, Selection(), SCORED_COLUMNS)


def profile(tables: Tables) -> dict[Slip, Estimates]:
    return slip_rates(Trials(*tables, "trial"))


def leads(found: Mapping[Slip, Estimates], slip: Slip) -> float:
    """The share of children in whom this slip has the highest rate."""
    return float(np.mean(found[slip].value == np.nanmax([each.value for each in found.values()], axis=0)))


def recovery(found: Mapping[Slip, Estimates], truth: Mapping[Slip, float]) -> str:
    bias = np.mean([found[slip].value - rate for slip, rate in truth.items()])
    covered = np.mean([(found[slip].low <= rate) & (rate <= found[slip].high) for slip, rate in truth.items()])
    return f"bias {bias:+.3f}, coverage {covered:.1%}"


def two_step(children: int) -> Tables:
    print(f"{TRIALS} mixed two-step trials, {children} simulated children a kind; target: leads in {TARGET:.0%}")
    for kind in Slip:
        tables = play(mixed(response="two-step"), kind, children)
        found = profile(tables)
        others = {slip: OTHERS for slip in Slip if slip is not kind}
        print(
            f"  {kind:<13} leads in {leads(found, kind):4.0%}: {verdict(leads(found, kind) >= TARGET)}; "
            f"{recovery(found, {kind: PLANTED})}; the other seven: {recovery(found, others)}"
        )
    return tables


def cauldron_only(children: int) -> None:
    print(f"{TRIALS} mixed cauldron-only trials, as in witch-switch; no target")
    protocol = mixed(response="cauldron", pips=[1, 2, 3, 4], cover=False, figures_appear="with", feedback="none")
    for kind in Slip:
        found = profile(play(protocol, kind, children))
        if not (reason := found[kind].reason[0]):
            print(f"  {kind:<13} leads in {leads(found, kind):4.0%}")
        elif reason == "counted_as_direction":
            print(f"  {kind:<13} {reason}, which leads in {leads(found, Slip.DIRECTION):.0%}")
        else:
            print(f"  {kind:<13} {reason}")


def timing(tables: Tables) -> None:
    copies = range(-(-TIMED_SESSIONS // len(tables[0])))
    sessions, trials = (pd.concat(each.assign(session=each["session"] + f"/{n}") for n in copies) for each in tables)
    many = Trials(sessions[:TIMED_SESSIONS], trials, "trial")
    started = time.perf_counter()
    slip_rates(many)
    print(f"Fitting {TIMED_SESSIONS:,} sessions of {TRIALS} trials: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=60, help="for each kind of slip")
    count = parser.parse_args().children
    sample = two_step(count)
    cauldron_only(count)
    timing(sample)
