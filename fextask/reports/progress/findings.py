"""What a report rests on, before any of it is put into words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime

import pandas as pd

from fextask.casework.measures import JUDGED_FOR_CHANGE, flags_in
from fextask.casework.results import Results
from fextask.document.history import History, Score, ScoredSession, Series
from fextask.stats.change import Retests, change_in, scored_series
from fextask.stats.rows import in_time_order
from fextask.store.children import Child


@dataclass(frozen=True)
class OutsideValue:
    name: str
    day: date
    value: float


@dataclass(frozen=True)
class Progress:
    child: Child
    today: date
    simulated: bool
    history: History
    excluded: int  # sessions
    outcomes: tuple[OutsideValue, ...]
    calibrations: tuple[str, ...]


def child_progress(child: Child, results: Results, retests: Retests, today: date) -> Progress:
    """`results` are this child's alone."""
    counting = results.sessions[results.sessions["excluded_reason"].isna()]
    scored = _scored_sessions(counting, results.scores)
    series = sorted(
        _series(counting, results.scores, scored, retests),
        key=lambda each: (each.change is not None, each.latest.started.date(), len(each.sessions)),
        reverse=True,
    )
    outcomes = results.outcomes.sort_values(["date", "outcome"]).to_dict("records")
    return Progress(
        child=child,
        today=today,
        simulated=bool(child.simulated or counting["simulated"].any()),
        history=History(tuple(scored.values()), tuple(series)),
        excluded=len(results.sessions) - len(counting),
        outcomes=tuple(OutsideValue(row["outcome"], date.fromisoformat(row["date"]), row["value"]) for row in outcomes),
        calibrations=tuple(name for name in results.scores["calibration"].unique() if name),
    )


def _scored_sessions(sessions: pd.DataFrame, scores: pd.DataFrame) -> dict[str, ScoredSession]:
    found: dict[str, dict[str, Score]] = {}
    given = scores.loc[scores["value"].notna(), ["session", "measure", "value", "ci_low", "ci_high", "n"]]
    for session, measure, value, low, high, n in given.itertuples(index=False, name=None):
        found.setdefault(session, {})[measure] = Score(value, low, high, int(n))
    flag_cells: dict[str, list[str]] = {}
    for session, cell in set(zip(scores["session"], scores["flag"], strict=True)):
        flag_cells.setdefault(session, []).append(cell)
    return {
        row["session"]: ScoredSession(
            started=datetime.fromisoformat(row["started"]).replace(tzinfo=None),
            protocol=row["protocol"],
            protocol_hash=row["protocol_hash"],
            game=row["game"],
            purpose=row["purpose"],
            phase=row["phase"] if pd.notna(row["phase"]) else None,
            minutes=row["active_minutes"] if pd.notna(row["active_minutes"]) else 0,
            trained=bool(row["trained"]),
            accommodations=row["accommodations"] if pd.notna(row["accommodations"]) else None,
            scores=found.get(row["session"], {}),
            flags=tuple(flags_in(flag_cells.get(row["session"], ()))),
        )
        for row in in_time_order(sessions).to_dict("records")
    }


def _series(
    sessions: pd.DataFrame, scores: pd.DataFrame, scored: Mapping[str, ScoredSession], retests: Retests
) -> Iterator[Series]:
    assessed = sessions[sessions["purpose"] == "assessment"]
    if len(assessed):
        for key, rows in scored_series(assessed, scores, JUDGED_FOR_CHANGE).groupby(["protocol_hash", "simulated"]):
            yield Series(tuple(scored[session] for session in rows["session"]), change_in(rows, retests.get(key)))
