"""The profile's loads: what a trial adds to the log-odds of a slip."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fextask.stats.grouped import Floats
from fextask.tasks.witch.data.scores.trials import Trials

Loads = Mapping[str, float]
SLIPS = ("memory", "inhibition", "flexibility", "counting")


@dataclass(frozen=True)
class Load:
    process: str
    counts: str
    assumed: float
    doubt: float  # the SD of the normal prior that holds it near the assumed value when it is fitted


# No child's data has checked the assumed values. They belong to provisional-1, so never edit them.
# A load with its process's own name is on every trial. Inhibition has none: the others are measured against it.
LOADS = {
    "memory": Load("memory", "every trial", 0.0, 1.0),
    "memory_dice": Load("memory", "each covered die over two", 0.2, 0.2),
    "memory_dice_time": Load("memory", "each halving of dice time from 2 s", 0.5, 0.5),
    "memory_delay": Load("memory", "each second of delay over 0.5", 0.25, 0.25),
    "memory_distractor": Load("memory", "a distractor in the delay", 0.5, 0.5),
    "memory_visible": Load("memory", "the dice stay in view", -1.5, 1.5),
    "flexibility": Load("flexibility", "every switch", 0.8, 1.0),
    "counting": Load("counting", "every trial", 0.0, 1.0),
    "counting_pips": Load("counting", "each pip over three", 0.2, 0.2),
    "counting_aid": Load("counting", "the counting aid", -1.0, 1.0),
}
ASSUMED: Loads = {name: load.assumed for name, load in LOADS.items()}


def demands(trials: Trials) -> dict[str, Floats]:
    """For each load that differs between trials, how many times each trial bears it."""
    covered = trials.yes("covered")
    while_covered = {
        "memory_dice": trials.dice - 2,
        "memory_dice_time": -np.log2(np.fmax(trials.number("planned_dice_ms"), 100) / 2000),
        "memory_delay": np.clip(trials.number("planned_delay_ms") / 1000 - 0.5, 0, 8),
        "memory_distractor": trials.yes_if_given("distractor"),
    }
    return {name: np.where(covered, amount, 0.0) for name, amount in while_covered.items()} | {
        "memory_visible": (~covered).astype(float),
        "counting_pips": np.nan_to_num(trials.number("pips")) - 3,
        "counting_aid": trials.yes_if_given("counting_aid").astype(float),
    }


def load_on(process: str, demanded: Mapping[str, Floats], loads: Loads) -> Floats:
    """By trial, the sum of the loads that differ between trials."""
    return np.asarray(sum(loads[name] * each for name, each in demanded.items() if LOADS[name].process == process))


def on_every_trial(loads: Loads) -> Floats:
    """In the order of SLIPS."""
    return np.array([loads.get(process, 0.0) for process in SLIPS])
