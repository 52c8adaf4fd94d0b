"""What an export replaces in its folder, and what it leaves."""

import shutil

import pyreadstat
import pytest

from fextask.exports.bids import child_label
from fextask.exports.codebook import TABLES
from fextask.store.database import Database
from tests.support.playing import enrolled, play, protocol


@pytest.fixture(scope="module")
def two_children(tmp_path_factory, empty_database):
    path = shutil.copy(empty_database, tmp_path_factory.mktemp("two") / "two.db")
    with Database(path, write=True) as db:
        for code in ("anna", "Unmistakable"):
            play(db, protocol({"trials": 2}), who=[enrolled(db, code)])
    return path


@pytest.fixture
def out(tmp_path, two_children):
    shutil.copy(two_children, tmp_path / "test.db")
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def put(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"my,own")


def test_a_bids_overwrite_removes_an_erased_child_and_nothing_of_the_users(fextask, out):
    fextask("export", "--format", "bids", "-o", out)
    anna, erased = (f"sub-{child_label(code)}" for code in ("anna", "Unmistakable"))
    own = ["sub-01/eeg/a.edf", "sub-01/sub-01_sessions.tsv", "derivatives/mne/a.fif", "derivatives/fextask/plot.png"]
    own += ["sourcedata/raw.txt", f"{anna}/ses-001/beh/notes.txt", f"{erased}/eeg/b.edf"]
    put(out, own)
    fextask("child", "erase", "Unmistakable", "--yes")
    assert f"did not write: {erased}." in fextask("export", "--format", "bids", "-o", out, "--overwrite")
    after = files(out)
    assert [after.get(name) for name in own] == [b"my,own"] * len(own)
    assert [path.name for path in (out / erased).iterdir()] == ["eeg"]
    assert not any(b"Unmistakable" in content for content in after.values())
    assert b'"BIDSVersion": "1.10.1"' in after["dataset_description.json"]


@pytest.mark.parametrize(
    ("style", "name"),
    [
        ("csv", "scores.csv"),
        ("parquet", "sessions.parquet"),
        ("spss", "outcomes.sav"),
        ("bids", "participants.tsv"),
        ("redcap", "data_sessions.csv"),
    ],
)
def test_a_file_that_only_shares_a_name_with_the_export_is_not_replaced(fextask, out, style, name):
    put(out, [name])
    assert name in fextask("export", "--format", style, "-o", out, "--overwrite", refused=True)
    assert files(out) == {name: b"my,own"}


def test_an_earlier_versions_export_is_replaced_but_not_a_file_named_like_a_newer_table(fextask, out):
    (out / "sessions.csv").write_text("child,session,seat\nerased,1,1\n")
    put(out, ["load.R", "rules.csv", "sessions.sav"])
    assert "holds rules.csv," in fextask("export", "-o", out, "--overwrite", refused=True)
    (out / "rules.csv").unlink()
    assert "also holds an export as spss" in fextask("export", "-o", out, "--overwrite")
    assert b"erased" not in files(out)["sessions.csv"] and b"load_fextask" in files(out)["load.R"]


def test_empty_spss_files_are_replaced_and_a_long_label_is_kept_whole_in_a_note(fextask, out):
    (out / "flow.sav").touch()
    fextask("export", "--format", "spss", "-o", out, "--overwrite")
    _, about = pyreadstat.read_sav(out / "flow.sav")
    meaning = next(column.meaning for column in TABLES["flow"] if column.name == "stage")
    start, _, end = about.column_names_to_labels["stage"].partition(" ... ")
    assert meaning.startswith(f"{start} ") and end == "(see DISPLAY DOCUMENTS)"
    assert " ".join(about.notes) == f"stage: {meaning}"


def test_the_console_says_so_when_there_is_nobody_to_export(out, fextask, browser):
    for code in ("anna", "Unmistakable"):
        fextask("consent", code, "--withdraw", "research")
    page = browser.post("/data", form="export", style="csv")
    assert "Content-Disposition" not in page.headers
    assert "nothing to export, so no file was made. 2 children were left out" in page.text
