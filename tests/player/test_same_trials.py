"""The same seed and presses give the same stored trials in the browser as on the laptop."""

from dataclasses import asdict
from random import Random

import pytest

from fextask.files.protocols import shipped_protocols
from fextask.play.records import Rig, Settings
from fextask.sessions.booking import book
from fextask.stages.browser.journal import ENTRIES, Wrote
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.played.recorder import SessionRecorder, stored_rows
from fextask.store.played.sessions import insert_session
from fextask.tasks.protocols import load_protocol
from player.building.site import bundled
from player.building.tools import PLAYER
from tests.support.player import hosted
from tests.support.playing import enrolled, play
from tests.support.therapist import chromium
from tests.support.tickets import ticket_for

pytestmark = pytest.mark.linux("Chromium and Node.js")
SEED = 20260302


class Overheard(VirtualStage):
    """It remembers every press that it handed over."""

    def __init__(self, player):
        super().__init__(player)
        self.presses = []

    def wait(self, until_ms):
        presses = super().wait(until_ms)
        self.presses += map(asdict, presses)
        return presses


def without_session(tables):
    return {name: [row | {"session": None} for row in rows] for name, rows in tables.items()}


def stored_from(db, protocol, entries):
    """What the browser's journal comes to, once it is written to the laptop's tables."""
    booking = book(db, protocol, [None], Settings(), SEED)
    insert_session(db, booking.session, booking.started)
    recorder = SessionRecorder(db, booking.session.uuid, Rig("", 0, 0, None, True))
    for entry in ENTRIES.validate_python(entries):
        if isinstance(entry, Wrote):
            recorder.write(*(each.change() for each in entry.changes))
    return stored_rows(db, booking.session.uuid)


def test_every_shipped_protocol_for_one_player(built_player, db):
    """One test, since starting the browser and Python takes longer than most of the sessions."""
    protocols = [each for each in map(load_protocol, shipped_protocols()) if each.players == 1]
    assert {each.game for each in protocols} == {"witch", "soup", "sides", "span"}
    differing = []
    with hosted(built_player) as host, chromium() as browser:
        page = browser.new_page()
        page.goto(host.address)
        page.get_by_text("Try a two-minute demo").wait_for(timeout=120_000)
        page.evaluate(f"() => {{ {bundled(PLAYER / 'tests' / 'replayer.ts', WORDS={'en': {}}).decode()} }}")
        for number, protocol in enumerate(protocols):
            given = protocol.in_form(protocol.form_for_age(None).name) if protocol.forms else protocol
            stage = Overheard(seated(given, [Person.draw(Random(number))], Random(SEED)))
            with db.writing():
                ending, session = play(db, given, who=[enrolled(db, f"c{number}")], seed=SEED, stage=stage)
            link = ticket_for(given).link(host.address)
            in_browser = page.evaluate("given => replay(...given)", [link, SEED, stage.presses])
            with db.writing():
                rows = stored_from(db, given, in_browser["entries"])
            assert rows and in_browser["status"] == ending.status == "complete", protocol.name
            if without_session(rows) != without_session(stored_rows(db, session)):
                differing.append(protocol.name)
    assert differing == []
