"""Send simulated children through the real runner and into the store."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import count
from random import Random

from fextask.children.details import add_child
from fextask.files.languages import load_language
from fextask.play.language import Language
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.chance import stream
from fextask.play.records import Settings
from fextask.play.simulated import Player
from fextask.sessions.booking import MAX_SEED, book
from fextask.sessions.conducting import conduct
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.database import Database
from fextask.store.people.children import Child, select_children
from fextask.store.people.months import born_about, completed_months
from fextask.store.played.sessions import require_no_session
from fextask.studies.placing import StudyPlace

DAYS_APART = 7
DAY_SD = 0.3  # of a good or a bad day, in logits
PRACTICE_LOGITS = 0.6  # the most that practice gives
PRACTICE_SESSIONS = 4  # after this many, a child has 63% of that
DAYS_IN_YEAR = 365.25


@dataclass(frozen=True)
class Drift:
    """Children are stable unless this says otherwise."""

    day_to_day: bool = False
    learning: float = 0.0  # how far each slip's logit falls with every session
    practice: bool = False  # a further fall, which levels off

    def logit(self, earlier_sessions: int, rng: Random) -> float:
        day = rng.gauss(0, DAY_SD)  # always drawn, so that the rest of the session's draws are the same either way
        practised = PRACTICE_LOGITS * (1 - math.exp(-earlier_sessions / PRACTICE_SESSIONS)) if self.practice else 0
        return (day if self.day_to_day else 0) - self.learning * earlier_sessions - practised


STABLE = Drift()


def person(seed: int, number: int, population: Population = Population.PLAIN) -> Person:
    """The true traits of a cohort's child, counting from 0."""
    rng = stream(seed, "child", number)
    return Person.varied(rng) if population is Population.VARIED else Person.draw(rng)


def groups_needed(protocol: AnyProtocol, children: int) -> int:
    """Children who play together come in whole groups."""
    return math.ceil(children / protocol.players)


def simulate(
    db: Database,
    protocol: AnyProtocol,
    children: int,
    sessions: int,
    seed: int,
    drift: Drift = STABLE,
    population: Population = Population.PLAIN,
) -> Iterator[str]:
    """New children, with a session each week up to today. Yields each session's UUID once it is stored."""
    require_no_session(db.path, "simulate")
    language = load_language("en")
    if population is Population.VARIED:
        drift = replace(drift, day_to_day=True, practice=True)
    first = datetime.now().astimezone() - timedelta(days=DAYS_APART * (sessions - 1))
    newcomers = new_children(db, seed, first.date(), population)
    for group in range(groups_needed(protocol, children)):
        people = [person(seed, group * protocol.players + n, population) for n in range(protocol.players)]
        registered = [next(newcomers) for _ in people]
        for week in range(sessions):
            rng = stream(seed, "visit", group, week)  # the label is part of the seed, so it cannot be reworded
            plan_seed = rng.randrange(MAX_SEED)
            today = [each.shifted(drift.logit(week, rng)) for each in people]
            started = first + timedelta(days=DAYS_APART * week, microseconds=group)
            yield run_simulated(db, protocol, registered, seated(protocol, today, rng), plan_seed, language, started)


def new_children(db: Database, seed: int, on: date, population: Population = Population.PLAIN) -> Iterator[Child]:
    """Plain children are five to eight, and their age has no bearing on how they play."""
    taken = {child.shared_code or child.code for child in select_children(db)}
    codes = (code for n in count(1) if (code := f"sim-{n:03}") not in taken)
    for number, code in enumerate(codes):
        if background := person(seed, number, population).background:
            days = math.ceil(background.age * DAYS_IN_YEAR) + 1  # so that a child of five has had the birthday
        else:
            days = stream(seed, "age", number).randrange(5 * 366, 9 * 365)
        months = completed_months(on - timedelta(days=days), on)
        yield add_child(db, code, born=born_about(months, on), simulated=True)


def run_simulated(
    db: Database,
    protocol: AnyProtocol,
    children: Sequence[Child | None],
    player: Player,
    seed: int,
    language: Language,
    started: datetime | None = None,
    place: StudyPlace | None = None,
) -> str:
    require_no_session(db.path, "simulate")
    with db.writing():  # one commit for the session: a simulated trial is not worth a wait for the disk
        booking = book(db, protocol, children, Settings(), seed, simulated=True, started=started, place=place)
        conduct(db, booking, VirtualStage(player).open, language)
    return booking.session.uuid
