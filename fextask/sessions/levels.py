"""The level at which a child's next session of training starts."""

from typing import Any

from fextask.errors import EntryError
from fextask.play.game import Levels
from fextask.play.log import State
from fextask.play.protocol.base import AnyProtocol
from fextask.store.database import Database
from fextask.store.people.children import Child, edit_child, latest_edit
from fextask.store.played.sessions import carried_state, states_of
from fextask.tasks.games import GAMES

TRAINING = "witch-coach"  # the one whose level the console shows


def levels_in(protocol: AnyProtocol) -> list[str]:
    """Each in words, from level 1. There are none unless a therapist can set the level."""
    levels = GAMES[protocol.game].levels
    return levels.in_words(protocol) if levels else []


def _require_levels(protocol: AnyProtocol) -> Levels[Any]:
    levels = GAMES[protocol.game].levels
    if not (levels and levels.in_words(protocol)):
        raise EntryError(f"{protocol.name} has no level to set.", command="Name one that has, such as witch-coach.")
    return levels


def next_level(db: Database, child: Child, protocol: AnyProtocol) -> int:
    return _require_levels(protocol).current(protocol, _with_set_level(db, child, protocol))


def reached_level(db: Database, child: Child, protocol: AnyProtocol) -> int | None:
    """The next session's level, or None if the child has neither played it nor been given a level."""
    state = _with_set_level(db, child, protocol)
    return _require_levels(protocol).current(protocol, state) if state else None


def set_level(db: Database, child: Child, protocol: AnyProtocol, level: int) -> None:
    """The next session starts there, and adapts as usual. A stopped one resumes as it was."""
    _require_levels(protocol)
    top = len(levels_in(protocol))
    if not 1 <= level <= top:
        raise EntryError(f"{protocol.name} has levels 1 to {top}, not {level}.", "level")
    edit_child(db, child.uuid, {_field(protocol): level})


def starting_state(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """Where the child left off, with all that they have earned on any device."""
    state = _where_left_off(db, child, protocol)
    gather = GAMES[protocol.game].gather
    return gather(protocol, state, states_of(db, child.uuid)) if gather else state


def _where_left_off(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """In a protocol with levels, also where they were put and what their results call for."""
    if not levels_in(protocol):
        return carried_state(db, protocol.name, [child.uuid])

    from fextask.sessions.past_results import informed_state  # slow to load

    return informed_state(db, child, protocol, _with_set_level(db, child, protocol))


def _with_set_level(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """Where the child left off, moved to the level that a therapist has set since, if any.

    The state remembers which setting it last applied. So each setting is applied once, even if a clock was wrong.
    """
    levels = _require_levels(protocol)
    state = carried_state(db, protocol.name, [child.uuid])
    setting, level = latest_edit(db, child.uuid, _field(protocol)) or (None, "")
    if setting in (None, state.get("level_setting")):
        return state
    return {**levels.moved_to(state, int(level)), "level_setting": setting}


def _field(protocol: AnyProtocol) -> str:
    return f"level:{protocol.name}"
