"""The programs from npm that the build runs. player/package-lock.json pins them, and Pyodide with them."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
PLAYER = ROOT / "player"
MODULES = PLAYER / "node_modules"
CACHE = MODULES / ".cache"


def run(program: str, *arguments: str | Path) -> None:
    found = shutil.which(program)
    if found is None:
        sys.exit(f"{program} was not found. Install Node.js 18 or later, with npm, and run this again.")
    subprocess.run([found, *arguments], cwd=PLAYER, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)


def install_modules() -> None:
    stamp, wanted = MODULES / ".installed", hashlib.sha256((PLAYER / "package-lock.json").read_bytes()).hexdigest()
    (ROOT / "build").mkdir(exist_ok=True)
    with FileLock(ROOT / "build" / "npm.lock"):
        if not (stamp.exists() and stamp.read_text() == wanted):
            run("npm", "ci", "--loglevel=error")
            stamp.write_text(wanted)


if __name__ == "__main__":
    install_modules()
