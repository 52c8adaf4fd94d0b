"""Install fextask into a virtual environment with uv. The scripts and the launchers both set up through this.

It runs before anything is installed, on whichever Python 3 is there, so it uses the standard library alone.
All that it says goes to stderr: stdout belongs to the command that runs afterwards.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = sys.platform == "win32"
REQUIREMENT_FILES = [ROOT / "pyproject.toml", ROOT / "constraints.txt", ROOT / "excludes.txt"]

# Debian and Ubuntu packages. pyglet loads OpenGL, fontconfig and the X11 extensions by name when a window opens.
RUN_PACKAGES = [
    "fontconfig",
    "libgl1",
    "libgl1-mesa-dri",
    "libglu1-mesa",
    "libportaudio2",
    "libxinerama1",
    "libxxf86vm1",
]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_step(*command: str | Path) -> None:
    """Run one step of the set-up, away from the user's stdin and stdout."""
    env = {"UV_SYSTEM_CERTS": "1", "PIP_ROOT_USER_ACTION": "ignore", **os.environ}
    subprocess.run(command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)


def fingerprint(files: Sequence[Path]) -> str:
    """Changes with the files' names and contents, but not with where the project lies."""
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(os.fsencode(path.relative_to(ROOT)) + path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class Environment:
    """A virtual environment, with a stamp that says what was installed into it."""

    folder: Path
    base_python: str  # a path or a range of versions, for uv
    get_uv: Callable[[], str | Path]

    @property
    def python(self) -> Path:
        return self.folder / ("Scripts/python.exe" if WINDOWS else "bin/python")

    @property
    def stamp_file(self) -> Path:
        return self.folder / "fextask-installed.txt"

    def stamp(self) -> str:
        """Empty unless the last install ran to its end."""
        return self.stamp_file.read_text() if self.stamp_file.exists() and self.python.exists() else ""

    def update(self, stamp: str, *requirements: str) -> bool:
        """Install the requirements unless the environment has this stamp already, and say whether it had not."""
        if self.stamp() == stamp:
            return False
        say(f"Setting up {self.folder}. The first time, this takes a few minutes and 2 GB of disk.")
        self.folder.mkdir(parents=True, exist_ok=True)
        # A second double-click waits here. SQLite's lock works on every system, and dies with its process.
        with closing(sqlite3.connect(self.folder / "fextask-setup.lock", timeout=3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            if self.stamp() != stamp:
                self._install(requirements)
                self.stamp_file.write_text(stamp)
        return True

    def _install(self, requirements: Sequence[str]) -> None:
        uv = self.get_uv()
        # Relative names, as uv splits the path of a constraints file at spaces.
        options = ["--constraints=constraints.txt", "--build-constraints=constraints.txt", "--excludes=excludes.txt"]
        previous = self.stamp()
        self.stamp_file.unlink(missing_ok=True)
        if not previous:
            run_step(
                uv, "venv", "--quiet", "--allow-existing", "--relocatable", "--python", self.base_python, self.folder
            )
            options.append("--reinstall")  # uv takes a package that was cut off halfway for a whole one
        try:
            run_step(uv, "pip", "install", "--python", self.python, "--compile-bytecode", *options, *requirements)
        except subprocess.CalledProcessError as error:
            killed = error.returncode < 0
            if not killed:  # uv downloads everything before it changes anything, so what worked still does
                self.stamp_file.write_text(previous)
            raise
        # An editable install names the checkout in UTF-8, but Python 3.11 reads that in the locale's encoding, which
        # breaks on an accent. A relative path has none, and survives a move.
        for link in self.folder.glob(f"{'Lib' if WINDOWS else 'lib/*'}/site-packages/*fextask.pth"):
            link.write_text(os.path.relpath(ROOT, link.parent) + "\n")


def missing_packages(packages: Sequence[str]) -> list[str]:
    """Those not installed; none on a system without apt, where packages have other names."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return []
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *packages]
    listing = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    return [package for package in packages if f"{package} installed" not in listing]


def report_missing_packages(packages: Sequence[str], needed_for: str) -> bool:
    """Print the command for those not installed, and say whether there are any."""
    missing = " ".join(missing_packages(packages))
    if missing:
        say(f"System packages for {needed_for} are missing. An administrator can install them with:")
        say(f"    sudo apt-get update && sudo apt-get install {missing}")
    return bool(missing)
