"""What every export is written from: the codebook's tables, with its columns and types, and dates shifted if asked."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import Any

import pandas as pd

from fextask.children.covariate_queries import select_covariates
from fextask.children.covariates import as_number
from fextask.children.outcome_table import outcome_frame
from fextask.exports.batches import scored_batches
from fextask.exports.codebook import TABLES
from fextask.results.session_table import session_frame
from fextask.stats.method import Method
from fextask.store.database import Database
from fextask.store.people.children import select_children
from fextask.store.played.selection import Selection
from fextask.studies.exclusions import BY_RULE, ruled_out, with_reasons
from fextask.studies.tables import study_tables
from fextask.tasks.columns import Column
from fextask.tasks.task import Frames

LONGEST_SHIFT_DAYS = 3 * 365
_DAYS = (
    ("outcomes", "date"),
    ("visits", "opens"),
    ("visits", "closes"),
    ("visits", "date"),
    ("visits", "played"),
    ("deviations", "date"),
)
_DTYPES: dict[str, Any] = {"text": "string", "integer": "Int64", "number": "float64", "yes/no": "Int64"}


def typed(frame: pd.DataFrame, columns: Sequence[Column]) -> pd.DataFrame:
    """The codebook's columns, in its order and of its types."""
    if missing := [column.name for column in columns if column.name not in frame]:
        raise LookupError(f"The codebook has columns that nothing produces: {', '.join(missing)}.")
    if frame.empty:  # most tables of a batch are empty, and converting their columns one by one is slow
        return _without_rows(tuple(columns)).copy()
    return pd.DataFrame({column.name: frame[column.name].astype(_DTYPES[column.kind]) for column in columns})


@cache
def _without_rows(columns: tuple[Column, ...]) -> pd.DataFrame:
    return pd.DataFrame({column.name: pd.Series(dtype=_DTYPES[column.kind]) for column in columns})


def empty_table(name: str) -> pd.DataFrame:
    return pd.DataFrame(columns=[column.name for column in TABLES[name]])


@dataclass(frozen=True)
class Source:
    """Frames have the codebook's columns and types.

    `batches` gives the tables of some whole sessions at a time, and then the tables OF_CHILDREN, of some children.
    """

    sessions: pd.DataFrame
    outcomes: pd.DataFrame
    batches: Callable[[], Iterator[Frames]]
    of_studies: Frames  # visits, deviations and flow, and also the covariates

    def chunks(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Every table at least once, and a long one in several parts."""
        yield "sessions", self.sessions
        yield "outcomes", self.outcomes
        yield from self.of_studies.items()
        for batch in self.batches():
            yield from batch.items()


def read_source(
    db: Database,
    selection: Selection,
    method: Method,
    shift_dates: bool = False,
    covariates: bool = False,
    every_core: bool = False,
) -> Source:
    """Use it inside one `db.reading()`, so that all of it comes from one moment."""
    # The table of visits has all of a child's, whatever the days and protocols that were chosen.
    reasons = ruled_out(db, Selection(selection.children, study=selection.study))
    sessions = with_reasons(session_frame(db, selection), reasons)
    whole = {"sessions": sessions.round(6), "outcomes": outcome_frame(db, selection)}
    for name, rows in vars(study_tables(db, selection, reasons, date.today())).items():
        whole[name] = pd.DataFrame(rows) if rows else empty_table(name)
    whole = _only_the_selected(whole, selection)
    exported = {child for name in ("sessions", "outcomes", "visits") for child in whole[name]["child"]}
    whole["covariates"] = _covariates(db, selection, exported) if covariates else empty_table("covariates")

    def batches() -> Iterator[Frames]:
        for frames in scored_batches(db, selection, sessions, method, every_core):
            yield {name: typed(frame, TABLES[name]) for name, frame in frames.items()}

    whole = {name: typed(frame, TABLES[name]) for name, frame in whole.items()}
    whole = _shifted(whole) if shift_dates else whole
    return Source(whole.pop("sessions"), whole.pop("outcomes"), batches, whole)


def _only_the_selected(tables: Frames, selection: Selection) -> Frames:
    """A protocol selects the children who played it. Days alone select those with a session or an outcome on them."""
    if selection.protocols or selection.sessions:
        selected = set(tables["sessions"]["child"])
    elif selection.since or selection.until:
        selected = {*tables["sessions"]["child"], *tables["outcomes"]["child"]}
    else:
        return tables
    kept = dict(tables)
    for name, frame in tables.items():
        if "child" in frame:
            kept[name] = frame[frame["child"].isin(selected) | frame["child"].isna()].reset_index(drop=True)
    return kept


def _covariates(db: Database, selection: Selection, codes: Container[str]) -> pd.DataFrame:
    children = {child.uuid: child for child in select_children(db) if child.code in codes}
    rows = []
    for each in select_covariates(db, selection):
        if child := children.get(each.child):
            rows.append((child.code, each.name, each.value, as_number(each.name, each.value), int(child.simulated)))
    return pd.DataFrame(sorted(rows, key=lambda row: row[:2]), columns=empty_table("covariates").columns)


def _shifted(tables: Frames) -> Frames:
    """Each child's dates move back by a secret number of days of their own, which keeps the intervals between them.

    Whatever else could give away the date or the place is removed too. The UTC offset tells the season. The computer,
    the operator, the names of sites and clusters, and typed reasons tell the place. The day of a deviation of the
    whole study tells when the study ran.
    """
    shifts: dict[object, timedelta] = defaultdict(lambda: timedelta(1 + secrets.randbelow(LONGEST_SHIFT_DAYS)))

    def moved(people: pd.Series, days: pd.Series) -> list[str | None]:
        return [
            None if pd.isna(who) or pd.isna(day) else (date.fromisoformat(day[:10]) - shifts[who]).isoformat()
            for who, day in zip(people, days, strict=True)
        ]

    new = {name: frame.copy() for name, frame in tables.items()}
    for name, column in _DAYS:
        new[name][column] = moved(tables[name]["child"], tables[name][column])
    sessions, deviations = new["sessions"], new["deviations"]
    for column in ("started", "played"):
        days = moved(sessions["child"].fillna(sessions["session"]), sessions[column])
        sessions[column] = [f"{day}{at[10:19]}+00:00" for day, at in zip(days, sessions[column], strict=True)]
    sessions["device"] = sessions["operator"] = None
    sessions.loc[~sessions["excluded_reason"].str.startswith(BY_RULE, na=True), "excluded_reason"] = "excluded"
    deviations.loc[deviations["kind"].isin(["amendment", "moved_cluster", "split_cluster"]), "detail"] = None
    for place in ("site", "cluster"):
        shuffled = sorted(
            {*sessions[place].dropna(), *new["visits"][place].dropna()}, key=lambda _: secrets.randbits(64)
        )
        numbered = {each: f"{place} {n}" for n, each in enumerate(shuffled, 1)}
        for name in ("sessions", "visits"):
            new[name][place] = new[name][place].map(numbered)
    return {name: typed(frame, TABLES[name]) for name, frame in new.items()}
