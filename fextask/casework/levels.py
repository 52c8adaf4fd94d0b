"""The level at which a child's next session of training starts."""

from fextask.casework.over_time import score_children
from fextask.casework.results import load_sessions
from fextask.casework.scoring import read_frames
from fextask.errors import EntryError
from fextask.protocol.base import AnyProtocol
from fextask.store.children import Child, edit_child, latest_edit
from fextask.store.database import Database
from fextask.store.selection import Selection
from fextask.store.sessions import carried_state
from fextask.tasks import TASKS
from fextask.tasks.task import State


def levels_in(protocol: AnyProtocol) -> list[str]:
    """Each in words, from level 1. There are none unless a therapist can set the level."""
    tailoring = TASKS[protocol.game].tailoring
    return tailoring.levels(protocol) if tailoring else []


def next_level(db: Database, child: Child, protocol: AnyProtocol) -> int:
    tailoring = TASKS[protocol.game].tailoring
    if not (tailoring and levels_in(protocol)):
        raise EntryError(f"{protocol.name} has no level to set.", command="Name one that has, such as witch-coach.")
    return tailoring.level_in(protocol, _with_set_level(db, child, protocol))


def set_level(db: Database, child: Child, protocol: AnyProtocol, level: int) -> None:
    """The next session starts there, and adapts as usual. A stopped one resumes as it was."""
    next_level(db, child, protocol)
    if not 1 <= level <= (top := len(levels_in(protocol))):
        raise EntryError(f"{protocol.name} has levels 1 to {top}, not {level}.", "level")
    edit_child(db, child.uuid, {_field(protocol): level})


def starting_state(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """For a protocol with levels: where the child left off or was put, and what their results call for."""
    tailoring, own = TASKS[protocol.game].tailoring, Selection([child.uuid])
    assert tailoring
    with db.reading():
        sessions = load_sessions(db, own)
        tables = score_children(sessions, read_frames(db, own, sessions))
    return tailoring.informed(_with_set_level(db, child, protocol), tables)


def _with_set_level(db: Database, child: Child, protocol: AnyProtocol) -> State:
    """The state names the last setting that it took up, so each is taken up once, whatever the clocks say."""
    tailoring, state = TASKS[protocol.game].tailoring, carried_state(db, protocol.name, [child.uuid])
    assert tailoring
    setting, level = latest_edit(db, child.uuid, _field(protocol)) or (None, "")
    if setting in (None, state.get("level_setting")):
        return state
    return {**tailoring.at_level(state, int(level)), "level_setting": setting}


def _field(protocol: AnyProtocol) -> str:
    return f"level:{protocol.name}"
