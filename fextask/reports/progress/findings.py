"""What a report rests on, before any of it is put into words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from types import MappingProxyType

import pandas as pd

from fextask.children.courses.decisions import Decision, decisions_on
from fextask.children.goals import Goal, goals_of
from fextask.children.notes import Participation, participation
from fextask.children.outcome_queries import directions
from fextask.document.history import History, Score, ScoredSession, Series
from fextask.reports.progress.tablet_practice import weekly_practice
from fextask.results.loading import Results
from fextask.results.measures import flags_in, for_one_child
from fextask.results.norms.comparing import Standing, covers, standing
from fextask.results.norms.files import NormsFile
from fextask.results.over_time import counting, judged_series, score_children
from fextask.results.scoring import USUAL
from fextask.sessions.visiting import course_in_charge
from fextask.stages.browser.ticket import Offer
from fextask.stats.change import Comparison
from fextask.stats.method import Method
from fextask.stats.rows import in_time_order
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import stored_protocols
from fextask.studies.queries import select_enrolments
from fextask.wording import first_and_last


@dataclass(frozen=True)
class OutsideValue:
    name: str
    day: date
    value: float
    better: str | None  # "higher" or "lower", if it is known


@dataclass(frozen=True)
class Progress:
    child: Child
    today: date
    simulated: bool
    history: History
    excluded: int  # sessions
    declined: int  # sessions that the child said no to
    unanswered: int  # other sessions without one answer
    outcomes: tuple[OutsideValue, ...]
    goals: tuple[Goal, ...]
    decisions: tuple[Decision, ...]
    calibrations: tuple[str, ...]
    standings: tuple[Standing, ...] = ()  # of the latest session of each protocol that some norms cover
    tablet_practice: Offer | None = None
    in_study: bool = False

    def outcome_ends(self) -> list[list[OutsideValue]]:
        """The first and the latest value of each outcome, beginning with the one that was measured last."""
        names = dict.fromkeys(each.name for each in reversed(self.outcomes))
        return [first_and_last([each for each in self.outcomes if each.name == name]) for name in names]


def child_progress(
    db: Database, child: Child, results: Results, today: date, norms: Sequence[NormsFile] = ()
) -> Progress:
    """`results` are this child's alone."""
    included = results.sessions[results.sessions["excluded_reason"].isna()]
    unplayed = included[included["answered"] == 0]
    declined = int((unplayed["stop_reason"] == "no_assent").sum())
    history = history_of(results, participation(db, child.uuid))
    protocols = stored_protocols(db, {each.protocol_hash for each in history.training})
    walk = course_in_charge(db, child, today)
    return Progress(
        child=child,
        today=today,
        simulated=bool(child.simulated or included["simulated"].any()),
        history=replace(history, protocols=protocols, course_stopped=walk is not None and walk.term.stopped),
        excluded=len(results.sessions) - len(included),
        declined=declined,
        unanswered=len(unplayed) - declined,
        outcomes=outside_values(results.outcomes, directions(db)),
        goals=tuple(goals_of(db, child.uuid)),
        decisions=tuple(decisions_on(db, child.uuid)),
        calibrations=tuple(name for name in results.scores["calibration"].unique() if name),
        standings=tuple(_standings(results, norms)),
        tablet_practice=weekly_practice(db, child, today),
        in_study=any(not each.left for each in select_enrolments(db, child=child.uuid)),
    )


def outside_values(outcomes: pd.DataFrame, better: Mapping[str, str]) -> tuple[OutsideValue, ...]:
    """One child's, earliest first. `better` is by name, in lower case."""
    return tuple(
        OutsideValue(
            row["outcome"], date.fromisoformat(row["date"]), row["value"], better.get(row["outcome"].casefold())
        )
        for row in outcomes.sort_values(["date", "outcome"]).to_dict("records")
    )


def _standings(results: Results, all_norms: Sequence[NormsFile]) -> Iterator[Standing]:
    """A finished session goes before a later one that is not."""
    sessions = in_time_order(counting(results.sessions))
    ranked = sessions.sort_values("status", key=lambda status: status == "complete", kind="stable")
    latest = ranked.drop_duplicates("protocol", keep="last").to_dict("records")
    return (standing(norms, row, results.scores) for norms in all_norms for row in latest if covers(norms, row))


def history_of(
    results: Results, took_part: Mapping[str, Participation] = MappingProxyType({}), method: Method = USUAL
) -> History:
    """`results` are one child's alone, and were scored by `method`."""
    sessions = counting(results.sessions)
    history = history_without_tables(sessions, results.scores, took_part)
    return replace(history, tables=score_children(sessions, results.frames, method))


def history_without_tables(
    sessions: pd.DataFrame, scores: pd.DataFrame, took_part: Mapping[str, Participation]
) -> History:
    """Of one child's sessions that count. It lacks the profile and the rules learned, which take the longest."""
    scored = _scored_sessions(sessions, scores)
    for session in scored.keys() & took_part.keys():
        noted = took_part[session]
        scored[session] = replace(scored[session], took_part=str(noted), hindered=noted.hindered)
    series = [
        Series(tuple(scored[session] for session in rows["session"]), change)
        for rows, change in judged_series(sessions[sessions["purpose"] == "assessment"], scores)
    ]
    series.sort(key=_how_telling, reverse=True)
    return History(tuple(scored.values()), tuple(series), {})


def _how_telling(series: Series) -> tuple[bool, bool, int, datetime]:
    """A series tells more if it has a verdict, then if that compares phases, then if it is longer, then if later."""
    judged = series.change.comparison is not Comparison.NONE
    by_phase = series.change.comparison is not Comparison.HALVES
    return judged, by_phase, len(series.deciding), series.latest.started


def _scored_sessions(sessions: pd.DataFrame, scores: pd.DataFrame) -> dict[str, ScoredSession]:
    found: dict[str, dict[str, Score]] = {}
    given = for_one_child(scores)[["session", "measure", "value", "ci_low", "ci_high", "n"]]
    for session, measure, value, low, high, n in given.itertuples(index=False, name=None):
        found.setdefault(session, {})[measure] = Score(value, low, high, int(n))
    flag_cells: dict[str, list[str]] = {}
    for session, cell in set(zip(scores["session"], scores["flag"], strict=True)):
        flag_cells.setdefault(session, []).append(cell)
    return {
        row["session"]: ScoredSession(
            uuid=row["session"],
            started=datetime.fromisoformat(row["shown_as"]).replace(tzinfo=None),
            protocol=row["protocol"],
            protocol_hash=row["protocol_hash"],
            form=row["form"] if pd.notna(row["form"]) else None,
            game=row["game"],
            purpose=row["purpose"],
            phase=row["phase"] if pd.notna(row["phase"]) else None,
            minutes=row["active_minutes"] if pd.notna(row["active_minutes"]) else 0,
            complete=row["status"] == "complete",
            trained=bool(row["trained"]),
            accommodations=row["accommodations"] if pd.notna(row["accommodations"]) else None,
            scores=found.get(row["session"], {}),
            flags=tuple(flags_in(flag_cells.get(row["session"], ()))),
            device_kind=row["device_kind"],
        )
        for row in _with_shown_dates(in_time_order(sessions)).to_dict("records")
    }


def _with_shown_dates(sessions: pd.DataFrame) -> pd.DataFrame:
    """A session whose date is in doubt takes its neighbour's, or one wrong clock would stretch every chart."""
    trusted = sessions["played"].where(sessions["clock_suspect"] == 0).astype("string")
    return sessions.assign(shown_as=trusted.ffill().bfill().fillna(sessions["played"]))
