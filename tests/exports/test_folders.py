"""What an export replaces in its folder, and what it leaves."""

import json
import shutil

import pyreadstat
import pytest

from fextask.exports.bids import child_label
from fextask.exports.codebook import TABLES
from fextask.exports.kinds import ExportFormat
from fextask.exports.replacing import MANIFEST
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


def manifest(folder):
    return json.loads((folder / MANIFEST).read_text())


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


@pytest.mark.parametrize("style", ExportFormat)
def test_the_manifest_lists_every_file_and_an_overwrite_leaves_nothing_of_an_erased_child(fextask, out, style):
    fextask("export", "--format", style, "-o", out)
    assert manifest(out) == {style: sorted(set(files(out)) - {MANIFEST})}
    assert b"Unmistakable" not in files(out)[MANIFEST]
    put(out, ["mine.csv", "instruments/mine.zip"])
    assert "add --overwrite" in fextask("export", "--format", style, "-o", out, refused=True)
    fextask("child", "erase", "Unmistakable", "--yes")
    fextask("export", "--format", style, "-o", out, "--overwrite")
    after = files(out)
    assert set(after) == {MANIFEST, "mine.csv", "instruments/mine.zip", *manifest(out)[style]}
    assert not any(b"Unmistakable" in content for content in after.values())
    assert child_label("Unmistakable").encode() not in after[MANIFEST]


@pytest.mark.parametrize("style", ExportFormat)
def test_an_older_versions_export_is_refused_with_a_remedy(fextask, out, style):
    fextask("export", "--format", style, "-o", out)
    (out / MANIFEST).unlink()
    before = files(out)
    said = fextask("export", "--format", style, "-o", out, "--overwrite", refused=True)
    assert "delete all of that export yourself" in said
    assert files(out) == before


def test_subjects_that_are_left_of_an_older_versions_export_are_named(fextask, out):
    subject = f"sub-{child_label('withdrawn')}"
    put(out, [f"{subject}/{subject}_sessions.tsv"])
    assert f"{subject}. Delete them yourself" in fextask("export", "--format", "bids", "-o", out, "--overwrite")


def test_a_table_that_is_no_longer_written_goes_and_a_users_file_named_like_a_new_table_stays(fextask, out):
    fextask("export", "-o", out)
    (out / "rules.csv").rename(out / "retired.csv")
    listed = [name.replace("rules", "retired") for name in manifest(out)["csv"]]
    (out / MANIFEST).write_text(json.dumps({"csv": listed}))
    put(out, ["rules.csv"])
    assert "holds rules.csv," in fextask("export", "-o", out, "--overwrite", refused=True)
    (out / "rules.csv").unlink()
    fextask("export", "-o", out, "--overwrite")
    assert not (out / "retired.csv").exists()


def test_each_format_in_a_folder_is_replaced_apart_and_the_others_are_named(fextask, out):
    put(out, ["sessions.sav"])  # as an older version left it
    fextask("export", "--format", "parquet", "-o", out)
    parquet = files(out)["sessions.parquet"]
    said = fextask("export", "-o", out, "--child", "anna")
    assert "export as parquet" in said and "export as spss" in said
    assert files(out)["sessions.parquet"] == parquet
    assert "export as csv" in fextask("export", "--format", "parquet", "-o", out, "--overwrite")


@pytest.mark.parametrize("name", ["../mine.txt", "..\\mine.txt", "a/../../mine.txt", "ABSOLUTE", "C:mine.txt", "", 3])
def test_a_manifest_that_names_a_path_outside_the_folder_is_refused(fextask, out, name):
    put(out.parent, ["mine.txt"])
    name = str(out.parent / "mine.txt") if name == "ABSOLUTE" else name
    (out / MANIFEST).write_text(json.dumps({"csv": [name]}))
    assert "is damaged" in fextask("export", "-o", out, "--overwrite", refused=True)
    assert (out.parent / "mine.txt").exists() and set(files(out)) == {MANIFEST}


@pytest.mark.parametrize("content", [b"", b"[]", b'{"csv": "sessions.csv"}', b"\xff\x00\xfe"])
def test_a_damaged_manifest_is_refused(fextask, out, content):
    (out / MANIFEST).write_bytes(content)
    assert "is damaged. Export to a new folder." in fextask("export", "-o", out, "--overwrite", refused=True)


@pytest.mark.linux("links need no privilege")
def test_nothing_is_deleted_through_a_link(fextask, out):
    fextask("export", "--format", "bids", "-o", out)
    elsewhere = (out / "sourcedata").rename(out.parent / "elsewhere")
    (out / "sourcedata").symlink_to(elsewhere)
    before = files(elsewhere)
    assert "through a link" in fextask("export", "--format", "bids", "-o", out, "--overwrite", refused=True)
    assert files(elsewhere) == before


def test_a_long_spss_label_is_kept_whole_in_a_note(fextask, out):
    fextask("export", "--format", "spss", "-o", out)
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
