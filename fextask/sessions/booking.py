"""Book a session, new or resumed. All that can be refused is refused before a window opens."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from fextask.children.consent import require_consent
from fextask.errors import EntryError, FextaskError
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Seat, SeatKind, Settings
from fextask.sessions.levels import starting_state
from fextask.sessions.probe_forms import FormChoice, next_form
from fextask.store.database import Database, new_uuid
from fextask.store.people.children import Child
from fextask.store.people.months import age_months
from fextask.store.played.sessions import StoredSession, carried_state, latest_unfinished
from fextask.studies.placing import StudyPlace, place_by_protocol
from fextask.tasks.games import GAMES, parse_protocol
from fextask.wording import counted

MAX_SEED = 2**31 - 1
Players = Sequence[Child | None]  # None is a guest


@dataclass(frozen=True)
class Booking:
    """A session that is ready to run."""

    session: StoredSession
    protocol: AnyProtocol
    started: datetime | None  # None when it is being resumed
    players: Players
    form: FormChoice | None = None
    operator: str = ""  # who resumes it


def book(
    db: Database,
    protocol: AnyProtocol,
    players: Players,
    settings: Settings,
    seed: int | None = None,
    simulated: bool = False,
    started: datetime | None = None,
    place: StudyPlace | None = None,
) -> Booking:
    """Without `place`, a study's child is given the session as the visit that is due for it, if there is one."""
    started = started or datetime.now().astimezone()
    children = _uuids(players)
    if len(players) != protocol.players:
        named = counted(len(players), "was", "were")
        raise FextaskError(f"{protocol.name} is for {counted(protocol.players, 'player')}, and {named} named.")
    for child in players:
        if child and simulated and not child.simulated:
            raise FextaskError(f'"{child.code}" is a real child, and cannot be given a simulated session.')
        if child and not simulated:
            _require_real(child)
    seats = [_seat(db, child, protocol, started.date(), place) if child else Seat(SeatKind.GUEST) for child in players]
    alone = players[0] if len(players) == 1 else None
    choice = next_form(db, alone, protocol, started.date()) if protocol.forms else None
    if choice:
        protocol = protocol.in_form(choice.form.name)
    if alone:
        state = starting_state(db, alone, protocol)
    else:
        state = carried_state(db, protocol.name, children) if children else {}
    session = StoredSession(
        uuid=new_uuid(),
        protocol=protocol.resolved(),
        protocol_hash=protocol.digest(),
        seed=secrets.randbelow(MAX_SEED) if seed is None else seed,
        seats=seats + [Seat(SeatKind.COMPUTER)] * protocol.computers,
        settings=settings,
        start_state=state,
        simulated=simulated,
    )
    return Booking(session, protocol, started, players, choice)


def _seat(db: Database, child: Child, protocol: AnyProtocol, day: date, place: StudyPlace | None) -> Seat:
    seat = Seat(SeatKind.CHILD, child.uuid, age_months(child.born, day) if child.born else None)
    place = place or place_by_protocol(db, child, protocol.name, day)
    return place.seated(seat) if place else seat


def book_resume(
    db: Database, protocol_name: str, players: Players, place: StudyPlace | None = None, operator: str = ""
) -> Booking:
    """The latest unfinished session, with the protocol as it was stored, whatever its file now says."""
    among = [each.session for each in place.appointment.sessions] if place and place.appointment else None
    session = latest_unfinished(db, protocol_name, _uuids(players), among)
    if session is None:
        who = " and ".join(f'"{child.code}"' for child in players if child) or "a guest"
        raise FextaskError(
            f"There is no unfinished {protocol_name} session for {who} that was recorded here.",
            command="Leave out --resume to start one.",
        )
    if any(seat.kind is SeatKind.ERASED for seat in session.seats):
        raise FextaskError("A player of that session has been erased, so it cannot be resumed. Start a new one.")
    return Booking(session, parse_protocol(session.protocol, "the stored protocol"), None, players, operator=operator)


def _uuids(players: Players) -> list[str]:
    children = [child.uuid for child in players if child]
    if len(set(children)) < len(children):
        raise FextaskError("A child is named twice. Name each player once.")
    return children


def require_may_play(db: Database, child: Child, game: str) -> None:
    """The checks on a child that `book` and `conduct` make, for a caller who must know before it starts a process."""
    _require_real(child)
    require_consent(db, child, GAMES[game].scopes)


def _require_real(child: Child) -> None:
    if child.simulated:
        raise EntryError(
            f'"{child.code}" is a simulated child, and only a real one can be given a session.',
            command="Register one with: fextask child add ID",
        )
