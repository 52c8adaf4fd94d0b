"""Where witch-coach settles for varied children, how long it takes, and how hard each level is.

python -m benchmarks.games.coaching [--children 300] [--compare FILE]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import pandas as pd

from benchmarks.support.cohorts import verdict
from benchmarks.support.varied_children import Design, Played, Visit, played
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.sessions.simulated.cohort import person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.queries import witch_frame
from fextask.tasks.witch.data.scores.children import score_children
from fextask.tasks.witch.play.protocol.levels import levels_of
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.rules.moves import Rule

COACH = "witch-coach"
COURSE, SETTLED_FROM = 10, 6
TRIALS_AT_A_LEVEL = 48


def settling(name: str, cohort: Played) -> None:
    every = cohort.trials.query("practice == 0").merge(cohort.sessions[["session", "child", "number"]])
    trials = every.query("task == 'move'")
    late = trials[trials["number"] >= SETTLED_FROM].groupby("child")
    right, level = late["correct"].mean(), late["level"].median()
    within = right.between(0.70, 0.85)
    print(f"{name}, {len(right)} varied children, sessions {SETTLED_FROM} to {COURSE}")
    settled = every[every["number"] >= SETTLED_FROM]
    overall = settled.groupby("child")["correct"].mean().between(0.70, 0.85).mean()
    print(f"  70 to 85% right in all activities together: {overall:.1%} (90%: {verdict(overall >= 0.9)})")
    print(f"  right by task: {settled.groupby('task')['correct'].mean().round(2).to_dict()}")
    print(f"  70 to 85% right in plain trials: {within.mean():.1%} (90%: {verdict(within.mean() >= 0.9)})")
    print(f"  range {right.min():.0%} to {right.max():.0%}; median levels {level.min():.0f} to {level.max():.0f}")
    print(within.groupby(cohort.truth["age"].astype(int)).mean().round(2).to_string())

    strong = level.index[level >= level.quantile(0.75)]
    by_session = trials[trials["child"].isin(strong)].groupby(["number", "child"])
    there = (by_session["level"].max()[2] >= by_session["level"].median()[3] - 1).mean()
    shares = " ".join(f"{each:.0%}" for each in by_session["correct"].mean().groupby("number").mean())
    print(f"  the strongest quarter, by session: {shares} right")
    print(f"  in session 2, {there:.0%} of them get to within one level of their median in session 3")
    minutes = cohort.sessions["active_minutes"]
    print(f"  median {minutes.median():.1f} min (at most 12: {verdict(minutes.median() <= 12)})")
    print(f"  10th and 90th percentiles {minutes.quantile(0.1):.1f} and {minutes.quantile(0.9):.1f} min")


def profile_after_training(cohort: Played) -> None:
    """Training gives each child other trials, which must not make up a weakness."""
    profiles = score_children(cohort.sessions, cohort.trials)["profiles"].query("process != 'lapses'")
    found = profiles.query("stands_out == 1")
    logits = cohort.truth[["forget", "reversal", "perseverate", "miscount"]]
    logits = logits.set_axis(["memory", "inhibition", "flexibility", "counting"], axis=1)
    _recovery(
        profiles.pivot(index="child", columns="process", values="value"), -logits.add(cohort.truth["shift"], axis=0)
    )
    own = logits.sub(logits.mean(axis=1), axis=0).stack()
    truly = (own[list(zip(found["child"], found["process"], strict=True))] > 0).mean()
    share = found["child"].nunique() / len(logits)
    print(f"  a process then stands out in {share:.0%}, and is truly below the child's mean in {truly:.0%}")


def _recovery(values: pd.DataFrame, truth: pd.DataFrame) -> None:
    """A child with no value for a process counts with the mean of their others."""
    print(f"  children with a value: {values.notna().mean().round(2).to_dict()}")
    values = values.apply(lambda column: column.fillna(values.mean(axis=1)))
    own, true_own = (each.sub(each.mean(axis=1), axis=0) for each in (values, truth))
    print(f"  correlation with the truth: {values.corrwith(truth).round(2).to_dict()}")
    print(f"  and with each process's own part: {own.corrwith(true_own).round(2).to_dict()}")


def false_weaknesses(children: int) -> None:
    """Children whose four processes are equal, and who gain steadily in all of them."""
    visits = [Visit("witch-assess"), *(Visit(COACH, gain=n / 10) for n in range(15))]
    cohort = played(Design(visits, own_parts=False), children, 42_000)
    found = score_children(cohort.sessions, cohort.trials)["profiles"].groupby("child")["stands_out"].max()
    print(f"  with equal processes and a steady gain, something stands out in {found.mean():.0%} of {len(found)}")


def _right_by_level(children: int, level: int) -> float:
    """The same children at every level, each knowing all the rules."""
    coach, language = load_protocol(COACH), load_language("en")
    assert isinstance(coach, WitchProtocol) and coach.coach
    block = levels_of(coach.coach, coach.blocks[0])[level - 1]
    block = block.model_copy(
        update={"trials": TRIALS_AT_A_LEVEL, "teach": "none", "feedback": "none", "activity": None}
    )
    fixed = coach.model_copy(
        update={"greet": False, "coach": None, "blocks": (block,), "world": False, "child_picks_order": False}
    )
    with scratch_database() as db:
        for number in range(children):
            traits = replace(person(40_000, number, Population.VARIED).traits["witch"], learned=set(Rule))
            player = seated(fixed, [Person({"witch": traits})], stream(number, "level"))
            run_simulated(db, fixed, [None], player, number, language)
        return float(witch_frame(db, Selection(), ["correct"])["correct"].mean())


def difficulty(children: int) -> None:
    coach = load_protocol(COACH)
    assert isinstance(coach, WitchProtocol) and coach.coach
    levels = range(1, len(coach.coach.levels) + 1)
    with ProcessPoolExecutor() as pool:
        right = pd.Series(pool.map(partial(_right_by_level, children), levels), levels)
    print(f"Share right at each level, {children} children: {' '.join(f'{each:.3f}' for each in right)}")
    print(f"  every level is harder than the last: {verdict(bool((right.diff().dropna() < 0).all()))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=300)
    parser.add_argument("--compare", metavar="FILE", help="give the same children this protocol too")
    options = parser.parse_args()
    count = options.children
    for name in filter(None, [COACH, options.compare]):
        course = played(Design([Visit(name)] * COURSE), count, 41_000)
        settling(name, course)
        profile_after_training(course)
    difficulty(count)
    false_weaknesses(count // 3)
    control = played(Design([Visit("witch-coach-control")] * 4), count // 4, 41_000).sessions["active_minutes"]
    print(f"witch-coach-control: median {control.median():.1f} min")
