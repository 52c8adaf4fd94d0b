"""One session's scores, for the terminal."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.console import RenderableType
from rich.text import Text

from fextask.document.names import pause_sentence
from fextask.document.numbers import shown, span
from fextask.play.records import Lapse
from fextask.reports.terminal import plain_table
from fextask.results.loading import Results
from fextask.results.measures import (
    FOR_ONE_CHILD,
    JUDGED_FOR_CHANGE,
    flag_meaning,
    flags_in,
    for_one_child,
    on_trained_task,
)
from fextask.stats.device_kinds import LAPTOP, kind_names
from fextask.wording import NO_NORMS, SIMULATED


def after_session(results: Results) -> Iterator[RenderableType]:
    """A table for each player."""
    for session in results.sessions.to_dict("records"):
        yield from heading(session)
        yield from session_scores(session, results.scores)
        yield ""
    if results.sessions["child"].notna().any():
        yield Text("For the profile and change over all of a child's sessions: fextask analyze --child ID", "dim")
    yield Text(NO_NORMS, "dim")


def heading(session: Any) -> Iterator[RenderableType]:
    if session["simulated"]:
        yield Text(SIMULATED, "bold yellow")
    who = session["child"] if pd.notna(session["child"]) else f"guest in seat {session['seat']}"
    status = session["status"] + (f" ({session['stop_reason']})" if pd.notna(session["stop_reason"]) else "")
    where = "" if session["device_kind"] == LAPTOP else f", on {kind_names(session['device_kind'])}"
    yield Text(f"{session['protocol']}, {who}, {session['played'][:16].replace('T', ' ')}{where}, {status}", "bold")


def scores_of(session: Any, scores: pd.DataFrame) -> pd.DataFrame:
    return scores[scores["session"].eq(session["session"]) & scores["seat"].eq(session["seat"])]


def session_scores(session: Any, scores: pd.DataFrame) -> Iterator[RenderableType]:
    scores = scores_of(session, scores)
    given = {row["measure"]: row for row in for_one_child(scores).to_dict("records")}
    table = plain_table("Measure", "Value", "95% interval", "Trials", numbers=range(1, 4))
    for group, measures in FOR_ONE_CHILD.items():
        if present := [measure for measure in measures if measure.name in given]:
            table.add_row(Text(group, "bold"))
        for measure in present:
            row = given[measure.name]
            trained = measure.name in JUDGED_FOR_CHANGE and on_trained_task(session["game"], session["trained"])
            label = f"{measure.label} on the trained task" if trained else measure.label
            table.add_row(
                f"  {label}",
                shown(row["value"], measure.unit),
                span(row["ci_low"], row["ci_high"], measure.unit),
                str(row["n"]),
            )
    yield table if given else "No scored trials."
    if 0 < len(given) < len(scores):
        yield Text("Other measures need more trials, or other rules, than this session had.", "dim")
    for flag in flags_in(scores["flag"]):
        yield Text(f"Flag {flag}: {flag_meaning(flag, session['game'])}", "dim" if flag == "unsupervised" else "yellow")
    yield from _faults(session["faults"].split() if pd.notna(session["faults"]) else [])
    yield from method_line(scores)


def _faults(faults: list[str]) -> Iterator[RenderableType]:
    if devices := [fault for fault in faults if fault not in list(Lapse)]:
        yield Text(f"A device failed during the session, which went on: {' '.join(devices)}.", "yellow")
    if paused := pause_sentence(faults):
        lapses = [fault for fault in faults if fault in list(Lapse)]
        yield Text(f"{paused} In exports: {' '.join(lapses)}.", "yellow")


def method_line(scores: pd.DataFrame) -> Iterator[RenderableType]:
    named = [
        f"{column.capitalize()}: {name}."
        for column in ("calibration", "trimming")
        for name in scores[column].unique()
        if name
    ]
    if named:
        yield Text(" ".join(named), "dim")
