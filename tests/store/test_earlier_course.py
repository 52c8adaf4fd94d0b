"""A child who was part of the way through the ten-week course carries on after the upgrade."""

import shutil
from datetime import date

import pytest

from fextask.children.courses.terms import walk_of
from fextask.children.details import find_child
from fextask.children.phase_marks import mark_phase
from fextask.results.loading import load_sessions
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.played.selection import Selection
from tests.support.courses import LETTERS, given
from tests.support.earlier_schemas import BACK_TO_0005
from tests.support.playing import enrolled
from tests.support.studying import days_ago, locked_study, sql

TRAINING_WEEK = " TTTP"


def upgraded(db, name="upgraded.db"):
    """A copy, which is passed off as one from before courses."""
    db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")
    path = shutil.copy(db.path, db.path.with_name(name))
    for statement in BACK_TO_0005:
        sql(path, statement)
    return Database(path, write=True)


def still_to_give(db, code="anna"):
    walk = walk_of(db, find_child(db, code), date.today())
    return walk and "".join(LETTERS[name] for each in walk.visits[walk.position :] for name in each.remaining)


@pytest.mark.parametrize(
    ("history", "rest"),
    [
        ("", None),
        ("A PP", "PSN" + TRAINING_WEEK * 7 + " PSNA"),
        ("a pPPSN", "P" + TRAINING_WEEK * 7 + " PSNA"),
        ("A PPPSN TTT", "P" + TRAINING_WEEK * 6 + " PSNA"),
        ("a PPP TPTT", TRAINING_WEEK * 6 + " PA"),
        ("A PPPSN" + TRAINING_WEEK * 7 + " PSNa", "A"),
        ("A PPPSN" + TRAINING_WEEK * 7 + " PSNA", None),
    ],
)
def test_the_rest_of_it_becomes_their_course(db, history, rest):
    """A small letter is an excluded session."""
    given(db, enrolled(db, "anna"), history.replace(" ", ""), ago=5)
    with upgraded(db) as new:
        assert still_to_give(new) == (rest and rest.replace(" ", ""))


def test_it_goes_on_with_phases_only_where_she_had_begun_to_mark_them(db):
    anna, ben, cleo = (enrolled(db, code) for code in ("anna", "ben", "cleo"))
    for child in (anna, ben, cleo):
        given(db, child, "A", ago=9)
    mark_phase(db, anna.uuid, days_ago(9), CarePhase.FAMILIARISATION)
    locked_study(db, [cleo])
    with upgraded(db) as new:
        for child in (anna, ben):
            given(new, child, "PPPSNT", ago=1)
        phases = load_sessions(new, Selection()).fillna({"phase": "-"}).groupby("child")["phase"]
        assert phases.agg(lambda own: "".join(each[0] for each in own)).tolist() == ["fbbbbbt", "-------", "-"]
        assert still_to_give(new).startswith("TTP") and still_to_give(new, "cleo") is None


def test_an_older_copy_that_is_merged_in_does_not_send_the_child_back(db):
    anna = enrolled(db, "anna")
    given(db, anna, "A", ago=9)
    with upgraded(db, "older.db") as older:
        given(db, anna, "PPP", ago=5)
        with upgraded(db) as new:
            merge_files(new, [older.path])
            assert still_to_give(new).startswith("SNT")
