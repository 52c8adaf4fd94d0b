"""From what the adult asked for to a session that is ready to run."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime

from fextask.children.details import find_child
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Accommodations, Settings
from fextask.sessions.booking import Booking, Players, book, book_resume
from fextask.store.database import Database
from fextask.store.people.enrolments import study_names
from fextask.store.played.chronology import clock_warning
from fextask.studies.placing import place_by_visit, settings_for
from fextask.studies.plan.stored import study_by_uuid


@dataclass(frozen=True)
class SessionRequest:
    protocol: AnyProtocol | None  # None stands for a whole visit, which `visiting.sessions_of` spells out
    who: Sequence[str | None]  # typed IDs, and None for each guest
    settings: Settings
    # The children's saved settings stand, apart from those that are named here, such as "language" or "confirm".
    overrides: Collection[str] = ()
    seed: int | None = None
    resume: bool = False
    visit: str | None = None
    study: str | None = None


def book_request(db: Database, request: SessionRequest) -> tuple[Booking, list[str]]:
    """Returns the booking, and what the adult should be told before it begins."""
    players = [None if code is None else find_child(db, code) for code in request.who]
    place = None
    if request.visit and players[0]:
        place = place_by_visit(db, players[0], request.visit, request.study, date.today())
    protocol = request.protocol
    assert protocol is not None

    remarks = []
    if doubt := clock_warning(db, datetime.now().astimezone()):
        remarks.append(doubt)
    if request.resume:
        booking = book_resume(db, protocol.name, players, place, request.settings.operator)
        if booking.protocol not in protocol.as_given() or request.seed not in (None, booking.session.seed):
            remarks.append("This session carries on with the protocol and the seed that it began with.")
        remarks += _amended_since(db, booking)
    else:
        settings = request.settings
        if saved := _saved_settings(db, players):
            settings = _overridden(_for_one_screen(list(saved.values())), settings, request.overrides)
            who = " and ".join(f'"{code}"' for code in saved)
            remarks.append(
                f"Using the language, input and accommodations saved for {who}, apart from any that you gave."
            )
        booking = book(db, protocol, players, settings, request.seed, place=place)
        if booking.form:
            remarks.append(f'The form is "{booking.form.form.name}", {booking.form.reason}.')
    return booking, [*remarks, *_places_in_studies(db, booking)]


def _saved_settings(db: Database, players: Players) -> dict[str, Settings]:
    """By ID, for those children who have any."""
    saved = {}
    for child in players:
        if child and (settings := settings_for(db, child)):
            saved[child.code] = settings
    return saved


def _for_one_screen(saved: Sequence[Settings]) -> Settings:
    """Players share the first one's language and input. They get every accommodation that any of them has."""
    aids = [asdict(each.accommodations) for each in saved]
    most = {name: max(each[name] for each in aids) for name in aids[0]}
    return replace(saved[0], accommodations=Accommodations(**most))


def _overridden(saved: Settings, given: Settings, overrides: Collection[str]) -> Settings:
    aids = {name: value for name, value in asdict(given.accommodations).items() if name in overrides}
    return replace(
        given,
        language=given.language if "language" in overrides else saved.language,
        input=given.input if "input" in overrides else saved.input,
        accommodations=replace(saved.accommodations, **aids),
    )


def _amended_since(db: Database, booking: Booking) -> Iterator[str]:
    for seat in booking.session.seats:
        if seat.study and seat.visit:
            study = study_by_uuid(db, seat.study)
            name = booking.protocol.name
            if booking.session.protocol_hash not in study.hashes.get(name, ()):
                yield (
                    f"The study's plan no longer has {name} as this session began it, so finishing it is a deviation. "
                    "To follow the plan, stop it and start the visit afresh."
                )


def _places_in_studies(db: Database, booking: Booking) -> Iterator[str]:
    for seat in booking.session.seats:
        if seat.study:
            what = f'the visit "{seat.visit}" of' if seat.visit else "a deviation, as no visit is due for it, in"
            yield f'This session counts as {what} the study "{study_names(db)[seat.study]}".'
