"""Play a booked session on a Stage, and write it to the store as it goes."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from fextask.children.consent import missing_scopes, require_consent
from fextask.errors import StoreError
from fextask.files.languages import load_language
from fextask.play.language import Language
from fextask.play.ports import Stage
from fextask.play.records import Ending
from fextask.play.runner import Permission
from fextask.play.session import Session, SoFar
from fextask.sessions.booking import Booking
from fextask.store.database import Database
from fextask.store.place import folder_check
from fextask.store.played.recorder import SessionRecorder, stored_rows
from fextask.store.played.sessions import insert_session, session_lock
from fextask.studies.plan.stored import study_by_uuid
from fextask.tasks.games import GAMES
from fextask.tasks.lines import lines_of

OpenStage = Callable[[Language], AbstractContextManager[Stage]]


def conduct(db: Database, booking: Booking, open_stage: OpenStage, language: Language | None = None) -> Ending:
    session, protocol = booking.session, booking.protocol
    language = language or load_language(session.settings.language)
    permission = _permission(db, booking)
    children = {child.uuid: child.code for child in booking.players if child}
    # A simulated session takes no lock: like an import or a merge, it gives way to a real session.
    with nullcontext() if session.simulated else session_lock(db, session.uuid, children):
        so_far = SoFar() if booking.started else SoFar(stored_rows(db, session.uuid), session.active_ms)
        ready = Session(GAMES[protocol.game], protocol, session.seed, session.start_state, session.settings, so_far)
        with open_stage(language) as stage:
            with db.writing():
                if booking.started:
                    insert_session(db, session, booking.started)
                checks = (*stage.rig.checks, folder_check(db.path))
                voiced = language.voices(lines_of(protocol, language.speech))
                rig = replace(stage.rig, sound=stage.rig.sound and voiced, checks=checks)
                recorder = SessionRecorder(db, session.uuid, rig, _resumed_with(db, booking))
            try:
                return ready.play(stage, language, recorder, permission)
            except StoreError as error:
                saved = f"{error.problem} The trials before this one are saved."
                raise StoreError(saved, command="Carry on with --resume.") from error


def _resumed_with(db: Database, booking: Booking) -> dict[str, str]:
    if booking.started:
        return {}
    study = next((seat.study for seat in booking.session.seats if seat.visit), None)
    facts = {"operator": booking.operator, "plan": study_by_uuid(db, study).stored.uuid if study else ""}
    return {name: value for name, value in facts.items() if value}


def _permission(db: Database, booking: Booking) -> Permission:
    """Refuses a child without consent now, and has the runner look again before every step."""
    scopes = GAMES[booking.protocol.game].scopes
    real = {child.uuid: child for child in booking.players if child and not child.simulated}
    for child in real.values():
        require_consent(db, child, scopes)
    return Permission(
        seats=tuple(number for number, seat in enumerate(booking.session.seats, 1) if seat.child in real),
        several_players=booking.protocol.players > 1,
        consent_stands=lambda: not any(missing_scopes(db, child, scopes) for child in real.values()),
    )
