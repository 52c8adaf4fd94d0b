"""What a ticket holds, who may have one, and the commands."""

import shutil
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from fextask.children.details import add_child, save_settings
from fextask.errors import EntryError
from fextask.files.home import user_folder
from fextask.files.languages import SHIPPED
from fextask.play.records import Accommodations, Input, Scope, Settings
from fextask.sessions.booking import book
from fextask.sessions.levels import set_level
from fextask.sessions.tickets.address import player_address, set_player_address
from fextask.sessions.tickets.collecting import collect
from fextask.sessions.tickets.issuing import TicketRequest, current_tickets, issue_tickets
from fextask.stages.browser.ticket import ANIMALS, tickets_in
from fextask.store.people.children import child_by_uuid
from fextask.store.people.tickets import select_tickets
from fextask.tasks.protocols import load_protocol
from tests.support.playing import play, protocol
from tests.support.tickets import PRACTICE, Tablet, consenting_child, in_days, issue, results_file


def test_a_ticket_names_nobody(db):
    child = consenting_child(db, "pupil-77", name="Zoraida Quist", born=date(2019, 4, 2))
    save_settings(db, child, Settings("de", Input.TOUCH, "Dr Operator", Accommodations(large_targets=True)))
    ticket = issue(db, child_by_uuid(db, child.uuid), PRACTICE)
    text = ticket.model_dump_json()
    assert [each for each in ("pupil-77", "Zoraida", "2019", child.uuid, "Operator", "SECRET") if each in text] == []
    assert ticket.settings == Settings("de", Input.MOUSE, "", Accommodations(large_targets=True))
    with pytest.raises(EntryError, match="seems to be named after"):
        issue(db, child, protocol({"trials": 1}, name="for-zoraida"))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (TicketRequest([PRACTICE], days_a_week=8), "1 to 7 days a week, not 8"),
        (TicketRequest([PRACTICE], weeks=27), "1 to 26 weeks, not 27"),
        (TicketRequest([PRACTICE], pin="12a4"), "four digits"),
        (TicketRequest([]), "No protocol"),
        (TicketRequest([PRACTICE, protocol({"trials": 9}, name=PRACTICE.name)]), "Two of the protocols"),
        (TicketRequest([protocol({"trials": 1}, table={"players": 2, "way": "turns"})]), "for 2 players"),
        (TicketRequest(["soup-assess"]), '"ben" has no consent for bluffing'),
        (TicketRequest(study=True), "not in a study"),
    ],
)
def test_a_batch_is_refused_whole(db, asked, cause):
    children = [consenting_child(db), consenting_child(db, "ben", [Scope.TASKS, Scope.TABLET])]
    with pytest.raises(EntryError, match=cause):
        issue_tickets(db, children, asked)
    assert select_tickets(db) == []


def test_only_a_real_child_with_consent_to_tablets_gets_one(db):
    with pytest.raises(EntryError, match="no consent for tablet"):
        issue(db, consenting_child(db, scopes=[Scope.TASKS]), PRACTICE)
    with pytest.raises(EntryError, match="simulated"):
        issue(db, add_child(db, "sim", simulated=True), PRACTICE)


def test_pictures_differ_within_a_class_and_stay_with_the_child(db):
    children = [consenting_child(db, f"c{n}") for n in range(18)]
    first = [each.ticket for each in issue_tickets(db, children[:17], TicketRequest([PRACTICE]))]
    assert {each.sign_in.animal for each in first[:16]} == set(ANIMALS)
    assert len({each.pin for each in first}) == 1
    everyone = [*first, issue(db, children[17], PRACTICE)]
    assert len({(each.sign_in.animal, each.sign_in.colour) for each in everyone}) == 18
    renewed = issue(db, children[3], PRACTICE)
    assert (renewed.holder, renewed.sign_in) == (first[3].holder, first[3].sign_in)
    assert renewed.key != first[3].key
    assert [each.ticket for each in current_tickets(db, children[2:4])] == [first[2], renewed]


def test_an_expired_ticket_frees_its_picture(db):
    old = issue(db, consenting_child(db), PRACTICE, weeks=1, now=in_days(-7))
    assert issue(db, consenting_child(db, "ben"), PRACTICE).sign_in.animal == old.sign_in.animal


def test_an_assessment_comes_first_with_an_adult_and_in_the_form_that_booking_gives(db):
    child = consenting_child(db, born=date.today() - timedelta(9 * 365))
    ticket = issue(db, child, PRACTICE, "witch-probe", days_a_week=4, weeks=2)
    assert [(each.protocols, each.needs_adult, each.days_a_week) for each in ticket.offers] == [
        ((1,), True, None),
        ((0,), False, 4),
    ]
    assert ticket.expires == date.today() + timedelta(13)
    assert ticket.protocols[1].hash == book(db, load_protocol("witch-probe"), [child], Settings()).session.protocol_hash


def test_a_child_whose_answers_an_adult_enters_never_plays_alone(db):
    child = consenting_child(db)
    save_settings(db, child, Settings(accommodations=Accommodations(adult_entry=True)))
    assert Tablet().due(issue(db, child_by_uuid(db, child.uuid), PRACTICE), in_days(0)).alone is None


def test_a_level_that_was_just_set_wins_once_even_over_sessions_that_were_never_sent(db):
    coach, child, tablet = load_protocol("witch-coach"), consenting_child(db), Tablet()
    first = issue(db, child)
    set_level(db, child, coach, 12)
    second = issue(db, child)
    tablet.play(first, in_days(0))
    start = dict(tablet.due(second, in_days(1)).alone.heading.start)
    assert start.pop("world")["earned"] > 30 and start == book(db, coach, [child], Settings()).session.start_state
    reached = tablet.play(second, in_days(1)).state
    assert tablet.due(issue(db, child), in_days(7)).alone.heading.start == reached != second.protocols[0].start


def test_a_later_session_on_the_laptop_wins_and_what_is_collected_is_acknowledged(db):
    child, tablet = consenting_child(db), Tablet()
    session = tablet.play(issue(db, child, PRACTICE, now=in_days(-2)), in_days(-1)).heading.session
    collect(db, "file", results_file(tablet))
    _, on_the_laptop = play(db, PRACTICE, who=[child])
    renewed = issue(db, child, PRACTICE)
    assert (renewed.after, renewed.collected) == (on_the_laptop, (session[:8],))
    assert tablet.due(renewed, in_days(1)).alone.heading.start["shelf"] == 2


def test_a_language_of_the_users_own_travels_as_words(db):
    (folder := user_folder() / "languages" / "xx").mkdir(parents=True)
    shutil.copy(SHIPPED / "de" / "text.toml", folder)
    child = consenting_child(db)
    save_settings(db, child, replace(Settings(), language="xx"))
    (issued,) = issue_tickets(db, [child_by_uuid(db, child.uuid)], TicketRequest([PRACTICE]))
    assert issued.ticket.words.speech["soup_owl"] == "Du bist die Eule."
    assert "no voice" in " ".join(issued.remarks)


@pytest.mark.parametrize(
    "text",
    ["example.org", "http://example.org/", "ftp://example.org", "https://", "https://a b.org", "https://me:pw@x.org"],
)
def test_an_address_that_a_tablet_could_not_use_is_refused(db, text):
    set_player_address(db, " http://127.0.0.1:8000/#ticket=abc ")
    with pytest.raises(EntryError):
        set_player_address(db, text)
    assert player_address(db) == "http://127.0.0.1:8000/"


def test_the_commands_from_a_ticket_to_its_results(db, fextask, tmp_path):
    consenting_child(db, "pupil-77")
    file, sent, junk = tmp_path / "class.txt", tmp_path / "sent.txt", tmp_path / "junk.txt"
    printed = fextask("ticket", "new", "pupil-77", "-o", file, "--protocol", "witch-basic")
    (ticket,) = tickets_in(file.read_text())
    assert file.read_text().splitlines()[1].startswith("#ticket=") and "pupil" not in file.read_text()
    for shown in (printed, fextask("ticket", "list")):
        assert all(each in shown for each in (ticket.pin, "yellow fox", ", ".join(ticket.sign_in.code)))
    assert "already exists" in fextask(
        "ticket", "new", "pupil-77", "-o", file, "--protocol", "witch-basic", refused=True
    )
    assert len(select_tickets(db)) == 1

    fextask("ticket", "address", "https://example.org/play/")
    fextask("ticket", "again", "pupil-77", "-o", file, "--overwrite")
    assert file.read_text().splitlines()[1] == ticket.link("https://example.org/play/")
    fextask("ticket", "again", "pupil-77", "-o", tmp_path / "cards.PDF")
    assert (tmp_path / "cards.PDF").read_bytes().startswith(b"%PDF")

    tablet = Tablet()
    tablet.play(ticket, datetime.now().astimezone())
    sent.write_bytes(results_file(tablet))
    junk.write_text("hello")
    assert "junk.txt. It is not a tablet's file" in fextask("ticket", "collect", junk, sent, refused=True)
    assert "1 session was already here" in fextask("ticket", "collect", sent)

    fextask("consent", "pupil-77", "--withdraw", "tablet")
    assert "consent withdrawn" in fextask("ticket", "list")
    assert "no valid ticket" in fextask("ticket", "again", "pupil-77", "-o", tmp_path / "late.txt", refused=True)
