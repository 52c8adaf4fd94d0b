"""Export as a behavioural BIDS dataset."""

import csv
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from fextask import __version__
from fextask.exports.codebook import OF_CHILDREN, TABLES
from fextask.exports.source import Source
from fextask.files.formulas import as_text
from fextask.play.records import SeatKey
from fextask.results.scoring import BREAKDOWNS
from fextask.tasks.catalogue import TASKS
from fextask.tasks.columns import Column
from fextask.tasks.games import GAMES
from fextask.wording import listed

Row = list[Any]


DERIVED = "derivatives/fextask"
# A task's answers go to each subject's folder, and each of its other tables is one file for all subjects.
_FOLDER_OF_TABLE = dict.fromkeys(["scores", *(each.exported.name for each in BREAKDOWNS)], DERIVED) | {
    table.name: "sourcedata"
    for task in TASKS.values()
    for table in task.tables.exported
    if table.name != task.tables.answers
}
_RT_COLUMNS = {task.tables.answers: task.tables.rt_column for task in TASKS.values()}
_UNITS = {"response_time": "s", "active_minutes": "min", "age_months": "month"}
_SUBJECT = re.compile(r"sub-(?:c|guest)[0-9a-f]{12}")
_MISSING = "n/a"
_ON_ONE_LINE = str.maketrans("\t\r\n", "   ")
_PARTICIPANT = Column("participant_id", "text", "The subject: a code made from the typed ID, or one guest's seat.")
_SESSION_ID = Column("session_id", "text", "The subject's session, numbered in order of time within this dataset.")
_CHILD, *_SESSION_COLUMNS = TABLES["sessions"]
_STARTED = next(column for column in _SESSION_COLUMNS if column.name == "started")

_TASK_NAMES = listed(f"task-{name} is {game.title}" for name, game in GAMES.items())
_README = f"""\
Behavioural data from {listed(game.title for game in GAMES.values())}, exported by fextask {__version__}.

participants.tsv             Each subject, with the ID as it was typed in `child`.
sub-*/sub-*_sessions.tsv     The subject's sessions. Those who played together share the UUID in `session`.
sub-*/ses-*/beh/*_beh.tsv    A row for each answer: {_TASK_NAMES}.
derivatives/fextask/         Scores, also by condition and by witch, and each child's changes, profile and rules.
sourcedata/                  The tasks' other tables, computer players included; outside outcomes; covariates;
                             and studies' visits, deviations and participant flow.

The JSON files describe every column; those at the top apply to all subjects. `response_time` is in seconds, and
columns that end in _ms are in milliseconds. Yes is 1, no is 0, and what is empty is n/a. Practice trials and excluded
sessions are included, and marked. A session that ended before its first answer has a header and no rows.

A child's subject label is a hash of the typed ID, the same in every export. It does not hide that ID. A guest is a new
subject in each session. Text that starts with =, +, - or @, or that reads n/a, has an apostrophe put before it. Tabs
and line breaks in text become spaces.
"""


def child_label(child: str) -> str:
    """Lower-case letters and digits, whatever was typed, and the same in every export."""
    return "c" + _digest(child)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def seat_labels(sessions: pd.DataFrame) -> dict[SeatKey, str]:
    """Who sat in each seat, in the order of `sessions`. A guest is somebody new each time."""
    labels = {}
    for child, session, seat in rows_of(sessions[["child", "session", "seat"]]):
        labels[session, seat] = child_label(child) if child else "guest" + _digest(f"{session} {seat}")
    return labels


def typed_ids(source: Source) -> dict[str, str | None]:
    """The typed ID behind each label, with the children who have only outcomes or missed visits."""
    ids = {child_label(child): child for child in {*source.outcomes["child"], *source.of_studies["visits"]["child"]}}
    labels = seat_labels(source.sessions)
    for child, session, seat in rows_of(source.sessions[["child", "session", "seat"]]):
        ids[labels[session, seat]] = child
    return dict(sorted(ids.items()))


def rows_of(frame: pd.DataFrame) -> list[Row]:
    """Plain values, and None for an empty cell."""
    rows: list[Row] = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return rows


def seats_of(frame: pd.DataFrame) -> list[SeatKey]:
    return list(zip(frame["session"].tolist(), frame["seat"].tolist(), strict=True))


def write(source: Source, folder: Path) -> list[str]:
    """Fill an empty folder, and return remarks for the user."""
    people = typed_ids(source)
    _table(folder / "participants.tsv", (_PARTICIPANT, _CHILD), ([f"sub-{label}", people[label]] for label in people))
    places = _write_sessions(source.sessions, folder)
    games = dict(zip(seats_of(source.sessions), source.sessions["game"], strict=True))
    for game in set(games.values()):
        _json(folder / f"task-{game}_beh.json", {"TaskName": GAMES[game].title} | _described(_beh_columns(game)))

    for table, parent in _FOLDER_OF_TABLE.items():
        _table(folder / parent / f"{table}.tsv", (_PARTICIPANT, _SESSION_ID, *TABLES[table]), [])
    _table(folder / "sourcedata" / "outcomes.tsv", (_PARTICIPANT, *TABLES["outcomes"]), _with_subjects(source.outcomes))
    for table, frame in source.of_studies.items():
        _table(folder / "sourcedata" / f"{table}.tsv", TABLES[table], rows_of(frame))

    # Headers come first, so that a session without answers has its file too.
    paths = {}
    for seat, (subject, session_id) in places.items():
        paths[seat] = folder / subject / session_id / "beh" / f"{subject}_{session_id}_task-{games[seat]}_beh.tsv"
        _append(paths[seat], [[column.name for column in _beh_columns(games[seat])]])
    for each in OF_CHILDREN:
        _table(folder / DERIVED / f"{each.name}.tsv", (_PARTICIPANT, *each.columns), [])
    for batch in source.batches():
        for name, frame in batch.items():
            if name in _RT_COLUMNS:
                for seat, rows in _answers(frame, _RT_COLUMNS[name]).items():
                    _append(paths[seat], rows)
            elif name in _FOLDER_OF_TABLE:
                seated = zip(seats_of(frame), rows_of(frame), strict=True)
                rows = [[*places.get(seat, (None, None)), *row] for seat, row in seated]
                _append(folder / _FOLDER_OF_TABLE[name] / f"{name}.tsv", rows)
            else:
                _append(folder / DERIVED / f"{name}.tsv", _with_subjects(frame))
    return _write_descriptions(source, folder)


def subject_folders(folder: Path) -> list[str]:
    """Those that are named as an export names them, whoever made them."""
    return sorted(path.name for path in folder.iterdir() if _SUBJECT.fullmatch(path.name))


def _with_subjects(frame: pd.DataFrame) -> list[Row]:
    """For a table whose first column is `child`."""
    return [[f"sub-{child_label(row[0])}", *row] for row in rows_of(frame)]


def _write_sessions(sessions: pd.DataFrame, folder: Path) -> dict[SeatKey, tuple[str, str]]:
    """Returns the subject's and the session's folder for each seat."""
    columns = (_SESSION_ID, Column("acq_time", "text", _STARTED.meaning), *_SESSION_COLUMNS)
    rows_of_subject: dict[str, list[Row]] = defaultdict(list)
    places = {}
    rows = rows_of(sessions[[column.name for column in (_STARTED, *_SESSION_COLUMNS)]])
    for (seat, label), row in zip(seat_labels(sessions).items(), rows, strict=True):
        subject = f"sub-{label}"
        session_id = f"ses-{len(rows_of_subject[subject]) + 1:03}"
        places[seat] = subject, session_id
        rows_of_subject[subject].append([session_id, *row])
    for subject, own in rows_of_subject.items():
        _table(folder / subject / f"{subject}_sessions.tsv", columns, own)
    return places


def _beh_columns(game: str) -> tuple[Column, ...]:
    tables = TASKS[game].tables
    columns = TABLES[tables.answers]
    meaning = next(column.meaning for column in columns if column.name == tables.rt_column)
    return (*columns, Column("response_time", "number", f"{tables.rt_column} in seconds. {meaning}"))


def _answers(frame: pd.DataFrame, rt_column: str) -> dict[SeatKey, list[Row]]:
    answers = defaultdict(list)
    timed = frame.assign(response_time=(frame[rt_column] / 1000).round(9))
    for seat, row in zip(seats_of(frame), rows_of(timed), strict=True):
        answers[seat].append(row)
    return answers


def _write_descriptions(source: Source, folder: Path) -> list[str]:
    # 1.10.1 is the first version that allows a UTC offset in acq_time.
    made = {"BIDSVersion": "1.10.1", "GeneratedBy": [{"Name": "fextask", "Version": __version__}]}
    _json(folder / "dataset_description.json", {"Name": "fextask sessions", "DatasetType": "raw"} | made)
    _json(folder / DERIVED / "dataset_description.json", {"Name": "fextask scores", "DatasetType": "derivative"} | made)
    remarks = ["Before sharing the dataset, add its Name, Authors and License to dataset_description.json."]
    simulated = [*source.sessions["simulated"], *source.outcomes["simulated"]]
    notice = ""
    if any(simulated):
        share = "All" if all(simulated) else "Some"
        remarks.append(f"{share} of this data is simulated, and not from real children: see the column `simulated`.")
        notice = f"{remarks[-1]}\n\n"
    if source.sessions.empty:
        remarks.append("No session was selected, and a BIDS dataset is not valid without one.")
    (folder / "README").write_text(notice + _README, encoding="utf-8")
    return remarks


def _described(columns: Sequence[Column]) -> dict[str, Any]:
    described: dict[str, dict[str, Any]] = {}
    for column in columns:
        entry = described[column.name] = {"Description": column.meaning}
        if unit := "ms" if column.name.endswith("_ms") else _UNITS.get(column.name):
            entry["Units"] = unit
        if column.kind == "yes/no":
            entry["Levels"] = {"0": "no", "1": "yes"}
    return described


def _table(path: Path, columns: Sequence[Column], rows: Iterable[Row]) -> None:
    _append(path, [[column.name for column in columns], *rows])
    _json(path.with_suffix(".json"), _described(columns))


def _append(path: Path, rows: Iterable[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    if value is None or value == "":
        return _MISSING
    if not isinstance(value, str):
        return value
    if value == _MISSING:  # typed by somebody, so it must not read as an empty cell
        return f"'{value}"
    return as_text(value).translate(_ON_ONE_LINE)


def _json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
