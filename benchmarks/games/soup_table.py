"""How simulated children fare at the shipped Witches' Soup table, and how well the measures recover them.

python -m benchmarks.games.soup_table [--children 200]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor

import pandas as pd

from benchmarks.support.cohorts import BATCH, verdict
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.results.loading import load_results
from fextask.sessions.simulated.cohort import person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.soup.play.simulated import SoupTraits

RECOVERED = {
    "bluff_rate": "bluff",
    "dprime": "tell",
    "tell_use": "tell",
    "criterion": "doubt",
}


def batch(first: int, naive: bool) -> list[pd.DataFrame]:
    protocol, language, truths = load_protocol("soup-assess"), load_language("en"), []
    with scratch_database() as db:
        for number in range(first, first + BATCH):
            child = person(1, number)
            if naive:
                child = Person({"soup": SoupTraits(speed=child.traits["soup"].speed)})
            session = run_simulated(
                db, protocol, [None], seated(protocol, [child], stream(number, "soup")), number, language
            )
            truths.append({"session": session, **vars(child.traits["soup"])})
        results = load_results(db, Selection())
    scores = results.scores.pivot_table("value", "session", "measure").reset_index()
    children = results.sessions[["session", "active_minutes"]].merge(pd.DataFrame(truths)).merge(scores)
    return [children, results.frames["soup_players"].query("seat == 1"), results.frames["soup_decisions"]]


def cohort(children: int, naive: bool) -> list[pd.DataFrame]:
    firsts = range(0, children, BATCH)
    with ProcessPoolExecutor() as pool:
        return [pd.concat(parts) for parts in zip(*pool.map(batch, firsts, [naive] * len(firsts)), strict=True)]


def spread(values: pd.Series) -> str:
    return f"median {values.median():.1f}, from {values.min():.1f} to {values.max():.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=200)
    count = parser.parse_args().children
    games = cohort(count // 2, naive=True)[1]
    print(
        f"Naive simulated children, {len(games)} games: "
        f"win {games['won'].mean():.0%}, score zero {(games['score'] == 0).mean():.0%}"
    )

    children, games, decisions = cohort(count, naive=False)
    first = decisions.query("kind == 'rest'").set_index("session")["active_ms"] / 60_000
    sittings = pd.concat([first, children.set_index("session")["active_minutes"] - first])
    judgements = (decisions["kind"] == "judge").groupby(decisions["session"]).sum()
    print(f"Varied simulated children, {len(children)} sessions")
    print(f"  minutes in a sitting: {spread(sittings)}; target, at most 15: {verdict(sittings.max() <= 15)}")
    print(f"  games in a session: {spread(games.groupby('session').size())}")
    print(f"  judgements: {spread(judgements)}; at least 60 for {(judgements >= 60).mean():.1%}")
    print(f"  free chances to bluff: {spread(decisions.groupby('session')['free'].sum())}")
    for measure, trait in RECOVERED.items():
        print(f"  r of {measure} with the true {trait}: {children[measure].corr(children[trait]):.2f}")
