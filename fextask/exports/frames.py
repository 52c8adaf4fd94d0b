"""The exported tables as data frames, the same from a database as from an export."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from fextask.errors import DataError, near_match
from fextask.exports.codebook import OF_CHILDREN, TABLES
from fextask.exports.source import empty_table, read_source, typed
from fextask.results.scoring import BREAKDOWNS
from fextask.stats.device_kinds import LAPTOP
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.studies.plan.stored import find_study
from fextask.studies.scoring_method import choose_method
from fextask.tasks.catalogue import TASKS


def from_database(db: Database, study: str | None = None, covariates: bool = False) -> dict[str, pd.DataFrame]:
    parts = defaultdict(list)
    with db.reading():
        selection = Selection(study=None if study is None else find_study(db, study).uuid, research_only=True)
        source = read_source(db, selection, choose_method(db, selection.study), covariates=covariates)
        for name, frame in source.chunks():
            parts[name].append(frame)
    return {name: _plain(pd.concat(parts[name], ignore_index=True)) for name in TABLES}


def from_export(folder: Path) -> dict[str, pd.DataFrame]:
    """An earlier release's export lacks the columns and tables that have been added since. They come back empty.

    The exceptions are what is known of every session from before tablets: an adult gave it, on a laptop.
    """
    sessions = _read_csv(folder, "sessions").fillna({"device_kind": LAPTOP, "unsupervised": 0})
    sessions = sessions.astype({"unsupervised": "int64"})
    unplayed = [
        table.name
        for game, task in TASKS.items()
        if game not in set(sessions["game"])
        for table in task.tables.exported
    ]
    may_lack = [*unplayed, *(table.name for table in OF_CHILDREN), *(each.exported.name for each in BREAKDOWNS)]
    may_lack += ["covariates", "witch_choices"]
    frames = {"sessions": sessions}
    for name, columns in TABLES.items():
        if name in may_lack and not (folder / f"{name}.csv").exists():
            frames[name] = _plain(typed(empty_table(name), columns))
        elif name not in frames:
            frames[name] = _read_csv(folder, name)
    return frames


def _read_csv(folder: Path, name: str) -> pd.DataFrame:
    path, columns = folder / f"{name}.csv", TABLES[name]
    texts = [column.name for column in columns if column.kind == "text"]
    try:
        frame = pd.read_csv(path, dtype=dict.fromkeys(texts, "string"), keep_default_na=False, na_values=[""])
        if columns[0].name not in frame:
            raise ValueError(f'it has no column "{columns[0].name}"')
        frame = typed(frame.reindex(columns=[column.name for column in columns]), columns)
    except (OSError, ValueError, TypeError) as error:
        raise DataError(f"Cannot read {path} ({error}). Use an unedited `fextask export --format csv`.") from error
    for text in texts:
        frame[text] = frame[text].str.replace(r"^'(?=[=+\-@\t\r])", "", regex=True)
    return _plain(frame)


def only_study(frames: dict[str, pd.DataFrame], study: str) -> dict[str, pd.DataFrame]:
    if study not in (known := set(frames["visits"]["study"])):
        hint = near_match(study, known) if known else "Export again with --study."
        raise DataError(f'This export has no study "{study}". {hint}')
    keys = {
        "study": {study},
        "session": set(frames["sessions"].loc[frames["sessions"]["study"] == study, "session"]),
        "child": set(frames["visits"].loc[frames["visits"]["study"] == study, "child"]),
    }

    def kept(frame: pd.DataFrame) -> pd.DataFrame:
        key = next(key for key in keys if key in frame)
        return frame[frame[key].isin(keys[key])].reset_index(drop=True)

    return {name: kept(frame) for name, frame in frames.items()}


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """NaN for every empty cell, as `pandas.read_csv` would give, since pd.NA cannot be tested with `==`."""
    return pd.DataFrame({name: _plain_cells(cells) for name, cells in frame.items()})


def _plain_cells(cells: pd.Series) -> pd.Series:
    if cells.dtype == "Int64":
        return cells.astype("float64" if cells.hasnans else "int64")
    if cells.dtype == "string":
        texts = cells.to_numpy(object, na_value="")
        texts[texts == ""] = float("nan")
        return pd.Series(texts, cells.index, object)
    return cells
