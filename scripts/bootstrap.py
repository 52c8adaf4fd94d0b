"""Set up the checkout's .venv if needed, then run fextask (`start`), its tests (`test`) or `build-player`."""

from __future__ import annotations

import importlib.util
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from environment import (
    REQUIREMENT_FILES,
    ROOT,
    RUN_PACKAGES,
    WINDOWS,
    Environment,
    fingerprint,
    missing_packages,
    report_missing_packages,
    run_step,
    say,
)

TEST_PACKAGES = [
    "chromium",
    "iproute2",
    "poppler-utils",
    "postgresql",
    "pspp",
    "r-base-core",
    "webkit2gtk-driver",
    "x11-xserver-utils",
    "xvfb",
]
BLOCKED = 'Smart App Control or a policy blocked a program. See "If Windows blocks fextask" in docs/guide/install.md.'


def install_packages(packages: Sequence[str]) -> None:
    """Install the missing Debian packages, if that needs no password. The caller reports what is still missing."""
    missing = missing_packages(packages)
    if not missing:
        return
    say(f"Installing system packages: {' '.join(missing)}")
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=60"]
    # One dead source fails the update, though the others may well have the packages.
    for step in (["update"], ["install", "--yes", "--no-install-recommends", *missing]):
        with suppress(OSError, subprocess.CalledProcessError):
            run_step(*apt, *step)


def get_uv() -> Path:
    """The launchers' version of uv, but through pip, which works where GitHub cannot be reached."""
    if not importlib.util.find_spec("pip"):
        install_packages(["python3-pip"])
        report_missing_packages(["python3-pip"], "the set-up")
    pins = (ROOT / "launchers/support/pins.txt").read_text().splitlines()
    version = next(line.split()[1] for line in pins if line.startswith("uv "))
    folder = VENV.folder / "uv"
    run_step(sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", folder, f"uv=={version}")
    return folder / "bin" / "uv"


VENV = Environment(ROOT / ".venv", base_python=">=3.11,<3.13", get_uv=get_uv)


def set_up(extra: str) -> bool:
    if VENV.stamp().endswith(" dev"):  # it includes the other extra, so `start` and `test` do not undo each other
        extra = "dev"
    return VENV.update(f"{fingerprint(REQUIREMENT_FILES)} {extra}", "pip", "--editable", f".[{extra}]")


def hand_over(*command: str | Path) -> int:
    """Become the command, so that signals reach it. Windows cannot, so there wait and leave Ctrl+C to it."""
    if not WINDOWS:
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def show_simulated_child() -> int:
    say("There is no display, so the demo cannot open its window. Run this on a desktop to play it.")
    with tempfile.TemporaryDirectory(prefix="fextask-") as folder:
        fextask = [str(VENV.python), "-m", "fextask", "--db", str(Path(folder, "simulated.db"))]
        simulate = ["simulate", "witch-switch", "--children", "1", "--sessions", "1", "--seed", "1"]
        if subprocess.call([*fextask, *simulate], stdout=sys.stderr) != 0:
            return 1
        print("Results of a SIMULATED child. Nobody played, and nothing is kept.\n", flush=True)
        return subprocess.call([*fextask, "analyze"])


def start(arguments: Sequence[str]) -> int:
    if set_up("postgres"):  # sudo and apt are asked once, not before every command
        install_packages(RUN_PACKAGES)
    report_missing_packages(RUN_PACKAGES, "the window and its sound")
    os.environ["PYTHONSAFEPATH"] = "1"  # or `-m` would prefer a folder named fextask in the working directory
    if not arguments and sys.platform == "linux" and not os.environ.get("DISPLAY"):
        return show_simulated_child()
    return hand_over(VENV.python, "-m", "fextask", *(arguments or ["demo"]))


def install_node() -> None:
    """The player is built with it. Node.js from elsewhere brings its own npm, which Debian's would clash with."""
    if not shutil.which("npm"):
        install_packages(["nodejs", "npm"])


def build_player(arguments: Sequence[str]) -> int:
    set_up("postgres")
    install_node()
    os.environ["PYTHONPATH"] = str(ROOT)
    os.environ["PYTHONSAFEPATH"] = "1"
    return hand_over(VENV.python, "-m", "player.building", *arguments)


def run_tests(arguments: Sequence[str]) -> int:
    set_up("dev")
    install_packages(RUN_PACKAGES + TEST_PACKAGES)
    install_node()
    if report_missing_packages(RUN_PACKAGES + TEST_PACKAGES, "the tests"):
        return 1
    os.chdir(ROOT)
    return hand_over(VENV.python, "-m", "pytest", "-n", "3", "--dist", "worksteal", *arguments)


if __name__ == "__main__":
    command = {"start": start, "test": run_tests, "build-player": build_player}[sys.argv[1]]
    try:
        sys.exit(command(sys.argv[2:]))
    except subprocess.CalledProcessError:
        sys.exit(
            "Set-up did not finish; the reason is above. Put it right and run this again.\n"
            "If a download failed, check the connection. docs/guide/install.md covers proxies and mirrors.\n"
            + (f"If it says error 4551: {BLOCKED}" if WINDOWS else "")
        )
    except (OSError, sqlite3.Error) as error:
        remedy = f"Check that the checkout is whole and writable, or delete {VENV.folder}."
        sys.exit(f"Set-up failed: {error}\n{BLOCKED if getattr(error, 'winerror', None) == 4551 else remedy}")
    except KeyboardInterrupt:
        say("Interrupted. Run this again, and any unfinished set-up will be redone.")
        sys.exit(130)
