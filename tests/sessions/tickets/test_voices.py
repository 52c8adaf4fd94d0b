"""The user's words and recordings, on their way to a tablet."""

import base64
import io
import json

import pytest
import soundfile

from fextask.children.details import save_settings
from fextask.errors import FextaskError
from fextask.files.home import user_folder
from fextask.files.own_languages import add_language, save_words
from fextask.play.records import Settings
from fextask.reports.ticket_cards import ticket_cards
from fextask.sessions.tickets import voices
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets, tickets_file
from fextask.sessions.tickets.voices import voice_file
from fextask.stages.browser.player import answer
from fextask.store.people.children import child_by_uuid, select_children
from tests.support.pdf import pages
from tests.support.playing import enrolled
from tests.support.voices import record, tone
from tests.support.young_child import practice


def issue(db, *languages):
    children = []
    for language in languages:
        child = enrolled(db, f"c{len(select_children(db))}")
        save_settings(db, child, Settings(language))
        children.append(child_by_uuid(db, child.uuid))
    return issue_tickets(db, children, TicketRequest([practice()]))


def on_the_tablet(text):
    return json.loads(answer(json.dumps({"name": "read_tickets", "text": text}), None))


def test_a_classs_file_has_each_of_its_recorded_languages_once_as_mp3(db):
    record("de", ["hand", "tap_code"], seconds=0.5)
    record("es", ["hand"])
    (user_folder() / "languages/de/voice/assent.wav").write_bytes(tone(1, "WAV", rate=96000))
    read = on_the_tablet(tickets_file(issue(db, "de", "en", "de"), None))
    [voice] = read["voices"]
    assert (len(read["tickets"]), voice["language"]) == (3, "de")
    assert {line: each["duration_ms"] for line, each in voice["recordings"].items()} == {
        "assent": 1000,
        "hand": 500,
        "tap_code": 500,
    }
    sound = soundfile.info(io.BytesIO(base64.b64decode(voice["recordings"]["assent"]["mp3"])))
    assert sound.format == "MP3" and sound.duration == pytest.approx(1, abs=0.1)


def test_a_voice_alone_is_taken_and_a_faulty_one_refuses_the_whole_file(db):
    record("de", ["hand"])
    alone, with_ticket = voice_file("de"), tickets_file(issue(db, "de"), None)
    read = on_the_tablet("\ufeff" + alone.replace("\n", "\r\n"))
    assert (read["tickets"], read["voices"][0]["name"]) == ([], "Deutsch")
    assert on_the_tablet(with_ticket[:-30]) == {"refused": "voice_damaged"}
    assert on_the_tablet(alone[:-200] + alone[-200:].swapcase()) == {"refused": "voice_damaged"}
    assert on_the_tablet("#voice=" + "A" * 16_000_004) == {"refused": "voice_too_large"}
    assert on_the_tablet("#voice=eNqrVkrLL8pNLFGyMqoFABxVBDI") == {"refused": "voice_newer"}  # {"format":2}


def test_no_voice_is_written_that_is_empty_or_that_a_tablet_would_refuse(monkeypatch):
    with pytest.raises(FextaskError, match="recorded nothing in Deutsch"):
        voice_file("de")
    record("de", ["hand"])
    record("de", ["soup_owl"], seconds=2)
    monkeypatch.setattr(voices, "LARGEST_VOICE_BYTES", 1000)
    with pytest.raises(FextaskError, match='beginning with "Du bist die Eule'):
        voice_file("de")


def test_a_ticket_carries_only_the_words_that_the_player_lacks(db):
    record("es", ["hand"])
    save_words("de", "Deutsch", True, {"hand": "Rote Hand: Schluss.", "tap_code": "Deine drei Bilder!"})
    save_words(add_language("fr", "Français"), "Français", False, {"tap_code": "Tes trois images !"})
    spanish, german, french = (each.ticket.words for each in issue(db, "es", "de", "fr"))
    assert spanish is None
    assert (german.speech, german.tablet) == ({"hand": "Rote Hand: Schluss."}, {"tap_code": "Deine drei Bilder!"})
    assert (french.tablet, french.corrections, german.corrections) == ({"tap_code": "Tes trois images !"}, False, True)


def test_the_remark_and_the_card_say_what_is_still_needed(db):
    def told():
        [issued] = issue(db, "de")
        [card] = pages(ticket_cards([issued], "https://example.org/"))
        return " ".join(issued.remarks), ("Damit die Spiele sprechen" in card, "nicht gesprochen" in card)

    remarks, card = told()
    assert "Deutsch has no voice" in remarks and card == (False, True)
    record("de", ["hand"])
    remarks, card = told()
    assert (
        "under Signing in on a tablet, Every game, Clumsy Witch, Training's activities and world, Sides" in remarks
        and card == (True, True)
    )
    record("de")
    (user_folder() / "languages/de/voice/soup_owl.flac").unlink()
    remarks, card = told()
    assert "cannot hold your recordings" in remarks and "under Witches' Soup." in remarks and card == (True, False)
    assert issue(db, "en")[0].remarks == []
