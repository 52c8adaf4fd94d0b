"""One session that is wrongly refused would hold up a whole class's file, so whatever really can happen is taken in."""

from contextlib import suppress
from random import Random

import pytest

from fextask.files.protocols import shipped_protocols
from fextask.play.records import Press
from fextask.play.simulated import tap
from fextask.sessions.tickets.collecting import collect
from fextask.stages.virtual.people import Person, seated
from fextask.tasks.protocols import load_protocol
from tests.support.studying import sql
from tests.support.tickets import Tablet, consenting_child, in_days, issue, results_file

FOR_ONE = [name for name in shipped_protocols() if load_protocol(name).players == 1]
BREAKING_IN = ("escape", "player_left", "screen_turned", "window_frozen", "ctrl+x", "ctrl+r", "backspace", "ctrl+q")


class FlatBattery(Exception):
    pass


def unruly(protocol, rng):
    """A weak child who taps anywhere and lets time run out. The tablet is turned, left and switched off."""
    child = seated(protocol, [Person.draw(rng).shifted(1)], rng)

    def player(scene):
        if scene.name in ("pause", "stop_choice"):
            return [tap(scene, "go", 1500)]
        usual, chance = child(scene), rng.random()
        if chance < 0.004:
            raise FlatBattery
        if chance < 0.04:
            return [Press(rng.uniform(1, 400), rng.choice(BREAKING_IN)), *usual]
        if chance < 0.08 and scene.duration_ms is not None:
            return []
        if chance < 0.12 and scene.name in ("move", "search", "same", "opposite"):
            return [Press(250, x=rng.uniform(0, 1024), y=rng.uniform(0, 768)), *usual]
        return usual

    return player


@pytest.mark.parametrize("name", FOR_ONE)
def test_it_is_all_taken_in(name, db):
    tablet, rng = Tablet(), Random(name)
    ticket = issue(db, consenting_child(db), name)
    protocol = ticket.protocols[0].protocol()
    for _ in range(12):
        due = tablet.due(ticket, in_days(0))
        if not (due.alone or due.with_adult):
            break
        with suppress(FlatBattery):
            tablet.play(ticket, in_days(0), unruly(protocol, rng), with_adult=due.with_adult is not None)
    collect(db, "results.txt", results_file(tablet))
    on_the_tablet = {(session, each.status) for session, each in tablet.played.items()}
    assert set(sql(db.path, "SELECT uuid, status FROM sessions")) == on_the_tablet
