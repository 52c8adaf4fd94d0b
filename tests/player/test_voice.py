"""A voice that was recorded on the laptop, on a tablet."""

import pytest

from fextask.children.details import save_settings
from fextask.files.languages import load_script
from fextask.files.own_languages import add_language, save_words
from fextask.play.records import Settings
from fextask.sessions.tickets.collecting import collect_file
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets, tickets_file
from fextask.sessions.tickets.voices import voice_file
from fextask.store.people.children import child_by_uuid
from tests.support.playing import enrolled
from tests.support.tickets import PIN
from tests.support.voices import record
from tests.support.webkit_tablet import webkit_tablet
from tests.support.young_child import Child, practice

pytestmark = [pytest.mark.linux("Chromium and Node.js"), pytest.mark.slow]
# The length in seconds of each sound that is really started, and every text that is drawn in the game.
LISTEN = """(() => {
  Object.assign(window, { started: [], drawn: [] });
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...when) {
    started.push(this.buffer.duration);
    start.apply(this, when);
  };
  const hear = ({ data }) => JSON.parse(data.request ?? "{}").frame?.items.forEach((item) => drawn.push(item.text));
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...message) {
    this.addEventListener("message", hear);
    post.apply(this, message);
  };
})()"""


def issue(db, language):
    child = enrolled(db, "c1")
    save_settings(db, child, Settings(language))
    return issue_tickets(db, [child_by_uuid(db, child.uuid)], TicketRequest([practice(2)], pin=PIN))


def choose_file(tablet, text):
    tablet.page.locator("input[type=file]").set_input_files(
        {"name": "fextask.txt", "mimeType": "text/plain", "buffer": text.encode()}
    )


def captions(tablet, language):
    return set(tablet.evaluate("drawn")) & set(load_script(language).spoken.values())


def test_a_german_child_plays_offline_by_ear_and_the_laptop_collects_it(tablet, db, exported):
    record("de", seconds=0.3)
    record("de", ["tap_code"], seconds=1)
    [issued] = issue(db, "de")
    tablet.tap("Add a ticket")
    choose_file(tablet, tickets_file([issued], None))
    tablet.shows("Tickets added: 1. Voice added: Deutsch.")
    tablet.host.stop()
    tablet.reload()
    tablet.evaluate(LISTEN)
    Child(tablet, issued.ticket.sign_in).play()
    tablet.shows("Das ist alles für heute")
    spoken, started = tablet.evaluate("[overheard.spoken, started]")
    assert "recorded/de/assent" in spoken and all(clip.startswith("recorded/de/") for clip in spoken)
    assert started[0] == pytest.approx(1, abs=0.1)
    assert sum(length == pytest.approx(0.3, abs=0.1) for length in started) >= len(spoken)
    assert captions(tablet, "de") == set()

    tablet.reload()
    with tablet.page.expect_download() as download:
        tablet.page.get_by_role("button", name="Ergebnisse senden").tap()
    collect_file(db, download.value.path())
    assert [(each["status"], each["language"], each["sound"]) for each in exported()["sessions"]] == [
        ("complete", "de", "1")
    ]


def test_a_family_adds_replaces_and_removes_the_voice_of_a_language_that_she_typed(tablet, db):
    words = {"tap_code": "Touche tes trois images.", "assent": "On joue ?", "goodbye": "Salut"}
    save_words(add_language("fr", "Français"), "Français", False, words)
    record("fr", ["assent", "tap_code"], seconds=0.3)
    [issued] = issue(db, "fr")
    child = tablet.take(issued.ticket)
    tablet.evaluate(LISTEN)

    def hear_it():
        tablet.evaluate("started.length = 0")
        tablet.tap("Hear it")
        return tablet.page.wait_for_function("() => started[0]").json_value()

    tablet.open_adults_page()
    tablet.shows("no voice for these children")
    tablet.tap("Add a ticket")
    choose_file(tablet, voice_file("fr")[:-40])
    tablet.shows("The voice in that file is cut short or damaged")
    choose_file(tablet, "x" * 40_000_001)
    tablet.shows("larger than 40 MB")
    assert tablet.stored()["voices"] == []
    choose_file(tablet, voice_file("fr"))
    tablet.shows("Français. Recorded lines: 2.")
    assert hear_it() == pytest.approx(0.3, abs=0.1)
    record("fr", ["assent"], seconds=0.8)
    tablet.tap("Add a ticket")
    choose_file(tablet, voice_file("fr"))
    assert hear_it() == pytest.approx(0.8, abs=0.1)

    tablet.tap("Back")
    tablet.tap(child.picture)
    tablet.shows("Touche tes trois images.")
    child.tap_code(child.code)
    child.wait_for_game()
    child.refuse()
    assert set(tablet.evaluate("overheard.spoken")) == {"recorded/fr/assent"}
    assert "On joue ?" not in captions(tablet, "fr")
    tablet.leave_goodbye()

    tablet.open_adults_page()
    tablet.tap("Remove the voice")
    tablet.shows("To get it back")
    tablet.tap("Remove the voice")
    tablet.shows("no voice for these children")
    assert tablet.stored()["voices"] == []


def test_safaris_engine_plays_a_recorded_voice_after_a_reload(xvfb, host, db, monkeypatch):
    monkeypatch.setenv("FEXTASK_DB", str(db.path))  # in place of the one that goes with the X server
    record("de", ["assent"], seconds=0.3)
    [issued] = issue(db, "de")
    with webkit_tablet(xvfb) as tablet:
        tablet.go_to(host.address)
        tablet.waits_for("crossOriginIsolated")
        tablet.shows("Add a ticket")
        tablet.tap("Add a ticket")
        tablet.shows("paste the link")
        tablet.evaluate(f"document.querySelector('textarea').value = {tickets_file([issued], None)!r}")
        tablet.tap("Add a ticket")
        tablet.shows("Voice added")
        host.stop()
        tablet.reload()
        tablet.shows("Such dein Bild")
        tablet.overhear()
        tablet.evaluate(LISTEN)
        child = Child(tablet, issued.ticket.sign_in)
        child.sign_in()
        child.wait_for_game()
        child.reach("choice")
        assert "recorded/de/assent" in tablet.evaluate("overheard.spoken")
        assert pytest.approx(0.3, abs=0.1) in tablet.evaluate("started")
