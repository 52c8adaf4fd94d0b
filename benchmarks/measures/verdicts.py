"""How often the verdict on change, the flag for disengagement and the reports on rules are right, on varied children.

python -m benchmarks.measures.verdicts [--children 300]
"""

import argparse
import html
import os
import re
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from functools import partial

import pandas as pd

from benchmarks.support.cohorts import verdict
from benchmarks.support.varied_children import BATCH, Design, Played, Visit, play, played
from fextask import scoring
from fextask.document.phrases import phrases
from fextask.reports.progress import as_html, child_progress
from fextask.results.loading import load_results
from fextask.results.over_time import change_rows
from fextask.stats.care_phases import CarePhase
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.witch.play.rules.moves import Rule

BASELINES = [Visit("witch-brief", CarePhase.BASELINE)] * 3
HALFWAY = 14  # of witch-brief's 24 scored moves and three or four of practice


def scored(cohort: Played) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sessions with their accuracy and flags, and each child's change."""
    scores = scoring.score_sessions(cohort.sessions, cohort.trials, errors=False)
    sessions = cohort.sessions.merge(scores[scores["measure"] == "accuracy"])
    sessions["disengaged"] = sessions["flag"].str.contains("disengaged")
    return sessions, pd.DataFrame(change_rows(cohort.sessions, scores)).set_index("child")


def probes(gain: float) -> list[Visit]:
    return [*BASELINES, *[Visit("witch-brief", CarePhase.TREATMENT, gain)] * 8]


def change(children: int) -> None:
    _, gained = scored(played(Design(probes(1), practice=False), children, 20_000))
    found = (gained["verdict"] == "rise").mean()
    print(f"Three baselines and eight probes, {len(gained)} children each")
    print(f"  a gain of 1 is found in {found:.1%} (55%: {verdict(found >= 0.55)})")
    sessions, stable = scored(played(Design(probes(0), practice=False), children, 21_000))
    false, flagged = (stable["verdict"] != "unclear").mean(), sessions["disengaged"].mean()
    print(f"  with none, a change is reported in {false:.1%} (at most 7%: {verdict(false <= 0.07)})")
    print(f"  and {flagged:.1%} of their {len(sessions)} sessions are flagged disengaged ({verdict(flagged <= 0.05)})")
    _, practised = scored(played(Design(probes(0)), children // 2, 22_000))
    print(f"  with practice alone, {(practised['verdict'] == 'rise').mean():.1%} of {len(practised)} truly rise")


def guessing(children: int) -> None:
    """The one probe after the baselines is the guessed one, so that nothing dilutes it."""
    last = Visit("witch-brief", CarePhase.TREATMENT, planted={"guesses_after": HALFWAY})
    sessions, changes = scored(played(Design([*BASELINES, last], practice=False), children, 23_000))
    able = sessions[sessions["number"] <= len(BASELINES)].groupby("child")["value"].mean() >= 0.7
    flagged = sessions[sessions["number"] > len(BASELINES)].set_index("child")["disengaged"]
    fell = changes["verdict"] == "fall"
    print(f"Guessing from halfway: flagged in {flagged.mean():.1%} of {len(flagged)}, and a fall in {fell.mean():.1%}")
    flagged_able, fell_able = flagged[able].mean(), fell[able].mean()
    print(f"  of the {able.sum()} who had been 70% right,")
    print(f"  flagged in {flagged_able:.1%} (75%: {verdict(flagged_able >= 0.75)})")
    print(f"  and a fall in {fell_able:.1%} (at most 10%: {verdict(fell_able <= 0.1)})")


def _named(protocols: tuple[str, ...], rule: Rule, seed: int) -> list[dict[str, bool]]:
    planted = {"never_learns": frozenset({rule})}
    named = re.compile(rf"(has not yet learned|did not pass the practice for)[^.]*{rule}", re.IGNORECASE)
    skill = re.escape(phrases()(f"skill.{rule}"))
    described = re.compile(rf"(has not yet learned to|did not yet manage to)[^.]*{skill}")
    rows = []
    with scratch_database() as db:
        for child, _ in play(db, Design([Visit(name, planted=planted) for name in protocols]), BATCH, seed):
            progress = child_progress(db, child, load_results(db, Selection([child.uuid])), date.today())
            clinician, parents = (html.unescape(as_html(progress, audience)) for audience in ("clinician", "parents"))
            tested = progress.history.tables["rules"].set_index("rule")["n"][rule.value] > 0
            rows.append({"named": bool(named.search(clinician) and described.search(parents)), "tested": tested})
    return rows


def rules(children: int) -> None:
    batches = [(rule, 24_000 + 100 * n + k) for n, rule in enumerate(Rule) for k in range(-(-children // (4 * BATCH)))]
    for protocols in (("witch-assess", *["witch-brief"] * 3), ("witch-assess",)):
        with ProcessPoolExecutor(os.cpu_count()) as pool:
            found = pd.DataFrame(
                row for rows in pool.map(partial(_named, protocols), *zip(*batches, strict=True)) for row in rows
            )
        rate, if_tested = found["named"].mean(), found.loc[found["tested"], "named"].mean()
        print(f"A rule that is never learned, after {', '.join(protocols)}")
        print(f"  named in both reports for {rate:.1%} of {len(found)} (95%: {verdict(rate >= 0.95)})")
        print(f"  and for {if_tested:.1%} of the {found['tested'].sum()} who got as far as that rule")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=300)
    count = parser.parse_args().children
    change(count)
    guessing(2 * count)
    rules(count)
