"""What one launch of the console holds in memory, and what each request works with."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from flask import Response, abort, current_app, g, request, session

from fextask.console.jobs import Job
from fextask.console.web.unsaved import Unsaved
from fextask.errors import FextaskError, StoreError
from fextask.store.database import Database
from fextask.store.laptop import SCREEN, in_assessor_mode, laptop_value
from fextask.store.people.children import Child, child_by_uuid
from fextask.store.played.sessions import count_runs
from fextask.store.running import running_sessions


@dataclass(frozen=True)
class Launch:
    """A game that the console started, and has not yet reported on."""

    job: Job
    page: str  # the path of the page that started it
    child: str | None  # whose results to show afterwards
    earlier_runs: int | None  # how many were stored before it; None if it stores none


@dataclass(frozen=True)
class Answered:
    """The last form that was sent, and what came of it."""

    fingerprint: str
    response: Response
    messages: list[tuple[str, str]]


@dataclass
class Console:
    database: Path
    example: Path
    idle_s: float
    port: int = 0
    clock: Callable[[], float] = time.time  # the wall clock, which goes on while a laptop sleeps
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    pin: str | None = None
    unlocked_until: float = 0.0
    wrong_pins: int = 0
    no_pins_until: float = 0.0
    launch: Launch | None = None
    unsaved: Unsaved = field(default_factory=Unsaved)
    answered: Answered | None = None

    @property
    def playing(self) -> bool:
        """Whether a session is running on this database, from here or from a terminal."""
        return (self.launch is not None and self.launch.job.running) or bool(running_sessions(self.database))

    @property
    def locked(self) -> bool:
        if self.playing:
            self.unlocked_until = 0.0  # and it stays locked afterwards, while the child is still at the screen
        return self.clock() >= self.unlocked_until

    @property
    def screen(self) -> int:
        """The chosen screen, or 0 if the database cannot be opened, since the rig check must still run to say why."""
        with suppress(StoreError), Database(self.database, write=False) as own:
            return int(laptop_value(own, SCREEN) or 0)
        return 0

    def keep_awake(self) -> None:
        self.unlocked_until = self.clock() + self.idle_s

    def start(self, arguments: Sequence[str], child: Child | None = None, keep: bool = True) -> None:
        """`arguments` begin with the command's words. Unless `keep`, it plays on a database that is thrown away."""
        command_length = 2 if arguments[0] == "play" else 1  # `play` is followed by the game's name
        words, options = arguments[:command_length], arguments[command_length:]
        earlier_runs = count_runs(database()) if keep else None
        place = self.database if keep else self.example.with_name("tried.db")
        job = Job(place, [*words, f"--screen={self.screen}", *options])
        self.launch = Launch(job, request.path, child.uuid if child else None, earlier_runs)
        self.unlocked_until = 0.0


def console() -> Console:
    found: Console = current_app.extensions["fextask"]
    return found


def in_example() -> bool:
    return bool(session.get("example"))


def require_own_database() -> None:
    if in_example():
        raise FextaskError("Leave the simulated example first.")


def database() -> Database:
    """Open for this request only, so that the console never blocks an erasure or a session."""
    if "database" not in g:
        g.database = Database(console().example if in_example() else console().database, write=False)
    opened: Database = g.database
    return opened


def blind() -> bool:
    """Whether the laptop is in assessor's mode. With a damaged database it is not, so that a backup can be restored."""
    if "blind" not in g:
        g.blind = False
        with suppress(StoreError):
            if in_example():
                with Database(console().database, write=False) as own:
                    session["example"] = not in_assessor_mode(own)
            g.blind = in_assessor_mode(database())
    return bool(g.blind)


def child_or_404(uuid: str) -> Child:
    return child_by_uuid(database(), uuid) or abort(404)


def players_options(children: Sequence[Child], players: int) -> list[str]:
    """For `fextask run`. Guests take the seats that are left."""
    options = [f"--child={child.code}" for child in children]
    return options if len(children) == players else [*options, "--guest"]
