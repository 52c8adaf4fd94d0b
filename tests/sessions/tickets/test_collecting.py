"""What a tablet played becomes ordinary sessions, however and whenever its files arrive."""

import codecs
import json
import shutil
from datetime import date, timedelta, timezone
from itertools import permutations
from random import Random

import pytest
import time_machine

from fextask.children.consent import record_consent
from fextask.errors import FextaskError
from fextask.play.records import Press, Scope, Settings
from fextask.sessions.booking import book, book_resume
from fextask.sessions.tickets.collecting import collect
from fextask.stages.virtual.people import Person, seated
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.people.erasure import erase
from fextask.store.played.recorder import stored_rows
from fextask.store.played.sessions import exclude
from fextask.tasks.protocols import load_protocol
from tests.support.laptops import stopping
from tests.support.playing import Scripted, play, protocol
from tests.support.studying import records, sql
from tests.support.tickets import PRACTICE, Tablet, consenting_child, in_days, issue, results_file

BREAKING_IN = {"witch-brief": "move", "sides-assess": "same", "span-assess": "recall", "soup-assess": "ask_judge"}


def copy_of(db, name):
    db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")
    return Database(shutil.copy(db.path, db.path.with_name(name)), write=True)


@pytest.mark.parametrize("name", BREAKING_IN)
def test_a_session_that_was_spoiled_stopped_and_resumed_is_stored_as_the_laptop_stores_it(db, name, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 5)
    plan, anna, ben, tablet = load_protocol(name), consenting_child(db), consenting_child(db, "ben"), Tablet()
    script = {(BREAKING_IN[name], 2): [Press(100, "ctrl+x")], (BREAKING_IN[name], 4): [Press(100, "ctrl+q")]}

    def player(script):
        return Scripted(script, seated(plan, [Person.typical()], Random(1)))

    ticket = issue(db, anna, name)
    tablet.play(ticket, in_days(0), player(script), with_adult=True)
    theirs = tablet.play(ticket, in_days(0), player({}), with_adult=True).heading.session
    assert collect(db, "file", results_file(tablet)).new == 1
    with db.writing():
        play(db, plan, player(script), [ben], seed=5)
        _, ours = play(db, plan, player({}), [ben], resume=True)

    def stored(session):
        columns = "status, stop_reason, active_ms, state, played_at IS NULL, protocol_hash"
        return (
            {table: [row | {"session": ""} for row in rows] for table, rows in stored_rows(db, session).items()},
            sql(db.path, f"SELECT {columns} FROM sessions WHERE uuid = ?", session),
            sql(db.path, "SELECT seat, kind FROM seats WHERE session = ?", session),
            sorted(sql(db.path, "SELECT kind, trial FROM events WHERE session = ?", session)),
        )

    assert stored(theirs) == stored(ours)
    assert {kind for kind, _ in stored(theirs)[3]} >= {"spoil", "assent"}


def test_trials_that_timed_out_are_taken_in(db):
    blocks = [{"trials": 3, "response": each} for each in ("any", "cauldron", "ingredient", "two-step")]
    plan = protocol(*(each | {"move_deadline_ms": 600_000, "search_deadline_ms": 600_000} for each in blocks))
    silent = {("move", n): [] for n in (1, 4, 7, 10)} | {("search", 1): []}
    tablet = Tablet()
    tablet.play(issue(db, consenting_child(db), plan), in_days(0), Scripted(silent), with_adult=True)
    collect(db, "file", results_file(tablet))
    assert sql(db.path, "SELECT count(*) FROM witch_responses WHERE outcome = 'timeout'") == [(5,)]


def test_it_has_the_tablets_time_and_rig_and_the_laptop_goes_on_from_it(db):
    child, tablet = consenting_child(db, born=date(2019, 2, 3)), Tablet("android-tablet")
    began = in_days(0).replace(2026, 3, 14, 23, 30, 0, 0, timezone(timedelta(hours=-5)))
    plan = PRACTICE.model_copy(update={"title": "A title"})
    ticket = issue(db, child, plan, now=began)
    first = tablet.play(ticket, began).heading.session
    tablet.play(ticket, began + timedelta(1), stopping(2))
    assert collect(db, "f.txt", results_file(tablet)).in_words() == 'f.txt: 2 new sessions (2 for "anna").'
    query = "SELECT started_at, utc_offset_minutes, age_months, previous FROM sessions JOIN seats ON session = uuid"
    assert sorted(sql(db.path, query)) == [
        ("2026-03-15T04:30:00.000000+00:00", -300, 84, None),
        ("2026-03-16T04:30:00.000000+00:00", -300, 85, first),
    ]
    ((details, blind),) = sql(db.path, "SELECT DISTINCT details, blind FROM runs")
    assert (json.loads(details), blind) == ({"kind": "android-tablet", "input": "browser", "supervised": False}, 0)
    assert sql(db.path, "SELECT resolved ->> 'title' FROM protocols") == [("A title",)]
    assert book(db, PRACTICE, [child], Settings()).session.start_state["shelf"] == 1
    with pytest.raises(FextaskError, match="no unfinished"):
        book_resume(db, PRACTICE.name, [child])


@pytest.fixture
def three_files(db):
    """Of one child: a stopped session, then that session finished, and then another after it."""
    tablet, ticket = Tablet(), issue(db, consenting_child(db, born=date(2019, 2, 3)), PRACTICE, now=in_days(-70))
    files = []
    for day, player in ((-60, stopping(2)), (-20, None), (-19, None)):
        tablet.play(ticket, in_days(day), player)
        files.append(results_file(tablet))
    return files


def test_twice_late_or_out_of_order_gives_the_same_records(db, three_files):
    found = []
    for number, order in enumerate([[three_files[2]], three_files * 2, *permutations(three_files)]):
        with copy_of(db, f"{number}.db") as copy:
            for file in order:
                collect(copy, "file", file)
            found.append(records(copy.path))
    assert len(found[0]["sessions"]) == 2 and all(each == found[0] for each in found)


def test_an_exclusion_survives_a_longer_copy(db, three_files):
    collect(db, "file", three_files[0])
    ((session,),) = sql(db.path, "SELECT uuid FROM sessions")
    exclude(db, session, 1, "a fire drill")
    assert collect(db, "f", three_files[2]).in_words() == (
        'f: 1 new session (1 for "anna"), and more of 1 session that had been stopped (1 for "anna").'
    )
    assert sql(db.path, "SELECT status, reason FROM sessions JOIN exclusions ON session = sessions.uuid") == [
        ("complete", "a fire drill")
    ]


def test_results_that_two_laptops_collected_merge_to_one_session(db, three_files):
    with copy_of(db, "other.db") as other:
        collect(db, "file", three_files[0])
        collect(other, "file", three_files[1])
        assert merge_files(db, [other.path]).diverged == []
        assert records(db.path) == records(other.path)
    taken = collect(db, "file", three_files[2])
    assert (taken.new, taken.longer, taken.already_here) == (1, 0, 1)


@pytest.mark.parametrize(
    "saved",
    [
        lambda raw: codecs.BOM_UTF8 + raw + b"\r\n",
        lambda raw: json.dumps(dict(reversed(json.loads(raw).items()))).encode(),
        lambda raw: json.dumps(json.loads(raw), indent=1).replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_a_file_that_an_editor_saved_again_is_read(db, three_files, saved):
    assert collect(db, "file", saved(three_files[2])).new == 2


def test_tickets_that_are_not_here_are_counted_and_left(db):
    tablet, children = Tablet(), [consenting_child(db, code) for code in ("anna", "ben")]
    for child in children:
        tablet.play(issue(db, child, PRACTICE), in_days(0))
    erase(db, children[0].uuid)
    said = collect(db, "file", results_file(tablet)).in_words()
    assert '1 new session (1 for "ben")' in said and "1 ticket that this laptop does not have" in said


@pytest.mark.parametrize(("scope", "kept"), [(Scope.TABLET, 1), (Scope.TASKS, 1), (Scope.RESEARCH, 2)])
def test_what_was_played_after_a_withdrawal_is_left_out_run_by_run(db, scope, kept):
    child, tablet = consenting_child(db), Tablet()
    ticket = issue(db, child, PRACTICE, now=in_days(-2))
    tablet.play(ticket, in_days(-1), stopping(2))
    record_consent(db, child, [], [scope], None, None)
    for day in (0, 1):
        tablet.play(ticket, in_days(day))
    said = collect(db, "file", results_file(tablet)).in_words()
    assert sql(db.path, "SELECT count(*), min(status = 'complete') FROM sessions") == [(kept, kept == 2)]
    assert (f"all or part of 2 sessions, played after consent for {scope} was withdrawn" in said) == (kept == 1)


def test_a_withdrawal_counts_from_its_own_day_until_consent_is_given_again(db):
    with time_machine.travel(in_days(-30)):
        child, tablet = consenting_child(db), Tablet()
    ticket = issue(db, child, PRACTICE, days_a_week=7, now=in_days(-9))
    before = tablet.play(ticket, in_days(-5)).heading.session
    tablet.play(ticket, in_days(-3))
    record_consent(db, child, [], [Scope.TABLET], in_days(-4).date(), None)
    record_consent(db, child, [Scope.TABLET], [], None, None)
    after = tablet.play(ticket, in_days(0)).heading.session
    assert collect(db, "file", results_file(tablet)).left_out == 1
    assert set(sql(db.path, "SELECT uuid FROM sessions")) == {(before,), (after,)}
