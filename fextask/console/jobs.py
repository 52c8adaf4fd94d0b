"""Run a command of fextask's in a process of its own, and find out how it went."""

import logging
import os
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

from fextask.errors import REFUSAL_MARK

CRASHED = "The game closed unexpectedly. What it printed is in fextask's text window, for whoever helps you."


def command(database: Path, arguments: Sequence[str]) -> list[str]:
    return [sys.executable, "-m", "fextask", f"--db={database}", *arguments]


def command_environment() -> dict[str, str]:
    """Windows would have it write to a pipe or a file in the local code page."""
    return os.environ | {"PYTHONIOENCODING": "utf-8", REFUSAL_MARK: "1"}


class Job:
    """A game. What it prints goes to a file with no name, which leaves nothing behind."""

    def __init__(self, database: Path, arguments: Sequence[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the job)
        weakref.finalize(self, self._errors.close)
        self.process = subprocess.Popen(
            command(database, arguments),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
            env=command_environment(),
        )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def failure(self) -> str | None:
        """Ask when it has ended."""
        self._errors.seek(0)
        printed = self._errors.read().decode(errors="replace")
        if self.process.returncode == 0:
            return None
        _, refused, refusal = printed.partition(REFUSAL_MARK)
        if refused:
            return refusal.strip().splitlines()[0]
        logging.getLogger(__name__).error("A game ended with status %s:\n%s", self.process.returncode, printed)
        return CRASHED
