"""Other work never ends a child's session."""

import sqlite3
import threading
from contextlib import closing

import pytest

from fextask.children.consent import record_consent
from fextask.children.details import add_child
from fextask.errors import StoreError
from fextask.play.records import Scope, Status
from fextask.store import database
from fextask.store.database import Database
from fextask.store.people.children import select_children
from tests.support.playing import Scripted, enrolled, play, protocol

SHORT = protocol({"trials": 3})


def meanwhile(work):
    """A player during whose first gap this is done."""
    return Scripted({("gap", 1): lambda scene: (work(), [])[1]})


def test_a_session_outwaits_a_lock_that_other_work_would_give_up_on(db, monkeypatch):
    monkeypatch.setattr(database, "BUSY_S", 0.01)
    with (
        Database(db.path, write=True) as own,
        closing(sqlite3.connect(db.path, isolation_level=None, check_same_thread=False)) as other,
    ):
        release = threading.Timer(0.3, other.execute, ["COMMIT"])
        player = Scripted({("move", 2): lambda scene: (other.execute("BEGIN IMMEDIATE"), release.start(), [])[2]})
        assert play(own, SHORT, player)[0].status is Status.COMPLETE
        release.join()


def test_simulating_is_refused_during_a_session(db, fextask):
    said = []
    play(db, SHORT, meanwhile(lambda: said.append(fextask("simulate", "witch-demo", refused=True))))
    assert "A session is running" in said[0] and not select_children(db)


def test_a_long_write_gives_way_whole_and_a_short_one_goes_through(db, monkeypatch):
    anna = enrolled(db, "anna")

    def work():
        with Database(db.path, write=True) as other:
            record_consent(other, anna, [], [Scope.TASKS], None, None)
            monkeypatch.setattr(database, "LONG_WRITE_S", 0.02)
            with pytest.raises(StoreError, match="would hold it up"), other.writing():
                for number in range(2000):
                    add_child(other, str(number))

    assert play(db, SHORT, meanwhile(work), [anna])[0].reason == "consent_withdrawn"
    assert [each.code for each in select_children(db)] == ["anna"]


def test_a_child_cannot_be_in_two_sessions_but_two_children_can(db):
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")

    def work():
        with Database(db.path, write=True) as other:
            with pytest.raises(StoreError, match='"anna" is in another session'):
                play(other, SHORT, who=[anna])
            play(other, SHORT, who=[ben])

    play(db, SHORT, meanwhile(work), [anna])
    assert db.unwrapped("SELECT status FROM sessions") == [("complete",)] * 2
