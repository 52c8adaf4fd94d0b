"""The profile of processes, for a clinician."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy import special

from fextask.document import charts
from fextask.document.history import History, Score, period
from fextask.document.numbers import shown, span
from fextask.document.parts import Bullets, Paragraph, Part, TextTable
from fextask.tasks.witch.data.scores.process.profile import CREDIBLE, MANY_LAPSES, MARGIN, PROCESSES
from fextask.wording import counted, listed

STANDS_OUT = (
    f"A process stands out if, with {CREDIBLE:.0%} probability, its odds of a slip are at least {MARGIN} times those "
    f"of the child's others. Lapses stand out if, as surely, they take over {MANY_LAPSES:.0%} of trials."
)
LABELS = {
    "memory": "Keeping the dice in mind (memory)",
    "inhibition": "Doing the opposite (inhibition)",
    "flexibility": "Switching figures (flexibility)",
    "counting": "Counting the steps",
}
DEMANDS = {
    "memory": "keeping the dice in mind",
    "inhibition": "doing the opposite when a rule calls for it",
    "flexibility": "switching between the witch and Fex",
    "counting": "counting the steps",
}
UNTESTED = (
    "Each name says which demand of the game a slip belongs to. Whether they measure these skills in life is untested."
)


def resting_on(profiles: pd.DataFrame) -> str:
    return f"How hard each trial was is taken from the calibration {profiles['calibration'].iloc[0]}."


def standing_out(history: History) -> list[str]:
    profile = history.tables["profiles"]
    return list(profile.loc[profile["stands_out"] == 1, "process"])


def can_be_compared(history: History) -> bool:
    profile = history.tables["profiles"]
    return bool(profile.loc[profile["process"] != "lapses", "value"].count() > 1)


def in_plain_words(history: History) -> Iterator[Part]:
    """Lapses are on a scale of their own, and so are left out of the picture."""
    weak = standing_out(history)
    said = []
    if hard := [DEMANDS[name] for name in weak if name != "lapses"]:
        said.append(f"Clearly harder for this child than the other parts: {listed(hard)}.")
    elif can_be_compared(history):
        said.append("No part of the game is clearly harder for this child than the others.")
    else:
        said.append("There are too few answers yet to say which part of the game is hardest.")
    if "lapses" in weak:
        said.append("Many answers look like guesses, as when attention drifts.")
    yield Paragraph(" ".join(said))
    if can_be_compared(history):
        rows = history.tables["profiles"].query("needed == 0 and process != 'lapses'").to_dict("records")
        yield charts.intervals(
            {LABELS[row["process"]]: _score(row) for row in rows},
            [LABELS[name] for name in weak if name in LABELS],
            said[0],
            "The child's profile, compared with nobody else. The longer a bar, the less sure its dot.",
            ends=("More slips", "Fewer slips"),
        )


def profile_parts(history: History) -> Iterator[Part]:
    rows = history.tables["profiles"].to_dict("records")
    yield Paragraph(_finding(history), "finding")
    if scores := {row["process"].capitalize(): _score(row) for row in rows if not row["needed"]}:
        yield charts.intervals(
            scores,
            [name.capitalize() for name in standing_out(history)],
            " ".join(f"{label}: {score.text()}." for label, score in scores.items()),
            "Log-odds against a slip over all sessions, allowing for how hard the trials were, with 95% intervals. "
            "Higher is better.",
        )
        header = ["Process", "A slip is", "Higher is better", "95% interval", "Trials"]
        yield TextTable(header, [_row(row) for row in rows], numbers=(2, 3, 4))
    if short := [_shortfall(row) for row in rows if row["needed"]]:
        yield Bullets(short)
    yield from _over_time(history)
    if scores:
        yield Paragraph(f"{STANDS_OUT} {UNTESTED} {resting_on(history.tables['profiles'])}", "note")


def _finding(history: History) -> str:
    rows = history.tables["profiles"].set_index("process")
    said = []
    if slips := [f"{name} ({PROCESSES[name].slip})" for name in standing_out(history) if name != "lapses"]:
        said.append(f"Standing out as a weakness: {listed(slips)}.")
    if "lapses" in standing_out(history):
        share = special.expit(-rows["value"]["lapses"])
        said.append(f"Lapses stand out: about {share:.0%} of answers look like guesses.")
    if said:
        return " ".join(said)
    return "No process clearly stands out." if can_be_compared(history) else "There are too few trials for a profile."


def _score(row: Any) -> Score:
    return Score(row["value"], row["ci_low"], row["ci_high"], row["n"])


def _row(row: Any) -> list[str]:
    label, slip = row["process"].capitalize(), PROCESSES[row["process"]].slip
    return [label, slip, shown(row["value"]), span(row["ci_low"], row["ci_high"]), str(row["n"])]


def _shortfall(row: Any) -> str:
    trials = counted(row["needed"], "more answered trial")
    return f"A value for {row['process']} needs {trials} {PROCESSES[row['process']].trial}."


def _over_time(history: History) -> Iterator[Part]:
    sessions = {each.uuid: each for each in history.sessions}
    table = []
    for _, rows in history.tables["profile_periods"].groupby("period"):
        ends = [sessions[rows[end].iloc[0]] for end in ("first_session", "last_session")]
        table.append([period(ends).removeprefix("from ").removeprefix("on "), *map(_cell, rows.to_dict("records"))])
    if table:
        yield TextTable(["Over time", *map(str.capitalize, PROCESSES)], table, numbers=(1, 2, 3, 4, 5))


def _cell(row: Any) -> str:
    """The intervals are symmetrical."""
    return "-" if pd.isna(row["value"]) else f"{row['value']:.1f} ± {row['ci_high'] - row['value']:.1f}"
