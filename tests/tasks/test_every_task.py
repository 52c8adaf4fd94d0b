"""What must hold for every entry of TASKS. A new task is covered as soon as it is there, and ships a protocol."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random

import pytest

import fextask as package
from fextask.exports.codebook import EXPORTED
from fextask.exports.kinds import ExportFormat
from fextask.play.records import Ending, Press, Status
from fextask.results.measures import FLAGS, GROUPS, MEASURES, REASONS
from fextask.sessions.simulated.cohort import simulate
from fextask.stages.virtual.people import Person, seated
from fextask.stages.window.markers import OTHER, SHARED_CODES, all_codes
from fextask.store import ownership, schema
from fextask.store.database import Database
from fextask.tasks.catalogue import TASKS
from fextask.tasks.games import GAMES
from fextask.tasks.protocols import usable_protocols
from tests.support import ROOT
from tests.support.console import opened
from tests.support.playing import enrolled, play
from tests.support.studying import on_disk, records, sql

STOP_AT_QUESTION = 25


def assessment(game):
    return next(each for each in usable_protocols().values() if (each.game, each.purpose) == (game, "assessment"))


def typical(protocol, stop_at=None):
    """A simulated child, and an adult who stops the session when the child is asked for the nth time."""
    child, asked = seated(protocol, [Person.typical()], Random(1)), []

    def player(scene):
        if scene.targets:
            asked.append(scene)
        return [Press(100, "ctrl+q")] if scene.targets and len(asked) == stop_at else child(scene)

    return player


def rows_by_table(path, session):
    """Found with plain SQL, in every table that has such a column."""
    query = "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE c.name = 'session'"
    counts = {
        table: sql(path, f"SELECT count(*) FROM {table} WHERE session = ?", session)[0][0]
        for (table,) in sql(path, query)
    }
    return {table: count for table, count in counts.items() if count}


@dataclass(frozen=True)
class Played:
    """Two copies of one database, with a simulated child's session and Anna's."""

    game: str
    anna: str
    session: str
    stopped: Path  # while her session was stopped half-way
    finished: Path  # after it was resumed


@pytest.fixture(scope="module", params=GAMES)
def played(request, tmp_path_factory, empty_database):
    protocol, folder = assessment(request.param), tmp_path_factory.mktemp(request.param)
    with Database(shutil.copy(empty_database, folder / "finished.db"), write=True) as db:
        list(simulate(db, protocol, children=1, sessions=1, seed=1))
        anna = enrolled(db, "anna", "Anna Quirk", date(2020, 1, 2))
        with db.writing():
            ending, session = play(db, protocol, typical(protocol, STOP_AT_QUESTION), [anna])
        assert ending == Ending(Status.STOPPED, "adult")
    shutil.copy(db.path, folder / "stopped.db")
    with Database(db.path, write=True) as db, db.writing():
        assert play(db, protocol, typical(protocol), [anna], resume=True)[0].status is Status.COMPLETE
    return Played(request.param, anna.uuid, session, folder / "stopped.db", db.path)


@pytest.fixture
def laptop(played, tmp_path):
    """The finished copy, where the commands look for their database."""
    return shutil.copy(played.finished, tmp_path / "test.db")


@pytest.fixture
def other(played, fextask, tmp_path):
    """A laptop that last heard of the session while it was stopped."""
    path = tmp_path / "other" / "other.db"
    fextask("merge", played.stopped, "--db", path)
    return path


def test_every_task_has_both_halves_and_says_in_both_whether_it_is_untrained():
    assert [(name, game.is_untrained) for name, game in GAMES.items()] == [
        (name, task.untrained is not None) for name, task in TASKS.items()
    ]


@pytest.mark.parametrize("game", GAMES)
def test_its_protocol_can_be_checked(game, fextask):
    assert assessment(game).digest() in fextask("protocol", "check", assessment(game).name)


def test_a_resumed_session_keeps_its_answers_and_adds_to_them(played, laptop, other, exported):
    answers = TASKS[played.game].tables.answers
    before = exported("--child", "anna", "--db", other)[answers]
    after = exported("--child", "anna")
    assert [(row["session"], row["runs"]) for row in after["sessions"]] == [(played.session, "2")]
    assert 0 < len(before) < len(after[answers])
    assert after[answers][: len(before) - 1] == before[:-1]


def test_a_merge_brings_the_rest_of_a_resumed_session(played, laptop, other, fextask):
    fextask("merge", laptop, "--db", other)
    assert records(other) == records(laptop)
    assert rows_by_table(other, played.session).keys() & schema.task_metadata.tables.keys()


def test_its_tables_are_filled_and_its_scores_are_those_that_it_declares(played, laptop, exported):
    task, files = TASKS[played.game], exported("--child", "anna")
    assert all(files[table.name] for table in task.tables.exported if table.name != "witch_choices")  # training's
    assert any(row[task.tables.rt_column] for row in files[task.tables.answers])
    declared = {measure.name for measures in task.scoring.measures.values() for measure in measures}
    assert {row["measure"] for row in files["scores"]} == declared
    assert {flag for row in files["scores"] for flag in row["flag"].split()} <= {*FLAGS, *REASONS}


def test_it_is_exported_in_every_format(played, laptop, fextask, tmp_path):
    for style in ExportFormat:
        assert "Exported 2 sessions." in fextask("export", "--all", "--format", style, "-o", tmp_path / style)
    assert len(list((tmp_path / "bids").rglob(f"*_task-{played.game}_beh.tsv"))) == 2
    answers = TASKS[played.game].tables.answers
    assert package.load(tmp_path / "csv")[answers].equals(package.load(laptop)[answers])


def test_the_analysis_shows_its_headline(played, laptop, fextask):
    assert MEASURES[TASKS[played.game].scoring.headline].label in fextask("analyze", "--child", "anna")


def test_both_reports_have_it(played, laptop, fextask, tmp_path):
    for audience in ("clinician", "parents"):
        fextask("report", "anna", "--for", audience, "-o", tmp_path / f"{audience}.html")
    assert assessment(played.game).digest()[:8] in (tmp_path / "clinician.html").read_text("utf-8")
    assert GAMES[played.game].title.replace("'", "&#39;") in (tmp_path / "parents.html").read_text("utf-8")


def test_the_console_lists_its_trials(played, laptop):
    [(answers,)] = sql(
        laptop, f"SELECT count(*) FROM {TASKS[played.game].tables.answers} WHERE session = ?", played.session
    )
    page = opened(laptop).get(f"/children/{played.anna}/sessions/{played.session}").text
    assert f"Every trial ({answers})" in page


def test_the_familys_copy_has_all_its_rows(played, laptop, fextask, tmp_path):
    fextask("child", "export", "anna", "-o", tmp_path / "family")
    family = json.loads((tmp_path / "family" / "record.json").read_text("utf-8"))
    stored = rows_by_table(laptop, played.session)
    assert {table: len(family[table]) for table in stored} == stored | {"seats": 1}  # not the computers' seats


def test_an_erasure_leaves_nothing_of_it_on_either_laptop(played, laptop, other, fextask):
    fextask("child", "erase", "anna", "--yes")
    fextask("merge", laptop, "--db", other)
    for path in (laptop, other):
        assert rows_by_table(path, played.session) == {}
        assert played.session.encode() not in on_disk(path) and b"Quirk" not in on_disk(path)
        assert "sim-001" in fextask("child", "list", "--db", path)


def test_tasks_share_no_name_of_a_measure_a_heading_a_table_or_a_redcap_prefix():
    groups = [group for task in TASKS.values() for group in task.scoring.measures.values()]
    assert len(GROUPS) == len(groups) and len(MEASURES) == sum(map(len, groups))
    assert len({table.name for table in EXPORTED}) == len({table.prefix for table in EXPORTED}) == len(EXPORTED)


def test_the_store_finds_every_tasks_tables_and_all_that_is_a_childs_goes_with_them(db):
    with db.reading() as connection:
        found = ownership.task_tables(connection)
    assert {table.name for table in found} == set(schema.task_metadata.tables)
    for table in (*ownership.OF_A_CHILD, *ownership.OF_A_SESSION, *found):
        assert "CASCADE" in [row[6] for row in sql(db.path, f"PRAGMA foreign_key_list({table.name})")], table.name


NEW_TABLES = [
    """CREATE TABLE new_trials (session TEXT REFERENCES sessions (uuid) ON DELETE CASCADE, trial INTEGER, phases JSON,
       PRIMARY KEY (session, trial))""",
    """CREATE TABLE new_answers (session TEXT, trial INTEGER, seat INTEGER, said TEXT,
       PRIMARY KEY (session, trial, seat),
       FOREIGN KEY (session, trial) REFERENCES new_trials (session, trial) ON DELETE CASCADE,
       FOREIGN KEY (session, seat) REFERENCES seats (session, seat) ON DELETE CASCADE)""",
]


def test_tables_that_no_code_knows_of_are_merged_and_erased(db, fextask, tmp_path):
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")
    dyad = usable_protocols()["soup-dyad"]
    with db.writing():
        _, session = play(db, dyad, seated(dyad, [Person.typical()] * 2, Random(1)), [anna, ben])
    early, late = tmp_path / "early.db", tmp_path / "late.db"
    for path in (db.path, early, late):
        Database(path, write=True).close()
        for statement in NEW_TABLES:
            sql(path, statement)
    presses = [{"at_ms": 1}, {"at_ms": 2, "seat": 1}, {"at_ms": 3, "seat": 2}]
    for trial, seat, said in ((1, 1, "anna said"), (2, 2, "ben said")):
        sql(db.path, "INSERT INTO new_trials VALUES (?, ?, ?)", session, trial, json.dumps([{"presses": presses}]))
        sql(db.path, "INSERT INTO new_answers VALUES (?, ?, ?, ?)", session, trial, seat, said)

    def held(path):
        trials = [json.loads(phases)[0]["presses"] for (phases,) in sql(path, "SELECT phases FROM new_trials")]
        return sql(path, "SELECT said FROM new_answers"), [[press["at_ms"] for press in each] for each in trials]

    fextask("merge", db.path, "--db", early)
    assert held(early) == ([("anna said",), ("ben said",)], [[1, 2, 3], [1, 2, 3]])
    fextask("child", "export", "ben", "-o", tmp_path / "family")
    family = json.loads((tmp_path / "family" / "record.json").read_text("utf-8"))
    assert [row["said"] for row in family["new_answers"]] == ["ben said"]
    assert [row["phases"] for row in family["new_trials"]] == [[{"presses": [presses[0], presses[2]]}]]

    fextask("child", "erase", "anna", "--yes")
    sql(late, "INSERT INTO erasures VALUES (?)", anna.uuid)  # a laptop that hears of the erasure before the game
    fextask("merge", early, "--db", late)
    for path in (db.path, late):
        assert held(path) == ([("ben said",)], [[3], [1, 3]])


def test_no_two_scenes_share_a_marker_code():
    codes = [*SHARED_CODES.values(), *(code for game in GAMES.values() for code in game.markers.values())]
    assert len(set(codes)) == len(codes) == len(all_codes()) and max(codes) < OTHER


def test_the_command_line_starts_without_loading_the_tasks():
    check = "import sys, fextask.cli; print(sorted({'fextask.tasks.games', 'pandas'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).strip() == "[]"
