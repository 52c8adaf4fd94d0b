"""Sessions on the virtual Stage, for tests."""

from datetime import date
from random import Random

from fextask.children.consent import record_consent
from fextask.children.details import add_child
from fextask.play.records import Scope, Settings
from fextask.play.simulated import tap
from fextask.sessions.booking import book, book_resume
from fextask.sessions.conducting import conduct
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.played.selection import Selection
from fextask.tasks.games import parse_protocol
from fextask.tasks.witch.data.queries import witch_frame
from fextask.tasks.witch.play.simulated.plain import PROCESSES, WitchChild, WitchTraits
from fextask.tasks.witch.play.simulated.varied import VariedChild, VariedTraits

ALL_DICE = {"purple": "rolled", "green": "rolled", "blue": "rolled", "orange": "rolled"}
BOTH = {"figures": ["witch", "fex"], "dice": ALL_DICE}


def protocol(*blocks, **settings):
    """A protocol with no teaching, unless a block asks for it."""
    return parse_protocol(
        {"name": "test", "greet": False, "defaults": {"teach": "none"}, "block": list(blocks)} | settings, "test"
    )


def child(logit=-50.0, seed=0, seat=None, **traits):
    """A simulated child who by default never slips."""
    return WitchChild(WitchTraits(dict.fromkeys(PROCESSES, logit), **traits), Random(seed), seat)


def enrolled(db, *details):
    """A registered child with every consent."""
    registered = add_child(db, *details)
    record_consent(db, registered, list(Scope), [], date.today(), "1")
    return registered


class Scripted:
    """A player who does as `script[(scene name, nth time)]` says, and otherwise as `fallback` would."""

    def __init__(self, script=None, fallback=None):
        self.script = script or {}
        self.fallback = fallback or child()
        self.seen = []

    def __call__(self, scene):
        self.seen.append(scene)
        usual = self.fallback(scene)
        act = self.script.get((scene.name, len(self.scenes(scene.name))), self.script.get(scene.name, usual))
        return act(scene) if callable(act) else act

    def scenes(self, name):
        return [scene for scene in self.seen if scene.name == name]

    @property
    def lines(self):
        return [scene.line for scene in self.seen if scene.line]


def picking(*favourites, script=None, fallback=None):
    """A player who picks the first of these that is on offer, or else the first card."""

    def pick(scene):
        names = [target.name for target in scene.targets]
        return [tap(scene, next((name for name in ("go", *favourites) if name in names), names[0]), 1500)]

    return Scripted(dict.fromkeys(("pick_companion", "pick_activity", "pick_thing"), pick) | (script or {}), fallback)


def play(db, plan, player=None, who=None, seed=1, settings=None, resume=False, stage=None, **rig):
    """Run a session and return its ending and its UUID."""
    who = who or [None] * plan.players
    booking = book_resume(db, plan.name, who) if resume else book(db, plan, who, settings or Settings(), seed)
    return conduct(db, booking, (stage or VirtualStage(player or child(), **rig)).open), booking.session.uuid


def trials(db, session, *columns):
    """The session's trials as tuples, or as single values for one column."""
    frame = witch_frame(db, Selection(sessions=[session]), columns).astype(object)
    rows = list(frame.where(frame.notna(), None).itertuples(index=False, name=None))
    return [row[0] for row in rows] if len(columns) == 1 else rows


def varied_child(seed=0, drifting=-50.0, logits=None, **planted):
    """A varied simulated child who by default learns every rule at once, and never slips or drifts off."""
    traits = VariedTraits(dict.fromkeys(PROCESSES, -50.0) | (logits or {}), drifting=drifting, **planted)
    return VariedChild(traits, Random(seed))
