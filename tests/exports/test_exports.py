"""Every format holds the same values, read back by the programs that people use."""

import csv
import errno
import shutil
import subprocess
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from pyarrow import parquet

import fextask as package
from fextask.errors import FextaskError
from fextask.exports import batches, csv_export, formats, set_aside
from fextask.exports.codebook import TABLES
from fextask.exports.kinds import ExportFormat
from fextask.exports.replacing import MANIFEST
from fextask.play.records import Settings
from fextask.results.loading import load_results
from fextask.results.over_time import change_rows, score_children
from fextask.store.people.children import edit_child
from fextask.store.played.selection import Selection
from fextask.tasks.columns import Column
from tests.support.playing import child, enrolled, play, protocol
from tests.support.soup_sessions import people, soup
from tests.support.studying import give, locked_study

UNPLAYED = ("changes", "profile_periods", "conditions", "sides_trials", "span_trials", "covariates", "witch_choices")
IDS = ["007", "=1+1", "NA", "Zoë"]


@pytest.fixture
def export(db, fextask, tmp_path):
    for number, code in enumerate(IDS):
        registered = enrolled(db, code, "Private Name", date(2020, 3, 14))
        edit_child(db, registered.uuid, {"note": "Private note"})
        play(db, protocol({"trials": 3}), child(-1, seed=number), [registered], settings=Settings(operator="@op"))
    locked_study(db, [registered])
    play(db, soup(), people(), [registered])
    fextask("outcome", "add", "007", "-rating", "-1.5", "--date", date.today())

    def write(style, *options):
        folder = tmp_path / f"{style} é {len(options)}"
        fextask("export", "--format", style, "-o", folder, *options)
        return folder

    return write


def tool(*command, cwd):
    assert shutil.which(command[0]), f"{command[0]} is missing. On Debian: sudo apt-get install pspp r-base-core"
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stored_rts(db):
    return sum(rt for (rt,) in db.unwrapped("SELECT move_rt_ms FROM witch_responses"))


@pytest.mark.linux("Debian's R")
def test_r_loads_the_csv_files_with_ids_as_text(export, db):
    script = (
        'source("load.R"); t <- load_fextask(); cat(unique(t$witch_trials$child), t$outcomes$outcome, t$outcomes$value,'
    )
    script += 'format(sum(t$witch_trials$move_rt_ms), nsmall = 3), anyNA(t$sessions$child), length(t), sep = "|")'
    *words, total, missing, tables = tool("Rscript", "-e", script, cwd=export("csv")).split("|")
    assert (words, missing, tables) == ([*IDS, "-rating", "-1.5"], "FALSE", str(len(TABLES)))
    assert float(total) == pytest.approx(stored_rts(db))


@pytest.mark.linux("Debian's PSPP")
def test_pspp_reads_the_sav_files_with_their_labels(export, db):
    folder = export("spss")
    (folder / "read.sps").write_text(
        "".join(
            f"GET FILE='{path.name}'.\nSAVE TRANSLATE /OUTFILE='{path.stem}.txt' /TYPE=CSV /FIELDNAMES /CELLS=LABELS.\n"
            for path in folder.glob("*.sav")
        )
        + "GET FILE='witch_trials.sav'.\nDISPLAY LABELS.\n"
    )
    assert "The purple die." in tool("pspp", "-O", "format=csv", "read.sps", cwd=folder)
    rows = list(csv.DictReader((folder / "witch_trials.txt").read_text("utf-8").splitlines()))
    assert [row["child"].strip() for row in rows[::3]] == IDS and {row["practice"] for row in rows} == {"no"}
    assert sum(float(row["move_rt_ms"]) for row in rows) == pytest.approx(stored_rts(db))


def test_in_a_workbook_text_stays_text_and_numbers_stay_numbers(export):
    book = openpyxl.load_workbook(export("xlsx") / "fextask.xlsx")
    assert [(cell.value, cell.data_type) for cell in book["sessions"]["A"][1:5]] == [(code, "s") for code in IDS]
    assert [(cell.value, cell.data_type) for cell in book["outcomes"][2][2:4]] == [("-rating", "s"), (-1.5, "n")]
    assert book["codebook"]["B2"].value == "child"


def test_a_table_too_long_for_a_sheet_is_split(export, monkeypatch):
    monkeypatch.setattr(formats, "SHEET_ROWS", 10)
    book = openpyxl.load_workbook(export("xlsx") / "fextask.xlsx")
    assert [[cell.value for cell in book[name]["D"]] for name in ("witch_trials", "witch_trials_2")] == [
        ["trial", 1, 2, 3, 1, 2, 3, 1, 2, 3, 1],
        ["trial", 2, 3],
    ]


def test_parquet_has_the_csvs_values_in_any_size_of_batch(export, monkeypatch):
    plain = export("csv")
    monkeypatch.setattr(batches, "BATCH_SESSIONS", 2)
    for path in export("parquet").glob("*.parquet"):
        table = parquet.read_table(path).to_pandas().map(csv_export.as_text)
        texts = {name: str for name in ("child", "choice") if name in table}
        expected = pd.read_csv(plain / f"{path.stem}.csv", dtype=texts, keep_default_na=False, na_values=[""])
        assert len(table) == len(expected)
        assert len(table) or path.stem in UNPLAYED
        for name in table:
            assert table[name].dropna().tolist() == pytest.approx(expected[name].dropna().tolist(), abs=1e-5), name


@pytest.mark.slow
def test_an_export_that_is_scored_in_other_processes_has_the_same_bytes(db, fextask, monkeypatch, tmp_path):
    for name in ("witch-brief", "sides-assess"):
        fextask("simulate", name, "--children", 3, "--sessions", 2, "--seed", 1)
    monkeypatch.setattr(batches, "BATCH_SESSIONS", 2)
    fextask("export", "--all", "-o", tmp_path / "here")
    monkeypatch.setattr(batches, "MANY_SESSIONS", 12)
    monkeypatch.setattr(batches, "score", lambda *_: pytest.fail("scored in this process"))
    fextask("export", "--all", "-o", tmp_path / "there")
    here, there = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in ("here", "there"))
    assert here == there and here["profiles.csv"].count(b"\n") > 3


def test_childrens_tables_are_the_same_from_answers_that_were_set_aside_on_disk(db, fextask, monkeypatch):
    for name in ("witch-brief", "sides-assess", "span-assess"):
        fextask("simulate", name, "--children", 3, "--sessions", 2, "--seed", 1)
    results = load_results(db, Selection())
    expected = score_children(results.sessions, results.frames)
    expected["changes"] = pd.DataFrame(change_rows(results.sessions, results.scores))
    monkeypatch.setattr(batches, "BATCH_SESSIONS", 2)
    monkeypatch.setattr(set_aside, "IN_MEMORY_BYTES", 1)
    exported = package.load(db.path)
    for name, column in (("profiles", "value"), ("rules", "probability_learned"), ("changes", "ci_low")):
        assert exported[name]["child"].tolist() == expected[name]["child"].tolist()
        assert exported[name][column].tolist() == pytest.approx(expected[name][column].tolist(), nan_ok=True)
    assert exported["changes"]["measure"].nunique() == 3


@pytest.mark.parametrize("style", ExportFormat)
def test_no_format_carries_anything_personal_and_each_copes_with_no_sessions(export, style):
    files = [path for path in export(style).rglob("*") if path.is_file() and path.name != MANIFEST]
    if style == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(files[0])]).encode()
    elif style == "parquet":
        text = str([parquet.read_table(path).to_pylist() for path in files]).encode()
    else:
        text = b"".join(path.read_bytes() for path in files)
    assert b"007" in text and b"Private" not in text and b"2020-03-14" not in text
    assert any(export(style, "--until", "2001-01-01").iterdir())


def test_shifted_dates_keep_each_childs_intervals_and_drop_the_place(export):
    folder = export("csv", "--shift-dates")
    sessions, outcomes = (
        pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False) for name in ("sessions", "outcomes")
    )
    days = [datetime.fromisoformat(text).date() for text in sessions["started"]]
    assert max(days) < date.today() and len(set(days)) > 1
    assert days[3] == days[4] and outcomes["date"][0] == days[0].isoformat()
    assert set(sessions["device"]) == set(sessions["operator"]) == {""}
    visits, deviations = (pd.read_csv(folder / f"{name}.csv") for name in ("visits", "deviations"))
    assert visits["opens"][0] == deviations["date"][0] == days[4].isoformat()
    assert sessions["site"][4] == visits["site"][0] == "site 1"


def test_filters_by_child_and_protocol(export):
    assert (
        pd.read_csv(export("csv", "--child", "007", "--protocol", "test") / "witch_trials.csv", dtype=str)[
            "child"
        ].tolist()
        == ["007"] * 3
    )


def test_an_export_that_fails_halfway_leaves_the_earlier_one_whole(export, fextask, monkeypatch):
    folder = export("csv")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}

    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(csv_export, "codebook_csv", full)
    assert "No space left" in fextask("export", "-o", folder, "--overwrite", "--child", "007", refused=True)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_overwriting_a_bids_export_removes_a_child_who_has_withdrawn(export, fextask):
    folder = export("bids")
    fextask("consent", "007", "--withdraw", "research")
    assert "new REDCap project" in fextask("export", "--format", "redcap", "-o", folder / ".." / "redcap")
    fextask("export", "--format", "bids", "-o", folder, "--overwrite")
    assert len(list(folder.glob("sub-*"))) == 3


@pytest.mark.parametrize("table", ["sessions", "witch_trials", "soup_turns", "scores", "outcomes", "visits", "flow"])
def test_a_codebook_column_that_nothing_produces_is_an_error(db, monkeypatch, table):
    locked_study(db, [anna := enrolled(db, "anna")])
    give(db, anna, "next")
    assert package.load(db.path)
    monkeypatch.setitem(TABLES, table, (*TABLES[table], Column("forgotten", "text", "Nothing fills it.")))
    with pytest.raises(LookupError, match="forgotten"):
        package.load(db.path)


def test_an_export_from_before_a_task_or_a_column_was_added_still_loads(fextask, tmp_path):
    fextask("simulate", "witch-demo")
    fextask("export", "--all", "-o", tmp_path)
    whole = package.load(tmp_path)
    for path in tmp_path.glob("soup_*.csv"):
        path.unlink()
    pd.read_csv(tmp_path / "witch_trials.csv").drop(columns="found").to_csv(tmp_path / "witch_trials.csv", index=False)
    older = package.load(tmp_path)
    assert {name: frame.shape for name, frame in older.items()} == {name: frame.shape for name, frame in whole.items()}
    (tmp_path / "witch_trials.csv").unlink()
    with pytest.raises(FextaskError, match=r"witch_trials\.csv"):
        package.load(tmp_path)
