"""Tickets beside studies, and where their secret keys may and may not go."""

from datetime import timedelta

import pytest

from fextask.children.details import find_child, link_children
from fextask.errors import EntryError
from fextask.sessions.tickets.collecting import collect
from fextask.sessions.tickets.in_words import offers_in_words
from fextask.sessions.tickets.issuing import current_tickets
from fextask.store.address import parse_address
from fextask.store.database import Database
from fextask.store.merge.pool import Pool
from fextask.store.merge.sync import sync
from fextask.store.people.tickets import select_tickets
from fextask.studies.allocation.allocating import set_arms
from fextask.studies.blinding import set_assessor_mode
from fextask.studies.deviations import deviations
from tests.support.studying import give, locked_study, on_disk, sql
from tests.support.tickets import PRACTICE, Tablet, consenting_child, in_days, issue, results_file


def carried(ticket):
    return [
        (offer.visit, ticket.protocols[offer.protocols[0]].settings["name"], offer.needs_adult)
        for offer in ticket.offers
    ]


def test_a_ticket_carries_the_visits_that_remain_and_shows_no_arm(db):
    anna, ben = consenting_child(db), consenting_child(db, "ben")
    study = locked_study(db, [anna, ben])
    give(db, anna, "pre")
    hers, his = issue(db, anna, study=True), issue(db, ben, study=True)
    assert carried(hers) == [("play-1", "hard", False), ("play-2", "hard", False), ("post", "probe", True)]
    assert carried(his)[:2] == [("pre", "probe", True), ("play-1", "easy", False)]
    assert (offers_in_words(hers), hers.expires) == (offers_in_words(his), his.expires)

    tablet = Tablet()
    tablet.play(his, in_days(0), with_adult=True)
    tablet.play(his, in_days(7))
    collect(db, "file", results_file(tablet))
    assert sorted(sql(db.path, "SELECT visit, study, plan FROM seats WHERE child = ?", ben.uuid)) == [
        (visit, study.uuid, study.stored.uuid) for visit in ("play-1", "pre")
    ]
    assert [each.kind for each in deviations(db, study) if each.child.code == "ben"] == ["not_blind"]


def test_a_missed_visit_is_offered_until_the_next_one_opens(db):
    anna = consenting_child(db)
    locked_study(db, [anna], began=5)
    late = issue(db, anna, study=True).offers[0]
    assert (late.visit, late.closes) == ("pre", in_days(0).date() + timedelta(1))


def test_a_visit_of_an_arm_that_has_since_changed_is_a_deviation(db):
    anna, tablet = consenting_child(db), Tablet()
    study = locked_study(db, [anna], began=7)
    ticket = issue(db, anna, study=True)
    set_arms(db, study, {anna.uuid: "control"}, "import")
    tablet.play(ticket, in_days(0))
    assert 'The arm of "anna" was changed' in collect(db, "file", results_file(tablet)).in_words()
    assert "wrong_protocol" in [each.kind for each in deviations(db, study)]


def test_practice_during_a_study_is_in_the_study_and_unplanned(db):
    anna, tablet = consenting_child(db), Tablet()
    study = locked_study(db, [anna])
    ticket = issue(db, anna, PRACTICE)
    for day in (0, 40):
        tablet.play(ticket, in_days(day))
    collect(db, "file", results_file(tablet))
    assert [each.kind for each in deviations(db, study)] == ["unplanned_session"]
    assert set(sql(db.path, "SELECT study, visit FROM seats")) == {(study.uuid, None), (None, None)}


def test_an_assessor_issues_and_sees_only_the_assessors_visits_and_they_are_blind(db):
    anna, tablet = consenting_child(db), Tablet()
    study = locked_study(db, [anna])
    issue(db, anna, study=True)
    set_assessor_mode(db, True)
    assert current_tickets(db, [anna]) == []
    with pytest.raises(EntryError, match="assessor's mode"):
        issue(db, anna, PRACTICE)
    ticket = issue(db, anna, study=True)
    assert carried(ticket) == [("pre", "probe", True), ("post", "probe", True)] and len(ticket.protocols) == 1
    tablet.play(ticket, in_days(0), with_adult=True)
    assert collect(db, "file", results_file(tablet)).in_words() == "file: collected."
    assert sql(db.path, "SELECT blind, details ->> 'supervised' FROM runs") == [(1, 1)]
    assert deviations(db, study) == []


def test_the_key_is_in_a_backup_and_in_nothing_else_that_leaves(db, fextask, tmp_path):
    anna, tablet = consenting_child(db), Tablet()
    locked_study(db, [anna])
    tablet.play(issue(db, anna, study=True), in_days(0), with_adult=True)
    collect(db, "file", results_file(tablet))
    secret = select_tickets(db)[0].secret.encode()
    out = tmp_path / "out"
    fextask("backup", out / "backup.db")
    fextask("study", "pack", "-o", out / "study.db")
    fextask("export", "--all", "--format", "csv", "-o", out / "export")
    fextask("child", "export", "anna", "-o", out / "family")
    files = {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}
    assert [name for name, content in files.items() if secret in content] == ["backup.db"]
    assert any(b'"tickets"' in content for name, content in files.items() if name.startswith("family"))
    assert secret in on_disk(db.path)
    fextask("child", "erase", "anna", "--yes")
    assert secret not in on_disk(db.path)


def test_a_pool_gets_the_sessions_and_no_ticket(db, postgres):
    tablet = Tablet()
    tablet.play(issue(db, consenting_child(db), PRACTICE), in_days(0))
    collect(db, "file", results_file(tablet))
    with Pool(parse_address(postgres.url(postgres.new_database())), True) as pool:
        sync(db, pool)
        with pool.reading() as connection:
            counts = [
                connection.exec_driver_sql(f"SELECT count(*) FROM {each}").scalar() for each in ("journals", "tickets")
            ]
    assert counts == [1, 0]


def test_a_restore_says_whose_tickets_go_with_them_and_undoing_it_brings_them_back(db, fextask, tmp_path):
    anna, tablet = consenting_child(db), Tablet()
    fextask("backup", tmp_path / "backup.db")
    for child in (anna, consenting_child(db, "ben")):
        tablet.play(issue(db, child, PRACTICE), in_days(0))
    assert "1 child; 1 ticket, whose results" in fextask("restore", tmp_path / "backup.db")
    taken = collect(db, "file", results_file(tablet))
    assert (taken.new, taken.unknown_tickets) == (1, 1)
    fextask("restore", "--undo", "--yes")
    with Database(db.path, write=True) as restored:
        assert collect(restored, "file", results_file(tablet)).new == 2


def test_two_records_that_are_linked_keep_both_tickets(db):
    tablet, records = Tablet(), [consenting_child(db, code) for code in ("anna", "ana")]
    for child in records:
        tablet.play(issue(db, child, PRACTICE), in_days(0))
    link_children(db, *records)
    assert collect(db, "file", results_file(tablet)).new == 2
    assert sql(db.path, "SELECT DISTINCT child FROM seats") == [(find_child(db, "anna").uuid,)]
