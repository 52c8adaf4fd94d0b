"""Consent, assent, the family's copy and erasure."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

import fextask as package
from fextask.children.consent import correct_consent, record_consent
from fextask.children.details import add_child
from fextask.errors import FextaskError
from fextask.play.records import Ending, Press, Scope, Status
from fextask.play.simulated import tap
from fextask.store import database, migrate
from fextask.store.audit import latest_log
from fextask.store.backup.kept_copies import automatic_folder
from fextask.store.people.children import edit_child
from fextask.store.people.consents import consent_history
from fextask.store.played.sessions import exclude, session_lock
from fextask.tasks.witch.play.protocol.board_game import board_game_protocol
from tests.support.playing import Scripted, enrolled, play, protocol, trials
from tests.support.soup_sessions import DYAD, people, soup

THREE = protocol({"trials": 3})
SECRETS = ("ZX-4711", "Zoë Unmistakable", "2020-03-14", "a private note", "a private reason", "a private rating")


@pytest.mark.parametrize(
    ("granted", "name", "missing"),
    [
        ("research", "witch-brief", "tasks"),
        ("tasks,research", "soup-assess", "bluffing"),
        ("bluffing", "soup-assess", "tasks"),
    ],
)
def test_no_session_starts_without_the_scope_that_it_needs(fextask, granted, name, missing):
    fextask("child", "add", "a")
    fextask("consent", "a", "--grant", granted)
    assert f"no consent for {missing}" in fextask("run", name, "--child", "a", refused=True)
    assert "no consent" in fextask("play", "soup", "--child", "a", refused=True)


def test_consent_is_versioned_and_dated_and_the_latest_entry_stands(fextask):
    fextask("child", "add", "a")
    fextask("consent", "a", "--grant", "tasks, Research", "--form-version", "2b", "--date", "2026-01-05")
    printed = fextask("consent", "a", "--withdraw", "research", "--date", "2026-01-06").splitlines()
    assert printed == [
        "tasks: granted on 2026-01-05 (form 2b)",
        "bluffing: not given",
        "research: withdrawn on 2026-01-06 (form 1)",
        "tablet: not given",
    ]
    assert 'Did you mean "bluffing"?' in fextask("consent", "a", "--grant", "bluff", refused=True)
    assert "both granted and withdrawn" in fextask(
        "consent", "a", "--grant", "tasks", "--withdraw", "tasks", refused=True
    )


def test_a_withdrawal_cannot_come_before_its_consent_nor_an_older_form_undo_it(db, fextask):
    anna = add_child(db, "a")
    fextask("consent", "a", "--grant", "research", "--date", "2026-01-05")
    said = fextask("consent", "a", "--withdraw", "research", "--date", "2026-01-04", refused=True)
    assert "given on 2026-01-05" in said and "research: granted" in fextask("consent", "a")
    fextask("consent", "a", "--withdraw", "research", "--date", "2026-02-01")
    said = fextask("consent", "a", "--grant", "research", "--date", "2026-01-05", refused=True)
    assert "withdrawn on 2026-02-01" in said and "research: withdrawn" in fextask("consent", "a")
    given, ended = consent_history(db, anna.uuid)
    for entry, day in ((ended, date(2026, 1, 4)), (given, date(2026, 2, 2))):
        with pytest.raises(FextaskError, match="before it was given"):
            correct_consent(db, anna, [entry], day, "1")
    assert [each.day for each in consent_history(db, anna.uuid)] == ["2026-01-05", "2026-02-01"]


def test_assent_is_asked_each_time_of_each_child_and_never_of_a_guest(db):
    anna, asked = enrolled(db, "anna"), []
    for who, script, resume in (
        ([anna], {("move", 2): [Press(1, key="ctrl+q")]}, False),
        ([anna], {}, True),
        ([None], {}, False),
    ):
        play(db, THREE, player := Scripted(script), who, resume=resume)
        asked.append(len(player.scenes("assent")))
    play(db, DYAD, player := people(2), [anna, enrolled(db, "ben")])
    assert [*asked, len(player.scenes("assent"))] == [1, 1, 0, 2]


def test_a_child_who_says_no_is_given_nothing(db):
    ending, session = play(
        db, THREE, Scripted({"assent": lambda scene: [tap(scene, "home", 900)]}), [enrolled(db, "anna")]
    )
    assert (ending, trials(db, session, "trial")) == (Ending(Status.STOPPED, "no_assent"), [])


def test_withdrawal_stops_a_running_session_and_its_resume(db):
    anna = enrolled(db, "anna")

    def withdraw(scene):
        record_consent(db, anna, [], [Scope.TASKS], date.today(), "1")
        return []

    ending, session = play(db, THREE, Scripted({("gap", 1): withdraw}), [anna])
    assert (ending.reason, trials(db, session, "trial")) == ("consent_withdrawn", [1])
    with pytest.raises(FextaskError, match="no consent"):
        play(db, THREE, who=[anna], resume=True)


def test_study_exports_leave_out_children_without_research_consent_and_say_how_many(db, fextask, exported, tmp_path):
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")
    play(db, THREE, who=[ben])
    play(db, DYAD, people(2), [anna, ben])
    fextask("outcome", "add", "ben", "rating", 3)
    fextask("consent", "ben", "--withdraw", "research")
    assert "1 child was left out" in fextask("export", "--all", "-o", tmp_path / "out")
    tables = exported("--all")
    assert "ben" not in {row.get("child") for rows in tables.values() for row in rows}
    assert {row["seat"] for name in ("soup_turns", "soup_players", "soup_decisions") for row in tables[name]} == {"1"}
    assert package.load(db.path)["sessions"]["child"].tolist() == ["anna"]
    assert "ben" in fextask("analyze", "--child", "ben")


def test_withdrawing_play_on_a_tablet_stops_no_session_on_the_laptop(db, fextask):
    anna = enrolled(db, "anna")
    assert "tablet: withdrawn" in fextask("consent", "anna", "--withdraw", "tablet")
    assert len(trials(db, play(db, THREE, who=[anna])[1], "trial")) == 3


@pytest.fixture
def zoe(db, fextask):
    """A child with something in every table, who has also played both games with another."""
    child, other = enrolled(db, *SECRETS[:2], date.fromisoformat(SECRETS[2])), enrolled(db, "other", "Someone Else")
    edit_child(db, child.uuid, {"note": SECRETS[3], "name": SECRETS[1] + "!"})
    fextask("outcome", "add", child.code, SECRETS[5], 1)
    fextask("phase", child.code, "baseline")
    exclude(db, play(db, protocol({"trials": 3}, name=f"for {SECRETS[0]}"), who=[child])[1], 1, SECRETS[4])
    exclude(db, play(db, soup(players=2, witches=[]), people(2), [child, other])[1], 1, SECRETS[4])
    play(db, board_game_protocol(2, "turns", ["witch"], [], False), who=[other, child])
    return child


def test_the_family_gets_the_whole_record_and_nobody_elses(fextask, zoe, tmp_path):
    fextask("child", "export", zoe.code, "-o", tmp_path / "family")
    text = "".join(path.read_text("utf-8") for path in (tmp_path / "family").iterdir())
    assert all(secret in text for secret in SECRETS) and "Someone Else" not in text
    record = json.loads((tmp_path / "family" / "record.json").read_text("utf-8"))
    assert [len(record[name]) for name in ("sessions", "witch_trials", "witch_responses", "consents")] == [3, 7, 7, 4]
    assert {row["seat"] for row in record["soup_decisions"]} == {1} and record["soup_games"] == []
    assert "with their name" in fextask("export", "-o", tmp_path / "family", "--overwrite", refused=True)


def left_on_disk(db):
    files = [path for path in db.path.parent.rglob("*") if path.is_file() and db.path.name in str(path)]
    return [secret for secret in SECRETS if any(secret.encode() in path.read_bytes() for path in files)]


def test_erasure_leaves_nothing_in_the_file_its_journal_or_its_backups(db, fextask, exported, zoe):
    automatic_folder(db.path).mkdir()
    db.unwrapped(f"VACUUM INTO '{automatic_folder(db.path)}/schema-0000.db'")
    assert "--yes" in fextask("child", "erase", zoe.code, refused=True)
    assert left_on_disk(db) == list(SECRETS)
    fextask("child", "erase", zoe.code, "--yes")  # while `db` is still open, as a console would be
    assert left_on_disk(db) == []

    tables = exported()
    assert [row["child"] for row in tables["sessions"]] == ["other", "other"]
    assert len(tables["witch_trials"]) == 4 and {row["seat"] for row in tables["soup_turns"]} == {"2"}
    assert db.unwrapped("SELECT child FROM erasures") == [(zoe.uuid,)]
    assert db.unwrapped("SELECT count(*) FROM witch_trials WHERE trial % 2 = 0 AND phases LIKE '%at_ms%'") == [(0,)]
    assert {"consent granted", "erasure", "study export"} <= {row.action for row in latest_log(db, 99)}


def test_an_erasure_that_a_reader_blocks_says_so_and_can_be_finished(db, fextask, zoe, monkeypatch):
    monkeypatch.setattr(database, "BUSY_S", 0.05)
    with closing(sqlite3.connect(db.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM personal").fetchall()
        assert "traces may remain" in fextask("child", "erase", zoe.code, "--yes", refused=True)
    assert "now finished" in fextask("child", "erase", zoe.code, "--yes")
    assert left_on_disk(db) == []


def test_a_child_who_is_playing_is_not_erased(db, fextask):
    _, session = play(db, THREE, who=[enrolled(db, "anna")])
    with session_lock(db, session):
        assert "playing now" in fextask("child", "erase", "anna", "--yes", refused=True)


def test_a_migration_is_preceded_by_a_backup(db, monkeypatch, tmp_path):
    add_child(db, "anna")
    shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    step = 'from alembic import op\nrevision, down_revision = "9000", "{}"\n'
    step += 'def upgrade(): op.execute("DELETE FROM children")'
    (tmp_path / "migrations" / "versions" / "9000_later.py").write_text(step.format(migrate.known_revisions()[-1]))
    monkeypatch.setattr(migrate, "MIGRATIONS", tmp_path / "migrations")
    with pytest.raises(FextaskError, match="broken links"):  # the child's edits would be orphaned, so it is undone
        database.Database(db.path, write=True)
    with closing(sqlite3.connect(next(automatic_folder(db.path).iterdir()))) as copy:
        assert (
            copy.execute("SELECT code FROM children").fetchall()
            == db.unwrapped("SELECT code FROM children")
            == [("anna",)]
        )


def test_the_latest_entry_stands_even_if_the_clock_has_gone_back(db, fextask):
    anna = enrolled(db, "anna", "Old Name")
    for table in ("consents", "personal"):
        db.unwrapped(f"UPDATE {table} SET at = '2099-01-01T00:00:00.000000+00:00'")
    edit_child(db, anna.uuid, {"name": "New Name"})
    assert "tasks: withdrawn" in fextask("consent", "anna", "--withdraw", "tasks")
    assert "New Name" in fextask("child", "list")
