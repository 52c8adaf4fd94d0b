"""A database of every schema there has been opens whole. tests/databases/make.py keeps the newest."""

import json
import shutil
from collections import Counter
from datetime import date

import pytest

from fextask.children.details import find_child
from fextask.children.phase_marks import phase_marks
from fextask.play.records import Status
from fextask.results.calibration.finding import known_calibrations
from fextask.results.loading import load_results
from fextask.results.norms.files import read_norms
from fextask.sessions.booking import book_resume
from fextask.sessions.conducting import conduct
from fextask.stages.virtual.stage import VirtualStage
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.migrate import known_revisions
from fextask.store.people.children import select_children
from fextask.store.played.selection import Selection
from fextask.studies.plan.stored import find_study
from tests.databases.make import FOLDER, contents, player
from tests.support.playing import trials

KEPT = sorted(FOLDER.glob("schema-*.db"))


@pytest.fixture(params=KEPT, ids=lambda path: path.stem)
def expected(request, tmp_path):
    """Puts a copy where the commands look for their database."""
    shutil.copyfile(request.param, tmp_path / "test.db")
    return json.loads(request.param.with_suffix(".json").read_text("utf-8")) | {
        "training": "witch-train" if request.param == KEPT[0] else "witch-coach"  # its stopped session's protocol
    }


@pytest.fixture
def old(expected, tmp_path):
    with Database(tmp_path / "test.db", write=True) as db:
        yield db


def test_every_schema_has_a_database_and_the_newest_fills_every_table():
    assert [path.stem for path in KEPT] == [f"schema-{revision}" for revision in known_revisions()], (
        "run: python -m tests.databases.make"
    )
    tables = json.loads(KEPT[-1].with_suffix(".json").read_text("utf-8"))["tables"]
    assert {name: set(table["columns"]) for name, table in tables.items() if table["rows"]} == {
        name: set(table.columns.keys())
        for name, table in (schema.metadata.tables | schema.task_metadata.tables).items()
    }
    assert KEPT[-1].stat().st_size < 700_000


def test_every_row_and_value_is_kept(old, expected):
    assert old.unwrapped("PRAGMA integrity_check") == [("ok",)]
    assert old.unwrapped("PRAGMA foreign_key_check") == []
    assert old.unwrapped("SELECT version_num FROM alembic_version") == [(known_revisions()[-1],)]
    found = contents(old.path)
    for name, table in expected["tables"].items():
        assert found[name]["rows"] == table["rows"], name
        assert {column: found[name]["columns"][column] for column in table["columns"]} == table["columns"], name


def test_the_records_mean_what_they_did(old, expected):
    first = find_child(old, "sim-001")
    assert {(child.code, child.simulated) for child in select_children(old)} == {("sim-001", True), ("sim-002", True)}
    assert first.born == date(2018, 1, 9)
    assert phase_marks(old) == {first.uuid: [("2025-03-03", "baseline")]}
    assert "kept-simulated" in known_calibrations(old)
    results = load_results(old, Selection())
    statuses = dict(results.sessions[["protocol", "status"]].to_numpy())
    assert statuses == {
        **{f"{game}-assess": "complete" for game in ("sides", "span") if f"{game}_trials" in expected["tables"]},
        "witch-brief": "complete",
        "soup-assess": "complete",
        expected["training"]: "stopped",
    }
    trained = results.sessions.set_index("protocol").loc[expected["training"]]
    assert trained[["study", "group", "visit"]].tolist() == ["pilot", "training", "training-1"]
    study = find_study(old, "pilot")
    assert [study.protocol(name).digest() for name in study.protocols] == [
        each["hash"] for each in study.protocols.values()
    ]
    assert results.outcomes[["outcome", "value"]].to_numpy().tolist() == [["simulated_rating", 1.5]]


def test_it_exports_and_is_analysed(expected, exported, fextask):
    files = exported()
    assert len(files["witch_trials"]) == expected["tables"]["witch_responses"]["rows"]
    assert sum(row["correct"] == "1" for row in files["witch_trials"]) == expected["witch_correct"]
    assert Counter(row["choice"] for row in files["soup_decisions"]) == expected["soup_choices"]
    assert [row["children"] for row in files["flow"] if row["stage"] in ("enrolled", "erased")] == ["3", "0", "1"]
    assert "witch-brief" in fextask("analyze", "--child", "sim-001")


def test_a_read_only_one_is_read_and_left_as_it_is(expected, fextask, tmp_path):
    path = tmp_path / "test.db"
    before = path.read_bytes()
    path.chmod(0o444)
    assert "witch-brief" in fextask("analyze", "--child", "sim-001")
    assert "could not be logged" in fextask("report", "sim-001", "-o", tmp_path / "report.html")
    assert path.read_bytes() == before


def test_it_merges_into_a_new_one(expected, fextask, exported, tmp_path):
    fextask("merge", tmp_path / "test.db", "--db", tmp_path / "new.db")
    assert exported("--all", "--db", tmp_path / "new.db")["witch_trials"] == exported()["witch_trials"]


def test_its_stopped_session_resumes(old, expected):
    booking = book_resume(old, expected["training"], [find_child(old, "sim-002")])
    read = (old, booking.session.uuid, "trial", "outcome", "move_rt_ms")
    before = trials(*read)
    assert conduct(old, booking, VirtualStage(player(booking.protocol, 1)).open).status is Status.COMPLETE
    after = trials(*read)
    assert 0 < len(before) < len(after)
    assert after[: len(before)] == before
    assert [row[0] for row in after] == list(range(1, len(after) + 1))


def test_norms_of_the_first_format_give_the_percentiles_that_they_did():
    """The expected values are those of the version that wrote the file."""
    [curves] = read_norms(FOLDER / "norms-1.json").curves
    assert curves.norms.percentile(90, 2.0) == pytest.approx(64.20067)
    assert curves.norms.interval(90, 2.0, 1.5, 2.5) == pytest.approx((39.00817, 84.29754))
