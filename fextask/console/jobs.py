"""Run a command of fextask's in a process of its own, and find out how it went."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from fextask.errors import RESULT_FILE_VARIABLE
from fextask.files.scratch import scratch_folder

CRASHED = "The game closed unexpectedly. What it printed is in fextask's text window, for whoever helps you."


def command(database: Path, arguments: Sequence[str]) -> list[str]:
    return [sys.executable, "-m", "fextask", f"--db={database}", *arguments]


def command_environment() -> dict[str, str]:
    """On Windows, Python would otherwise print to a pipe or a file in the local code page."""
    return os.environ | {"PYTHONIOENCODING": "utf-8"}


class Job:
    """A running game. A refusal may name a child, so its result file is in a private folder that goes with the job."""

    def __init__(self, database: Path, arguments: Sequence[str]) -> None:
        with ExitStack() as files:
            self._result_file = files.enter_context(scratch_folder()) / "result.json"
            self._printed = files.enter_context(tempfile.TemporaryFile())
            self.process = subprocess.Popen(
                command(database, arguments),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._printed,
                env=command_environment() | {RESULT_FILE_VARIABLE: str(self._result_file)},
            )
            self._delete_files = weakref.finalize(self, files.pop_all().close)

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def failure(self) -> str | None:
        """What to tell the adult, or None if all went well. Ask once, after it has ended: this deletes its files."""
        try:
            if self.process.returncode == 0:
                return None
            if refusal := self._refusal():
                return refusal.splitlines()[0]
            self._printed.seek(0)
            printed = self._printed.read().decode(errors="replace")
            logging.getLogger(__name__).error("A game ended with status %s:\n%s", self.process.returncode, printed)
            return CRASHED
        finally:
            self._delete_files()

    def _refusal(self) -> str | None:
        try:
            return str(json.loads(self._result_file.read_bytes())["refusal"]).strip()
        except (OSError, ValueError):  # it wrote none, or was killed while writing
            return None
