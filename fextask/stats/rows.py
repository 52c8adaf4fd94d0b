"""A long table as arrays, grouped by session and seat."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fextask.errors import DataError
from fextask.stats.grouped import Estimates, Floats, Groups, Mask

SESSION_COLUMNS = ("child", "session", "seat", "game", "status", "stop_reason", "frame_ms", "trained", "setup_changed")


def in_time_order(sessions: pd.DataFrame) -> pd.DataFrame:
    """Each child's rows come in order. An earlier release's export has only the clock to go by."""
    if "sequence" in sessions and sessions["sequence"].notna().any():
        return sessions.sort_values("sequence", kind="stable")
    return sessions.sort_values(
        "started", key=lambda text: pd.to_datetime(text, utc=True, format="ISO8601"), kind="stable"
    )


class Rows:
    """Each row of `sessions` is one group, and within a group the rows run in the order of the column `counter`."""

    def __init__(self, sessions: pd.DataFrame, frame: pd.DataFrame, counter: str, game: str | None = None) -> None:
        _require(sessions, SESSION_COLUMNS, "sessions")
        _require(frame, ("session", "seat", counter), "trials")
        self.sessions = (sessions[sessions["game"] == game] if game else sessions).reset_index(drop=True)
        keys = pd.MultiIndex.from_frame(self.sessions[["session", "seat"]])
        if not keys.is_unique:
            raise DataError("The table of sessions has a session and seat twice. Drop the repeated rows.")
        group = keys.get_indexer(pd.MultiIndex.from_frame(frame[["session", "seat"]]))
        order = np.lexsort((frame[counter].to_numpy(float), group))
        self._order = order[group[order] >= 0]
        self._frame = frame
        self._columns: dict[tuple[str, ...], Any] = {}
        self.groups = Groups(group[self._order], len(keys))

    def _column(self, key: tuple[str, ...], convert: Callable[[pd.Series], Any]) -> Any:
        if key not in self._columns:
            _require(self._frame, key[:1], "trials")
            self._columns[key] = np.asarray(convert(self._frame[key[0]]))[self._order]
        return self._columns[key]

    def number(self, column: str) -> Floats:
        return np.asarray(self._column((column, "number"), lambda cells: cells.to_numpy(float, na_value=np.nan)))

    def yes(self, column: str) -> Mask:
        return np.asarray(self.number(column) == 1)

    def number_if_given(self, column: str) -> Floats:
        """For a column that an earlier release's export lacks."""
        return self.number(column) if column in self._frame else np.full(len(self._order), np.nan)

    def yes_if_given(self, column: str) -> Mask:
        return np.asarray(self.number_if_given(column) == 1)

    def equals(self, column: str, *values: str) -> Mask:
        return np.asarray(self._column((column, "equals", *values), lambda cells: cells.isin(values)))

    def given(self, column: str) -> Mask:
        return np.asarray(self._column((column, "given"), pd.Series.notna))

    def session_flags(self) -> Iterator[tuple[str, Mask]]:
        yield "incomplete", (self.sessions["status"] != "complete").to_numpy()
        yield "setup_changed", (self.sessions["setup_changed"] == 1).to_numpy()
        for flag in ("clock_suspect", "unsupervised"):  # an earlier release's export lacks these columns
            if flag in self.sessions:
                yield flag, (self.sessions[flag] == 1).to_numpy()

    def practice_flags(self) -> Iterator[tuple[str, Mask]]:
        """For a table from `store.trial_table`."""
        reason = self.sessions["stop_reason"]
        yield "ended_early", reason.isin(["practice_not_passed", "stop_rule"]).to_numpy()
        at_the_first = reason.isin(["practice_not_passed"]).to_numpy()
        yield "practice_failed", at_the_first | self.groups.any(self.yes("practice_failed"))

    def scores(self, estimates: Iterable[tuple[str, Estimates]], flags: Iterable[tuple[str, Mask]]) -> pd.DataFrame:
        """The table of scores, in which a session's flags follow any reason why a value is empty."""
        raised: NDArray[np.object_] = np.full(self.groups.size, "", object)
        for flag, where in flags:
            raised = np.where(where, raised + f" {flag}", raised)
        found = {name: each.without(np.isnan(each.value), "too_few_trials") for name, each in estimates}

        def by_session(part: str) -> Any:
            return np.column_stack([getattr(each, part) for each in found.values()]).ravel()

        table = self.sessions[["child", "session", "seat"]].take(np.repeat(np.arange(self.groups.size), len(found)))
        flags_text = pd.Series(by_session("reason") + np.repeat(raised, len(found)), dtype=str).str.strip()
        return table.reset_index(drop=True).assign(
            measure=np.tile(np.array(list(found), object), self.groups.size),
            value=by_session("value"),
            ci_low=by_session("low"),
            ci_high=by_session("high"),
            n=by_session("n"),
            flag=flags_text,
            calibration="",
            trimming="",
            groups_only=0,
        )


def _require(table: pd.DataFrame, columns: Iterable[str], name: str) -> None:
    if missing := [column for column in columns if column not in table]:
        raise DataError(f"The table of {name} lacks {', '.join(missing)}. Pass it whole, as fextask.load gives it.")
