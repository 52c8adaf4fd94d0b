"""The measures of Sides, and how they are scored."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fextask.stats.grouped import Z95, Estimates, Mask, difference, ratio
from fextask.stats.measures import Measure, for_groups
from fextask.stats.method import Method
from fextask.stats.retest import retest
from fextask.stats.rows import Rows
from fextask.tasks.task import Frames, Scoring

BLOCKS = ("same", "opposite", "mixed")
QUICKEST_MS, ANSWERED_SHARE, ACCURATE_SHARE = 200, 0.75, 0.7
FEWEST_TRIALS, FEWEST_FOR_CONTROL, FEWEST_TIMED = 6, 20, 5

MEASURES = [
    Measure(
        "sides_control",
        "Stopping and switching",
        "number",
        "The log-odds of a right answer in opposite and mixed blocks, with one trial added each way. Chance is 0.",
    ),
    *(Measure(f"sides_{each}_accuracy", f"Right in the {each} block", "share", "Share right.") for each in BLOCKS),
    *(Measure(f"sides_{each}_rt_ms", f"Time in the {each} block", "ms", "Median RT if right.") for each in BLOCKS),
    *for_groups(
        Measure("sides_inhibition_cost_ms", "Cost of the opposite rule", "ms", "Opposite block minus same."),
        Measure("sides_switch_cost_ms", "Cost of a switch of rule", "ms", "Switch minus repeat, after a right answer."),
    ),
]
_TIMED = [each.name for each in MEASURES if each.rests_on_times]
REASONS = {
    "too_few_answered": f"Under {ANSWERED_SHARE:.0%} of its trials were answered.",
    "too_inaccurate": f"Under {ACCURATE_SHARE:.0%} were right, so the time says little.",
}
FLAGS = {
    "disengaged": f"In Sides, under {ANSWERED_SHARE:.0%} of trials were answered.",
    "too_fast": f"In Sides, over 10% of answers came within {QUICKEST_MS} ms.",
    "stuck_on_one_answer": f"In Sides, 90% of {FEWEST_FOR_CONTROL} or more answers were on one side.",
}


class _Trials(Rows):
    def __init__(self, sessions: pd.DataFrame, frames: Frames) -> None:
        super().__init__(sessions, frames["sides_trials"], "trial", game="sides")
        self.rt, self.right = self.number("rt_ms"), self.yes("correct")
        self.asked = ~self.yes("practice") & ~self.equals("outcome", "spoiled")
        self.hasty = self.asked & (self.rt < QUICKEST_MS)
        self.scored = self.asked & ~self.hasty
        self.answered = self.scored & self.equals("outcome", "answered")

    def of_block(self, name: str) -> Mask:
        return self.yes("mixed") if name == "mixed" else ~self.yes("mixed") & self.equals("rule", name)

    def unanswered(self, rows: Mask) -> Mask:
        """For each session."""
        return ratio(self.groups.count(rows & self.answered), self.groups.count(rows & self.asked)) < ANSWERED_SHARE

    def accuracy(self, rows: Mask, fewest: int = FEWEST_TRIALS) -> Estimates:
        share = self.groups.proportion(self.right, rows & self.scored).needing(fewest)
        return share.without(self.unanswered(rows), "too_few_answered")

    def time(self, rows: Mask, block: Mask) -> Estimates:
        timed = rows & self.scored & self.right & np.isfinite(self.rt) & ~self.yes("after_break")
        median = self.groups.median(self.rt, timed)
        found = Estimates.of(median.value, median.low, median.high, median.n)  # so that the cause is named first
        found = found.without(self.unanswered(block), "too_few_answered")
        return found.without(self.accuracy(block).value < ACCURATE_SHARE, "too_inaccurate").needing(FEWEST_TIMED)


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    """No measure depends on the method."""
    trials = _Trials(sessions, frames)
    return trials.scores(_estimates(trials), _flags(trials))


def _estimates(trials: _Trials) -> Iterator[tuple[str, Estimates]]:
    blocks = {name: trials.of_block(name) for name in BLOCKS}
    yield "sides_control", _control(trials, blocks["opposite"] | blocks["mixed"])
    yield from ((f"sides_{name}_accuracy", trials.accuracy(rows)) for name, rows in blocks.items())
    times = {name: trials.time(rows, rows) for name, rows in blocks.items()}
    yield from ((f"sides_{name}_rt_ms", found) for name, found in times.items())
    yield "sides_inhibition_cost_ms", difference(times["opposite"], times["same"], FEWEST_TIMED)
    after_right = np.roll(trials.right, 1)  # a session's first trial has no transition
    switch, repeat = (
        trials.time(after_right & trials.equals("transition", each), blocks["mixed"]) for each in ("switch", "repeat")
    )
    yield "sides_switch_cost_ms", difference(switch, repeat, FEWEST_TIMED)


def _control(trials: _Trials, rows: Mask) -> Estimates:
    """The added trials keep a perfect score finite, and its interval narrow enough to show a rise to it."""
    n = trials.groups.count(rows & trials.scored)
    right = trials.groups.count(rows & trials.scored & trials.right) + 1
    wrong = n + 2 - right
    value, half = np.log(right / wrong), Z95 * np.sqrt(1 / right + 1 / wrong)
    found = Estimates.of(value, value - half, value + half, n)
    return found.without(trials.unanswered(rows), "too_few_answered").needing(FEWEST_FOR_CONTROL)


def _flags(trials: _Trials) -> Iterator[tuple[str, Mask]]:
    groups = trials.groups
    yield from trials.session_flags()
    yield from trials.practice_flags()
    yield "disengaged", trials.unanswered(trials.asked)
    pressed = trials.asked & trials.given("response")
    answers, left = groups.count(pressed), groups.count(pressed & trials.equals("response", "left"))
    yield "too_fast", groups.count(trials.hasty) > 0.1 * answers
    yield "stuck_on_one_answer", (answers >= FEWEST_FOR_CONTROL) & (np.maximum(left, answers - left) >= 0.9 * answers)


SCORING = Scoring(
    measures={"Sides": MEASURES},
    flags=FLAGS,
    reasons=REASONS,
    score=_score,
    headline="sides_control",
    plausible={"sides_control": (-10, 10)},
    judges_change=True,
    normed=["sides_control"],
    reliability=lambda sessions, frames, method, _: retest(sessions, _score(sessions, frames, method), _TIMED),
)
