"""What one launch of the console holds in memory, and what each request works with."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from flask import abort, current_app, g, session

from fextask.errors import FextaskError, StoreError
from fextask.store.children import Child, child_by_uuid
from fextask.store.database import Database
from fextask.store.laptop import SCREEN, in_assessor_mode, laptop_value
from fextask.store.running import running_sessions


def command(database: Path, arguments: Sequence[str]) -> list[str]:
    return [sys.executable, "-m", "fextask", f"--db={database}", *arguments]


def command_environment() -> dict[str, str]:
    """Windows would have it write to a pipe or a file in the local code page."""
    return os.environ | {"PYTHONIOENCODING": "utf-8"}


@dataclass
class Job:
    """A session in its own process. What it prints goes to a file with no name, which leaves nothing behind."""

    child: str
    protocol: str | None  # None for a study's visit
    process: "subprocess.Popen[bytes]"
    errors: IO[bytes]

    def failure(self) -> str | None:
        with self.errors:
            self.errors.seek(0)
            lines = self.errors.read().decode(errors="replace").strip().splitlines()
        if self.process.returncode == 0:
            return None
        return lines[-1] if lines else "The window closed unexpectedly."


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
    job: Job | None = None

    @property
    def playing(self) -> bool:
        """Whether a session is running on this database, from here or from a terminal."""
        return (self.job is not None and self.job.process.poll() is None) or bool(running_sessions(self.database))

    @property
    def locked(self) -> bool:
        if self.playing:
            self.unlocked_until = 0.0  # and it stays locked afterwards, while the child is still at the screen
        return self.clock() >= self.unlocked_until

    @property
    def screen(self) -> int:
        """A database that cannot be opened has no choice to give, and the rig check must still run to say why."""
        with suppress(StoreError), Database(self.database, write=False) as own:
            return int(laptop_value(own, SCREEN) or 0)
        return 0

    def keep_awake(self) -> None:
        self.unlocked_until = self.clock() + self.idle_s

    def start(self, child: Child, protocol: str | None, options: Sequence[str]) -> None:
        errors = tempfile.TemporaryFile()  # noqa: SIM115 (Job.failure closes it)
        arguments = ["run", f"--screen={self.screen}", *options]
        if protocol:
            arguments += ["--", protocol]
        process = subprocess.Popen(
            command(self.database, arguments),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=command_environment(),
        )
        self.job, self.unlocked_until = Job(child.uuid, protocol, process, errors), 0.0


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
    """Whether the laptop is in assessor's mode. A database that cannot be opened shows nothing, and can be restored."""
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
