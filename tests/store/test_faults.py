"""A few rounds of benchmarks/faults.py, and reading while another process records."""

import sqlite3
from contextlib import closing
from functools import partial
from itertools import islice

import pytest

from fextask.play.records import Status
from fextask.results import loading
from fextask.store.database import Database
from fextask.store.people.children import search_children
from fextask.store.played.selection import Selection

pytest.importorskip("resource", reason="the faults need fork and resource limits")
from benchmarks import faults

pytestmark = [
    pytest.mark.linux("fork and resource limits"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]
BRIEF = faults.Plan("witch-brief", 1)


@pytest.fixture
def path(tmp_path):
    with faults.new_database(tmp_path) as made:
        yield made


def test_a_killed_session_loses_no_finished_trial_and_resumes():
    total = faults.run(faults.kill_round, rounds=3, seed=1, seeds=1)
    assert total["finished"] > 0
    assert faults.failures(total) == {}


@pytest.mark.parametrize("tmpfs", [True, False], ids=["tmpfs", "file size limit"])
def test_a_full_disk_is_named_and_loses_no_finished_trial(tmpfs):
    if tmpfs and not faults.can_mount():
        pytest.skip("no tmpfs may be mounted here")
    total = faults.run(partial(faults.full_disk_round, tmpfs=tmpfs), rounds=3, seed=1, seeds=1)
    assert total["finished"] > 0
    assert faults.failures(total) == {}


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        ("DELETE FROM witch_trials WHERE trial = (SELECT max(trial) FROM witch_trials)", "lost"),
        ("UPDATE witch_responses SET move_rt_ms = 1 WHERE trial = 2", "invented"),
        ("UPDATE witch_responses SET seat = 9 WHERE trial = 2", "damaged"),
    ],
)
def test_the_benchmark_notices_harm(path, harm, found):
    seen = []
    faults.record(path, BRIEF, seen.append)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(harm)
    assert faults.failures(faults.judge(path, BRIEF, seen))[found] == 1


def test_the_console_reads_one_moment_while_a_session_goes_on(path, monkeypatch):
    """The session runs to its end between two queries of one page, so a reader that held it up would hang."""
    usual = faults.undisturbed(BRIEF)

    def play(pipe):
        seen = []

        def report(event):
            seen.append(event)
            if len(seen) == usual.finished_at[4]:
                pipe.send("five trials")
                pipe.recv()

        pipe.send(faults.record(path, BRIEF, report).status)

    with faults.forked(play) as (pipe, _):
        assert next(faults.received(pipe)) == "five trials"
        read_trials = loading.read_frames

        def after_the_session(*arguments):
            pipe.send("go on")
            assert list(faults.received(pipe)) == [Status.COMPLETE]
            return read_trials(*arguments)

        with Database(path, write=False) as db, monkeypatch.context() as patch:
            patch.setattr(loading, "read_frames", after_the_session)
            during = loading.load_results(db, Selection())
    with Database(path, write=False) as db:
        after = loading.load_results(db, Selection())
    assert (list(during.sessions["status"]), len(during.frames["witch_trials"])) == (["interrupted"], 5)
    assert (list(after.sessions["status"]), len(after.frames["witch_trials"])) == (["complete"], len(usual.rows))
    assert faults.stored(path) == usual.rows


def test_the_console_reads_in_the_middle_of_a_write(path):
    def write(pipe):
        def report(event):
            if event.trial == 4:
                with Database(path, write=True) as db, db.writing() as connection:
                    connection.exec_driver_sql("DELETE FROM witch_trials")
                    connection.exec_driver_sql("UPDATE children SET archived = 1")
                    pipe.send("uncommitted")
                    pipe.recv()

        faults.record(path, BRIEF, report)

    with faults.forked(write) as (pipe, _):
        assert list(islice(faults.received(pipe), 1)) == ["uncommitted"]
        with Database(path, write=False) as db:
            assert [child.code for child in search_children(db, "SIM", False, 0, 20)] == [faults.CHILD]
            assert list(loading.load_results(db, Selection()).frames["witch_trials"]["trial"]) == [1, 2, 3]
