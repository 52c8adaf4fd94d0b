"""The level at which a child's next session of training starts."""

from fextask.errors import EntryError
from fextask.play.log import State
from fextask.play.protocol.base import AnyProtocol
from fextask.results.loading import load_sessions
from fextask.results.over_time import score_children
from fextask.results.scoring import read_frames
from fextask.store.database import Database
from fextask.store.people.children import Child, edit_child, latest_edit
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import carried_state
from fextask.tasks.catalogue import TASKS
from fextask.tasks.games import GAMES


def levels_in(protocol: AnyProtocol) -> list[str]:
    """Each in words, from level 1. There are none unless a therapist can set the level."""
    levels = GAMES[protocol.game].levels
    return levels.in_words(protocol) if levels else []


def next_level(db: Database, child: Child, protocol: AnyProtocol) -> int:
    levels = GAMES[protocol.game].levels
    if not (levels and levels_in(protocol)):
        raise EntryError(f"{protocol.name} has no level to set.", command="Name one that has, such as witch-coach.")
    return levels.current(protocol, _with_set_level(db, child, protocol))


def set_level(db: Database, child: Child, protocol: AnyProtocol, level: int) -> None:
    """The next session starts there, and adapts as usual. A stopped one resumes as it was."""
    next_level(db, child, protocol)
    if not 1 <= level <= (top := len(levels_in(protocol))):
        raise EntryError(f"{protocol.name} has levels 1 to {top}, not {level}.", "level")
    edit_child(db, child.uuid, {_field(protocol): level})


def starting_state(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """For a protocol with levels: where the child left off or was put, and what their results call for."""
    next_session, own = TASKS[protocol.game].next_session, Selection([child.uuid])
    assert next_session
    with db.reading():
        sessions = load_sessions(db, own)
        tables = score_children(sessions, read_frames(db, own, sessions))
    return next_session.informed(_with_set_level(db, child, protocol), tables)


def _with_set_level(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """The state names the last setting that it took up, so each is taken up once, whatever the clocks say."""
    levels, state = GAMES[protocol.game].levels, carried_state(db, protocol.name, [child.uuid])
    assert levels
    setting, level = latest_edit(db, child.uuid, _field(protocol)) or (None, "")
    if setting in (None, state.get("level_setting")):
        return state
    return {**levels.moved_to(state, int(level)), "level_setting": setting}


def _field(protocol: AnyProtocol) -> str:
    return f"level:{protocol.name}"
