"""Varied simulated children with something planted, sent through the real runner and store on every core."""

import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from fextask.children.phase_marks import mark_phase
from fextask.files.languages import load_language
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.chance import stream
from fextask.results.session_table import session_frame
from fextask.sessions.simulated.cohort import Drift, new_children, person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database, scratch_database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.queries import witch_frame
from fextask.tasks.witch.data.scores.trials import SCORED_COLUMNS
from fextask.tasks.witch.play.simulated.varied import common_logit

BATCH = 25
MIXED = """
format = 1
name = "mixed"
game = "witch"
purpose = "research"

[[block]]
name = "mixed"
figures = ["witch", "fex"]
dice = { purple = "rolled", green = "rolled", blue = "rolled", orange = "rolled" }
figures_appear = "after"
response = "cauldron"
feedback = "none"
pips = [1, 2, 3, 4, 6]
dice_ms = 2500
delay_ms = 500
trials = 192
"""


@dataclass(frozen=True)
class Visit:
    protocol: str
    phase: CarePhase | None = None
    gain: float = 0.0  # the fall in all four log-odds
    planted: dict[str, Any] = field(default_factory=dict)  # fields of VariedTraits


@dataclass(frozen=True)
class Design:
    visits: Sequence[Visit]
    worse: str | None = None  # the process that is worse by 2
    own_parts: bool = True
    practice: bool = True
    population: Population = Population.VARIED


@dataclass(frozen=True)
class Played:
    sessions: pd.DataFrame  # with each child's visits numbered from 1
    trials: pd.DataFrame
    truth: pd.DataFrame  # by child


def _protocol(name: str) -> AnyProtocol:
    if name != "mixed":
        return load_protocol(name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mixed.toml")
        path.write_text(MIXED)
        return load_protocol(str(path))


def _planted(who: Person, design: Design) -> Person:
    traits = who.traits["witch"]
    logits = dict(traits.logits)
    if not design.own_parts:
        level = common_logit(who.background) if who.background else sum(logits.values()) / len(logits)
        logits = dict.fromkeys(logits, level)
    if design.worse == "drifting":
        traits = replace(traits, drifting=traits.drifting + 2)
    elif design.worse:
        logits[design.worse] += 2
    return replace(who, traits={"witch": replace(traits, logits=logits)})


def play(db: Database, design: Design, children: int, seed: int) -> list[tuple[Child, dict[str, Any]]]:
    """Each child, with the truth about them. Visits are two days apart."""
    language, drift = load_language("en"), Drift(day_to_day=True, practice=design.practice)
    protocols = {name: _protocol(name) for name in {visit.protocol for visit in design.visits}}
    first = datetime.now().astimezone() - timedelta(days=2 * len(design.visits))
    found = []
    for number, child in zip(range(children), new_children(db, seed, first.date(), design.population), strict=False):
        who, shifts = _planted(person(seed, number, design.population), design), []
        for earlier, visit in enumerate(design.visits):
            rng, started = stream(seed, "visit", number, earlier), first + timedelta(days=2 * earlier)
            if visit.phase:
                mark_phase(db, child.uuid, started.date(), visit.phase)
            shifts.append(drift.logit(earlier, rng) - visit.gain)
            today = Person({"witch": replace(who.traits["witch"].shifted(shifts[-1]), **visit.planted)})
            protocol = protocols[visit.protocol]
            run_simulated(
                db, protocol, [child], seated(protocol, [today], rng), rng.randrange(10**9), language, started
            )
        traits = who.traits["witch"]
        truth = {"shift": sum(shifts) / len(shifts), "learned": getattr(traits, "learned", None)}
        if who.background:
            truth |= {"age": who.background.age, "common": common_logit(who.background), "drifting": traits.drifting}
        found.append((child, truth | dict(traits.logits)))
    return found


def _batch(design: Design, seed: int) -> list[pd.DataFrame]:
    with scratch_database() as db:
        truth = pd.DataFrame([{"child": child.code} | known for child, known in play(db, design, BATCH, seed)])
        sessions = session_frame(db, Selection())
        tables = [each.assign(child=f"{seed}/" + each["child"]) for each in (sessions, truth)]
        return [*tables, witch_frame(db, Selection(), SCORED_COLUMNS)]


def played(design: Design, children: int, first_seed: int) -> Played:
    seeds = range(first_seed, first_seed + -(-children // BATCH))
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        batches = list(pool.map(partial(_batch, design), seeds))
    sessions, truth, trials = (pd.concat(parts, ignore_index=True) for parts in zip(*batches, strict=True))
    return Played(sessions.assign(number=sessions.groupby("child").cumcount() + 1), trials, truth.set_index("child"))
