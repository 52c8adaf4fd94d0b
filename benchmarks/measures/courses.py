"""What the shipped courses cost in the therapist's minutes, and how often they find a real change, on varied children.

python -m benchmarks.measures.courses [--children 400] [--workers 2] [--case gain|none|half|practice]

Each child goes through the course's own visits, a week apart, with one good or bad day for each visit. A planted change
is there in full from the first session after the first training, as in `games.probes`.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import count

import pandas as pd

from benchmarks.support.cohorts import verdict
from fextask.children.courses.files import LoadedCourse, load_course, shipped_courses
from fextask.children.courses.terms import give_course, walk_of
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.results.loading import load_results
from fextask.results.over_time import change_rows
from fextask.sessions.simulated.cohort import Drift, new_children, person
from fextask.sessions.simulated.example import simulate_visit
from fextask.stages.virtual.population import Population
from fextask.store.database import Database, scratch_database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection

BATCH = 10
MOST_MINUTES, MOST_FALSE, LEAST_FOUND = 25, 0.07, 0.65


@dataclass(frozen=True)
class Case:
    title: str
    gain: float  # the fall in the log-odds of every slip, in the game and in the untrained tasks
    first_seed: int
    practice: bool = False  # every child improves a little with each visit, treated or not


CASES = {
    "gain": Case("A fall of 1 in the log-odds of every slip", 1, 60_000),
    "none": Case("No change", 0, 61_000),
    "half": Case("A fall of 0.5", 0.5, 62_000),
    "practice": Case("No treatment, but practice at the tasks", 0, 63_000, practice=True),
}


def go_through(db: Database, child: Child, course: LoadedCourse, case: Case, seed: int, number: int) -> None:
    language, drift = load_language("en"), Drift(day_to_day=True, practice=case.practice)
    who = person(seed, number, Population.VARIED)
    first = datetime.now().astimezone().replace(hour=9) - timedelta(weeks=len(course.course.visits()) + 1)
    give_course(db, child, course, first.date())
    for week in count():
        began, rng = first + timedelta(weeks=week), stream(seed, "visit", number, week)
        walk = walk_of(db, child, began.date())
        if walk is None or walk.current is None:
            return
        today = who.shifted(drift.logit(week, rng) - case.gain * walk.trained)
        simulate_visit(db, child, today, began, rng, language)


def batch(name: str, case: Case, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The minutes of each visit, and each child's verdicts."""
    course = load_course(name)
    with scratch_database() as db:
        children = new_children(db, seed, datetime.now().date(), Population.VARIED)
        for number, child in zip(range(BATCH), children, strict=False):
            go_through(db, child, course, case, seed, number)
        results = load_results(db, Selection())
    sessions = results.sessions.assign(child=f"{seed}/" + results.sessions["child"])
    visits = sessions.groupby(["child", sessions["played"].str[:10]])["active_minutes"].sum().reset_index()
    changes = pd.DataFrame(change_rows(results.sessions, results.scores))
    return visits, changes[["protocol", "verdict", "comparison"]]


def report(name: str, case: Case, children: int, workers: int) -> None:
    seeds = range(case.first_seed, case.first_seed + -(-children // BATCH))
    with ProcessPoolExecutor(workers) as pool:
        batches = list(pool.map(partial(batch, name, case), seeds))
    visits, changes = (pd.concat(parts, ignore_index=True) for parts in zip(*batches, strict=True))
    minutes, everyone = visits["active_minutes"], visits["child"].nunique()
    weekly = visits.groupby("child")["active_minutes"].mean()
    print(f"{case.title}, {everyone} children")
    print(f"  minutes a week: median child {weekly.median():.1f}, and at most {weekly.max():.1f}")
    print(
        f"  minutes in one visit: median {minutes.median():.1f}, 99th percentile {minutes.quantile(0.99):.1f}, longest "
        f"{minutes.max():.1f}; {(minutes > MOST_MINUTES).sum()} of {len(minutes)} are over {MOST_MINUTES} "
        f"({verdict(minutes.max() <= MOST_MINUTES)})"
    )
    for protocol, own in changes.groupby("protocol"):
        # A child with no verdict, such as one who never passed the practice, counts as one in whom nothing was found.
        found = own["verdict"].isin(["rise"] if case.gain or case.practice else ["rise", "fall"]).sum() / everyone
        target = ""
        if case == CASES["none"]:
            target = f" (at most {MOST_FALSE:.0%}: {verdict(found <= MOST_FALSE)})"
        elif case == CASES["gain"] and protocol == "witch-probe":
            target = f" (at least {LEAST_FOUND:.0%}: {verdict(found >= LEAST_FOUND)})"
        judged = (own["comparison"] == "baseline").sum() / everyone
        print(f"  {protocol}: a change in {found:.1%}{target}; judged against a baseline in {judged:.1%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=400)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--case", choices=CASES, action="append")
    options = parser.parse_args()
    # Only the visits are played, since practice on a tablet takes none of the therapist's time and decides no verdict.
    by_visits: dict[tuple[object, ...], list[str]] = {}
    for each in shipped_courses():
        by_visits.setdefault(load_course(each).course.sections, []).append(each)
    for names in by_visits.values():
        print(f"The visits of {' and '.join(names)}")
        for key in options.case or CASES:
            report(names[-1], CASES[key], options.children, options.workers)
