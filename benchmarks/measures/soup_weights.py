"""How well the model of calls recovers varied children's weights, in each protocol of Witches' Soup.

python -m benchmarks.measures.soup_weights [--children 1000] [--protocol NAME]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pandas as pd

from benchmarks.support.cohorts import BATCH, verdict
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.results.loading import load_results
from fextask.sessions.simulated.cohort import person, run_simulated
from fextask.stages.virtual.people import seated
from fextask.stages.virtual.population import Population
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol

BRIEF, SEED = "soup-brief", 70_000
OTHERS = ("soup-assess", "example-trust", "example-helping")
TRUTH = {"tell_weight": ("tell", 0.80), "reputation_weight": ("reputation", 0.55), "stake_weight": ("guard", 0.70)}


def batch(name: str, first: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each session, and one for each of its weights."""
    protocol, language, truths = load_protocol(name), load_language("en"), []
    with scratch_database() as db:
        for number in range(first, first + BATCH):
            child = person(SEED, number, Population.VARIED)
            player = seated(protocol, [child], stream(SEED, name, number))
            session = run_simulated(db, protocol, [None], player, number + 1, language)
            traits = child.traits["soup"]
            truths += [(session, measure, getattr(traits, trait)) for measure, (trait, _) in TRUTH.items()]
        results = load_results(db, Selection())
    decisions = results.frames["soup_decisions"]
    counts = decisions.assign(judged=decisions["kind"] == "judge").groupby("session")[["judged", "free"]].sum()
    sessions = results.sessions.set_index("session")[["active_minutes"]].join(counts)
    return sessions, pd.DataFrame(truths, columns=["session", "measure", "truth"]).merge(results.scores)


def report(name: str, children: int) -> None:
    with ProcessPoolExecutor() as pool:
        batches = list(pool.map(partial(batch, name), range(0, children, BATCH)))
    sessions, weights = (pd.concat(parts) for parts in zip(*batches, strict=True))
    print(f"{name}, {len(sessions)} varied children")
    for column in sessions:
        values = sessions[column]
        print(f"  {column}: median {values.median():.1f}, from {values.min():.1f} to {values.max():.1f}")
    if name == BRIEF:
        print(f"  at most 15 minutes: {verdict(sessions['active_minutes'].max() <= 15)}")
        print(f"  all judgements made: {(sessions['judged'] == sessions['judged'].max()).mean():.1%}")
    for measure, (_, least) in TRUTH.items():
        own = weights[weights["measure"] == measure]
        given = own.dropna(subset="value")
        said = f"empty in {1 - len(given) / len(own):.0%}, for groups in {given['groups_only'].sum() / len(own):.0%}"
        if name == BRIEF:  # every child counts, and an empty weight as the mean
            r = own["value"].fillna(given["value"].mean()).corr(own["truth"])
            covered = own["truth"].between(own["ci_low"], own["ci_high"]).mean()
            said += f"; r = {r:.2f} (at least {least}: {verdict(r >= least)})"
            said += f"; covered in {covered:.1%} (90 to 98%: {verdict(0.9 <= covered <= 0.98)})"
        for for_groups, part in given.groupby("groups_only") if name != BRIEF else ():
            covered = part["truth"].between(part["ci_low"], part["ci_high"]).mean()
            said += f"; {'for groups' if for_groups else 'for one child'}, r = {part['value'].corr(part['truth']):.2f}"
            said += f" and covered in {covered:.0%}"
        print(f"  {measure}: {said}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=1000)
    parser.add_argument("--protocol", action="append")
    options = parser.parse_args()
    for each in options.protocol or (BRIEF, *OTHERS):
        report(each, options.children if each == BRIEF else options.children // 3)
