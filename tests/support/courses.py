"""Children on courses, with one-trial stand-ins for the protocols. A letter stands for each."""

from datetime import date
from random import Random

from fextask.children.courses.files import load_course
from fextask.children.courses.terms import give_course, walk_of
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.played.sessions import exclude
from tests.support.playing import protocol
from tests.support.studying import days_ago, give

NAMES = {"A": "witch-assess", "P": "witch-probe", "S": "sides-assess", "N": "span-assess", "T": "witch-coach"}
LETTERS = {name: letter for letter, name in NAMES.items()}
WEEKLY = ["A", *["PSN"] * 4, *["PT"] * 5, *["PSN"] * 3, "A"]


def given(db, child, letters, ago):
    """A small letter is a session that is then excluded. Returns the sessions."""
    sessions = []
    for letter in letters:
        purpose = "training" if letter in "Tt" else "assessment"
        stand_in = protocol({"trials": 1}, name=NAMES[letter.upper()], purpose=purpose)
        sessions.append(give(db, child, ago=ago, plan=stand_in))
        if letter.islower():
            exclude(db, sessions[-1], 1, "fire alarm")
    return sessions


def on_course(db, child, *visits, course="weekly", last_ago=7):
    """The visits are a week apart."""
    first_ago = last_ago + 7 * (len(visits) - 1)
    give_course(db, child, load_course(course), days_ago(max(first_ago, 0)))
    for week, letters in enumerate(visits):
        given(db, child, letters, first_ago - 7 * week)


def next_up(db, child, today=None):
    """The number of the visit, and what is left of it."""
    current = walk_of(db, child, today or date.today()).current
    return current and (current.number, "".join(LETTERS[name] for name in current.remaining))


class AnyGame:
    """A window that opens on a virtual stage, and a typical child who plays whichever game begins in it."""

    def __init__(self, monkeypatch):
        from fextask.sessions import conducting

        self.windows, self.wrapped, conduct = 0, lambda name, player: player, conducting.conduct

        def conducted(db, booking, *rest):
            child = seated(booking.protocol, [Person.typical()], Random(1))
            self._player = self.wrapped(booking.protocol.name, child)
            return conduct(db, booking, *rest)

        monkeypatch.setattr(conducting, "conduct", conducted)
        monkeypatch.setattr("fextask.stages.window.stage.open_stage", self._open)

    def _open(self, language, _):
        self.windows += 1
        return VirtualStage(lambda scene: self._player(scene)).open(language)
