"""What the page can ask of Python. Every call and every answer is JSON; player/src/python/calls.ts has their types."""

import gc
import json
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from fextask.play.language import Clip, Language
from fextask.play.log import Change, State
from fextask.play.records import Ending, Rig, Settings
from fextask.play.replay import PlannedDifferently
from fextask.play.runner import Permission
from fextask.play.session import Session, SoFar
from fextask.stages.browser.due import due
from fextask.stages.browser.journal import ENTRIES, Entry, JournalRecorder, Played, so_far
from fextask.stages.browser.stage import Ask, BrowserStage
from fextask.stages.browser.ticket import Ticket, TicketError, Words, tickets_in
from fextask.stages.browser.voice import VoiceError, voices_in
from fextask.tasks.games import GAMES, parse_protocol
from fextask.tasks.lines import lines_of

_ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)
_RIG = TypeAdapter(Rig)
# Consent cannot reach a tablet. Tickets expire instead, and the laptop leaves out what came after a withdrawal.
_ASKING_THE_CHILD = Permission(seats=(1,), several_players=False, consent_stands=lambda: True)
_AS_A_GUEST = replace(_ASKING_THE_CHILD, seats=())


def answer(call: str, ask_the_page: Callable[[str], str]) -> str:
    def ask(name: str, **arguments: Any) -> Any:
        return json.loads(ask_the_page(_ANYTHING.dump_json({"name": name, **arguments}).decode()))

    arguments = json.loads(call)
    calls: dict[str, Callable[..., Any]] = {
        "read_tickets": _read_tickets,
        "due": _due,
        "play": lambda **given: _play(ask, **given),
        "try_out": lambda **given: _try_out(ask, **given),
    }
    return _ANYTHING.dump_json(calls[arguments.pop("name")](**arguments)).decode()


def _read_tickets(text: str) -> dict[str, Any]:
    """And the voices that come with them, or alone. A refusal is the key of its words in player/words."""
    try:
        voices = voices_in(text)
        tickets = [] if voices and "#ticket=" not in text else tickets_in(text)
    except TicketError as error:
        return {"refused": f"ticket_{error.reason}"}
    except VoiceError as error:
        return {"refused": f"voice_{error.reason}"}
    return {"tickets": tickets, "voices": voices}


def _due(ticket: Any, played: list[Any], now: str) -> Any:
    sessions = [Played.model_validate(each) for each in played]
    return due(Ticket.model_validate(ticket), sessions, datetime.fromisoformat(now))


def _play(ask: Ask, ticket: Any, played: Any, entries: Any, language: Any, rig: Any, supervised: bool) -> str:
    """Returns the session's status, or "cannot_resume"."""
    held, standing = Ticket.model_validate(ticket), Played.model_validate(played)
    heading = standing.heading
    carried = held.carried(heading.protocol_hash)
    assert carried is not None
    protocol = carried.protocol()
    try:
        earlier = so_far(ENTRIES.validate_python(entries))
        session = Session(GAMES[protocol.game], protocol, heading.seed, heading.start, heading.settings, earlier)
    except PlannedDifferently:
        return "cannot_resume"

    def keep(entry: Entry, now_standing: Played) -> None:
        ask("keep", entry=entry, played=now_standing)

    spoken = _language(language, held.words)
    stage = BrowserStage(ask, _RIG.validate_python(rig))
    as_heard = replace(stage.rig, sound=stage.rig.sound and spoken.voices(lines_of(protocol, spoken.speech)))
    recorder = JournalRecorder(standing, as_heard, supervised, lambda: datetime.fromisoformat(ask("date")), keep)
    with _garbage_only_between_trials():
        return session.play(stage, spoken, recorder, replace(_ASKING_THE_CHILD, alone=not supervised)).status


def _try_out(ask: Ask, protocol: Any, language: Any, rig: Any, seed: int | None) -> str:
    parsed, spoken = parse_protocol(protocol, "the protocol"), _language(language, None)
    seed = secrets.randbelow(2**31 - 1) if seed is None else seed
    session = Session(GAMES[parsed.game], parsed, seed, {}, Settings(spoken.code), SoFar())
    stage = BrowserStage(ask, _RIG.validate_python(rig))
    with _garbage_only_between_trials():
        return session.play(stage, spoken, _KeepingNothing(), _AS_A_GUEST).status


def _language(shipped: dict[str, Any], own: Words | None) -> Language:
    """`shipped` is one of the files that the build writes to `languages/`, with the user's voice as `recorded`."""

    def clips(kind: str) -> dict[str, Clip]:
        return {name: Clip(Path(clip["path"]), clip["duration_ms"]) for name, clip in shipped[kind].items()}

    reworded = own.speech if own else {}
    kept = clips("clips") if own is None or own.corrections else {}
    return Language(
        code=shipped["code"],
        name=shipped["name"],
        machine_translated=shipped["machine_translated"],
        speech=shipped["speech"] | reworded,
        labels=shipped["labels"] | (own.labels if own else {}),
        untranslated=(),
        clips={line: clip for line, clip in kept.items() if line not in reworded} | clips("recorded"),
        sounds=clips("sounds"),
        font=None,
    )


@contextmanager
def _garbage_only_between_trials() -> Iterator[None]:
    """The Stage collects it in `prepare`, and then looks only among what this session has made."""
    gc.disable()
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.enable()
        gc.collect()


class _KeepingNothing:
    def write(self, *changes: Change, active_ms: float | None = None, state: State | None = None) -> None:
        """A try-out leaves no record."""

    def note(self, kind: str, trial: int) -> None:
        """A try-out leaves no record."""

    def finish(self, ending: Ending, active_ms: float) -> None:
        """A try-out leaves no record."""
