"""What a child's results so far decide about their next session.

Importing this loads the whole analysis, which takes about as long as opening the window. So `levels` and
`probe_forms` import it only at the moment when they need a result.
"""

from dataclasses import dataclass, replace
from typing import Any

from fextask.play.log import State
from fextask.play.protocol.base import AnyProtocol, Form
from fextask.results.loading import load_results, load_sessions
from fextask.results.over_time import counting, score_children
from fextask.results.scoring import USUAL, read_frames
from fextask.stats.rows import in_time_order
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.tasks.catalogue import TASKS
from fextask.tasks.task import NextSession


@dataclass(frozen=True)
class Readiness:
    """Which forms of a protocol a child is ready for."""

    assessed: tuple[Form, str] | None  # the form that the latest assessment points to, and why
    too_soon: list[Form]  # these need something that the child is known not to have learned


def informed_state(db: Database, child: Child, protocol: AnyProtocol, state: State) -> State:
    """The state, with whatever the task adds from the child's results, such as a weakness to work on."""
    own = Selection([child.uuid])
    with db.reading():
        sessions = load_sessions(db, own)
        tables = score_children(sessions, read_frames(db, own, sessions))
    return _next_session(protocol).informed(state, tables)


def last_form(db: Database, child: Child, protocol: AnyProtocol) -> str | None:
    """The name of the form that was given last. A session that the child refused, or that is excluded, is ignored."""
    sessions = counting(load_sessions(db, Selection([child.uuid])))
    names = [form.name for form in protocol.forms]
    given = in_time_order(sessions[(sessions["protocol"] == protocol.name) & sessions["form"].isin(names)])
    return str(given["form"].iloc[-1]) if len(given) else None


def readiness(db: Database, child: Child, protocol: AnyProtocol) -> Readiness:
    next_session = _next_session(protocol)
    results = load_results(db, Selection([child.uuid]), replace(USUAL, errors=False))
    tables = score_children(results.sessions, results.frames)
    return Readiness(
        assessed=next_session.assessed_form(protocol, counting(results.sessions), results.scores),
        too_soon=[form for form in protocol.forms if next_session.too_soon(protocol.in_form(form.name), tables)],
    )


def _next_session(protocol: AnyProtocol) -> NextSession[Any]:
    next_session = TASKS[protocol.game].next_session
    assert next_session
    return next_session
