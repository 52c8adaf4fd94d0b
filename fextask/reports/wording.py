"""Findings as plain sentences."""

import math

from fextask.scoring.change import FEWEST_PAIRS, Change

NO_NORMS = "fextask has no norms and has not been validated with children. These scores diagnose nothing."
SIMULATED = "SIMULATED: made by a model, not by children"


def change_sentences(change: Change, trained: bool) -> list[str]:
    start = "the first session" if change.sessions_before == 1 else f"the mean of {change.sessions_before} baselines"
    verdict = "no more than noise"
    if change.reliable:
        verdict = f"a {'rise' if change.beyond_practice > 0 else 'fall'} larger than noise"
    allowing = ", allowing for practice" if change.retest else ""
    said = [
        f"Ability went from {change.before:.2f} ({start}) to {change.after:.2f}: {verdict}{allowing} "
        f"(the margin is {change.margin:.2f})."
    ]
    if change.retest:
        said.append(
            f"Practice alone gave {change.retest.practice_effect:+.2f}, in "
            f"{change.retest.pairs} pairs of untreated sessions."
        )
    else:
        said.append(
            "That margin is too narrow, since it leaves out good and bad days, and a gain cannot be separated from "
            f"practice. Both need at least {FEWEST_PAIRS} pairs of sessions marked as baseline."
        )
    if not math.isnan(change.nap):
        said.append(
            f"Treatment against baseline: NAP {change.nap:.2f} ({change.nap_low:.2f} to {change.nap_high:.2f}), "
            f"Tau-U {change.tau_u:.2f}."
        )
    if trained:
        said.append("This is performance on the trained task. Only outside outcomes can show whether it helps in life.")
    return said


def counted(number: int, one: str, several: str | None = None) -> str:
    return f"{number} {one if number == 1 else several or f'{one}s'}"
