"""Start and resume sessions. All that can be refused is refused before a window opens."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import date, datetime

from fextask.assets.language import Language, load_language
from fextask.casework.consent import missing_scopes, require_consent
from fextask.casework.replay import replay_soup, replay_witch
from fextask.casework.study.placing import Placement, place_by_protocol
from fextask.errors import FextaskError, StoreError
from fextask.protocol.load import Protocol, parse_protocol
from fextask.protocol.soup.course import SoupCourse
from fextask.protocol.soup.model import SoupProtocol
from fextask.protocol.witch.course import Course
from fextask.records import Ending, Seat, SeatKind, Settings, age_months
from fextask.session import runner
from fextask.session.director import Director
from fextask.session.ports import Stage
from fextask.session.soup.presenter import SoupPresenter
from fextask.session.witch.presenter import WitchPresenter
from fextask.store.children import Child
from fextask.store.database import Database, new_uuid
from fextask.store.place import folder_check
from fextask.store.recorder import StoreRecorder
from fextask.store.sessions import StoredSession, carried_state, insert_session, latest_unfinished, session_lock

MAX_SEED = 2**31 - 1
Players = Sequence[Child | None]  # None is a guest
OpenStage = Callable[[Language], AbstractContextManager[Stage]]


@dataclass(frozen=True)
class Booking:
    """A session that is ready to run."""

    session: StoredSession
    protocol: Protocol
    started: datetime | None  # None when it is being resumed
    players: Players


def book(
    db: Database,
    protocol: Protocol,
    players: Players,
    settings: Settings,
    seed: int | None = None,
    simulated: bool = False,
    started: datetime | None = None,
    visit: Placement | None = None,
) -> Booking:
    """Without `visit`, a study's child is given the session as the visit that is due for it, if there is one."""
    started = started or datetime.now().astimezone()
    children = _uuids(players)
    if len(players) != protocol.players:
        raise FextaskError(f"{protocol.name} is for {protocol.players} player(s), and {len(players)} were named.")
    for child in players:
        if child and child.simulated != simulated:
            raise FextaskError(f'"{child.code}" is a simulated child. Register a real one with: fextask child add ID')
    seats = [_seat(db, child, protocol, started.date(), visit) if child else Seat(SeatKind.GUEST) for child in players]
    session = StoredSession(
        uuid=new_uuid(),
        protocol=protocol.resolved(),
        protocol_hash=protocol.digest(),
        seed=secrets.randbelow(MAX_SEED) if seed is None else seed,
        seats=seats + [Seat(SeatKind.COMPUTER)] * protocol.computers,
        settings=settings,
        start_state=carried_state(db, protocol.name, children) if children else {},
        simulated=simulated,
    )
    return Booking(session, protocol, started, players)


def _seat(db: Database, child: Child, protocol: Protocol, day: date, visit: Placement | None) -> Seat:
    seat = Seat(SeatKind.CHILD, child.uuid, age_months(child.born, day) if child.born else None)
    placement = visit or place_by_protocol(db, child, protocol.name, day)
    return placement.seated(seat) if placement else seat


def book_resume(db: Database, protocol_name: str, players: Players, visit: Placement | None = None) -> Booking:
    """The latest unfinished session, with the protocol as it was stored, whatever its file now says."""
    among = [each.session for each in visit.appointment.sessions] if visit and visit.appointment else None
    session = latest_unfinished(db, protocol_name, _uuids(players), among)
    if session is None:
        who = " and ".join(f'"{child.code}"' for child in players if child) or "a guest"
        raise FextaskError(
            f"There is no unfinished {protocol_name} session for {who} that was recorded here. "
            "Leave out --resume to start one."
        )
    if any(seat.kind is SeatKind.ERASED for seat in session.seats):
        raise FextaskError("A player of that session has been erased, so it cannot be resumed. Start a new one.")
    return Booking(session, parse_protocol(session.protocol, "the stored protocol"), None, players)


def _uuids(players: Players) -> list[str]:
    children = [child.uuid for child in players if child]
    if len(set(children)) < len(children):
        raise FextaskError("A child is named twice. Name each player once.")
    return children


def conduct(db: Database, booking: Booking, open_stage: OpenStage, language: Language | None = None) -> Ending:
    session = booking.session
    language = language or load_language(session.settings.language)
    game = booking.protocol.game
    real = {child.uuid: child for child in booking.players if child and not child.simulated}
    require_consent(db, real.values(), game)
    permission = runner.Permission(
        tuple(number for number, seat in enumerate(session.seats, 1) if seat.child in real),
        booking.protocol.players > 1,
        lambda: not any(missing_scopes(db, child, game) for child in real.values()),
    )
    with session_lock(db, session.uuid):
        course = _course(db, booking)
        with open_stage(language) as stage:
            with db.writing():
                if booking.started:
                    insert_session(db, session, booking.started)
                checks = (*stage.rig.checks, folder_check(db.path))
                rig = replace(stage.rig, sound=stage.rig.sound and language.voiced, checks=checks)
                recorder = StoreRecorder(db, session.uuid, rig)
            director = Director(stage, language, session.settings, booking.protocol.patch or session.settings.patch)
            stopwatch = runner.Stopwatch(director, session.active_ms)
            parts = (director, recorder, stopwatch)
            presenter = (
                SoupPresenter(course, *parts) if isinstance(course, SoupCourse) else WitchPresenter(course, *parts)
            )
            remind = presenter.trials_done > 0 and booking.protocol.greet
            try:
                return runner.run(presenter, director, recorder, stopwatch, permission, remind)
            except StoreError as error:
                raise StoreError(f"{error} The trials before this one are saved: carry on with --resume.") from error


def _course(db: Database, booking: Booking) -> Course | SoupCourse:
    session, protocol = booking.session, booking.protocol
    if isinstance(protocol, SoupProtocol):
        return replay_soup(db, session.uuid, SoupCourse(protocol, session.seed))
    return replay_witch(db, session.uuid, Course(protocol, session.seed, session.start_state))
