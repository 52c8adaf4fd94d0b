"""Make the checkout's environment if needed, then run fextask (`start`) or its tests (`test`).

This runs before anything is installed, so it uses the standard library alone. It must also load on Python 3.7, to
tell the user that their Python is too old. All that it says goes to stderr: stdout belongs to the command it runs.
"""

from __future__ import annotations

import ast
import contextlib
import hashlib
import importlib.util
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import Enum, auto
from pathlib import Path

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
TEST_PACKAGES = [
    "chromium",
    "iproute2",
    "poppler-utils",
    "postgresql",
    "pspp",
    "r-base-core",
    "xvfb",
]

UV = "uv==0.13.15"
ROOT = Path(__file__).resolve().parent.parent
WINDOWS = sys.platform == "win32"

NO_DISPLAY_STATUS = 3
DISPLAY_CHECK = f"""
from fextask.display.availability import require_display
try:
    require_display()
except Exception:
    raise SystemExit({NO_DISPLAY_STATUS})
"""


class SetupError(Exception):
    """Set-up cannot go on. The message gives the cause and the remedy."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_step(command: Sequence[str | Path], *, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> bool:
    """Run one step of the set-up, away from the user's stdin and stdout, and say whether it worked."""
    status = subprocess.call(command, cwd=cwd, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL, stdout=2)
    if status < 0:  # Killed, perhaps halfway through a file: that is an interruption, not a refusal.
        raise KeyboardInterrupt
    return status == 0


def output_of(command: Sequence[str | Path]) -> str:
    """What a query prints, or nothing if it cannot be run."""
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
    except OSError:
        return ""


# Python itself


def supported_pythons() -> list[str]:
    # PsychoPy stops at 3.12, and on Windows it needs pywinhook, which has no wheel for 3.12.
    return ["3.11"] if WINDOWS else ["3.11", "3.12"]


def python_version() -> str:
    return f"{sys.version_info[0]}.{sys.version_info[1]}"


def require_supported_python() -> None:
    if python_version() not in supported_pythons():
        raise SetupError(
            f"fextask needs Python {' or '.join(supported_pythons())}, but {sys.executable} is {python_version()}.\n"
            "Install Python 3.11 beside it (from python.org, your package manager or pyenv), check that "
            f"`{'py -3.11' if WINDOWS else 'python3.11'}` starts it, and run this again."
        )


def require_venv_module() -> None:
    """Debian ships the part of `venv` that installs pip as a package of its own."""
    if importlib.util.find_spec("ensurepip"):
        return
    package = f"python{python_version()}-venv"
    if not apt_install([package]):
        raise SetupError(
            f"{sys.executable} cannot make an environment, because its ensurepip module is missing.\n"
            f"On Debian or Ubuntu, install it and run this again:\n    {apt_command([package])}"
        )


# System packages


def missing_packages(packages: Sequence[str]) -> list[str]:
    """Those not installed; none on a system without apt, where packages have other names."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return []
    listing = output_of(["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *packages])
    return [package for package in packages if f"{package} installed" not in listing.splitlines()]


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def apt_command(packages: Sequence[str]) -> str:
    sudo = "" if is_root() else "sudo "
    return f"{sudo}apt-get update && {sudo}apt-get install {' '.join(packages)}"


def apt_install(packages: Sequence[str]) -> bool:
    """Install them if that needs no password, and say whether it worked."""
    if not shutil.which("apt-get"):
        return False
    if is_root():
        sudo = []
    elif output_of(["sudo", "-n", "id", "-u"]).strip() == "0":
        sudo = ["sudo", "-n"]
    else:
        return False
    say(f"Installing system packages: {' '.join(packages)}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=60"]
    run_step([*apt, "update"])  # One dead source fails this, though the others may well have the packages.
    return run_step([*apt, "install", "--yes", "--no-install-recommends", *packages])


# The environment


@dataclass(frozen=True)
class Stamp:
    """What an environment was made from."""

    checkout: str
    digest: str
    dev: bool
    finished: bool = True


class Action(Enum):
    NOTHING = auto()
    UPDATE = auto()
    REBUILD = auto()


def choose_action(found: Stamp | None, wanted: Stamp) -> Action:
    if found is None:  # Made by hand, so keep whatever else its owner put there.
        return Action.UPDATE
    if not found.finished or found.checkout != wanted.checkout:  # An environment holds absolute paths.
        return Action.REBUILD
    if found.digest != wanted.digest or (wanted.dev and not found.dev):
        return Action.UPDATE
    return Action.NOTHING


def uv_settings(pip_config: str) -> dict[str, str] | None:
    """Turn `pip config list` into variables for uv, which reads none of it. None if only pip should install."""
    listed = dict(line.split("=", 1) for line in pip_config.splitlines() if "=" in line)
    options = {
        key.partition(".")[2]: str(ast.literal_eval(value))
        for section in ("global.", "install.", ":env:.")  # pip's order of precedence, lowest first
        for key, value in listed.items()
        if key.startswith(section)
    }
    if options.keys() & {"no-index", "proxy", "client-cert", "trusted-host"}:
        return None
    names = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}
    return {variable: options[option] for option, variable in names.items() if option in options}


class Environment:
    """The .venv of a checkout."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / ".venv"
        self.bin = self.path / ("Scripts" if WINDOWS else "bin")
        self.python = self.program("python")
        self.stamp_file = self.path / "fextask-stamp.json"
        self.lock_file = self.path / "fextask-setup.lock"
        self.tried_file = self.path / "fextask-packages-tried.txt"

    def program(self, name: str) -> Path:
        return self.bin / (f"{name}.exe" if WINDOWS else name)

    def wanted_stamp(self, *, dev: bool) -> Stamp:
        sources = [(self.root / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
        return Stamp(str(self.root), hashlib.sha256(b"\0".join(sources)).hexdigest(), dev)

    def read_stamp(self) -> Stamp | None:
        try:
            return Stamp(**json.loads(self.stamp_file.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):  # Cut off while it was written.
            return Stamp("", "", dev=False, finished=False)

    def write_stamp(self, stamp: Stamp) -> None:
        self.stamp_file.write_text(json.dumps(asdict(stamp)), encoding="ascii")

    def needed_action(self, *, dev: bool) -> Action:
        if not self.python.exists():
            return Action.REBUILD
        action = choose_action(self.read_stamp(), self.wanted_stamp(dev=dev))
        if action is Action.UPDATE:
            version = output_of([self.python, "-c", "import pip, sys; print(*sys.version_info[:2], sep='.')"])
            if version.strip() not in supported_pythons():
                return Action.REBUILD
        return action

    def prepare(self, *, dev: bool) -> None:
        """Bring the environment up to date. When it already is, this reads three small files and no more."""
        if self.needed_action(dev=dev) is Action.NOTHING:
            return
        with self.lock():
            action = self.needed_action(dev=dev)  # Whoever held the lock may have done the work.
            if action is Action.NOTHING:
                return
            if action is Action.REBUILD:
                require_venv_module()
            before = self.read_stamp()
            wanted = self.wanted_stamp(dev=dev or (before is not None and before.finished and before.dev))
            self.write_stamp(Stamp(wanted.checkout, wanted.digest, wanted.dev, finished=False))
            if action is Action.REBUILD:
                say(f"Setting up {self.path}. This happens once, and takes a few minutes and 2 GB.")
                self.create()
            else:
                say(f"Updating {self.path}.")
            if not self.install(dev=wanted.dev):
                # Installers download everything before they change anything. So what worked before still does, and
                # must not be thrown away by someone who is offline.
                if action is Action.UPDATE:
                    self.write_stamp(before or Stamp(wanted.checkout, "", dev=False))
                raise SetupError(
                    "The Python packages could not be downloaded or installed; pip's own message is above.\n"
                    "Check the network connection and that 3 GB of disk is free, then run this again. If you need a "
                    "proxy or a mirror, set HTTPS_PROXY or PIP_INDEX_URL."
                )
            self.write_stamp(wanted)

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Keep a second set-up from taking a running one for an interrupted one. The lock dies with its process."""
        self.path.mkdir(exist_ok=True)
        with self.lock_file.open("ab") as file:
            if not try_lock(file.fileno()):
                say("Waiting for another set-up of this checkout to finish.")
                while not try_lock(file.fileno()):
                    time.sleep(0.2)
            yield

    def create(self) -> None:
        for entry in set(self.path.iterdir()) - {self.stamp_file, self.lock_file}:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        if not run_step([sys.executable, "-m", "venv", self.path]):
            raise SetupError(f"Python could not make {self.path}. Put right the fault above and run this again.")

    def install(self, *, dev: bool) -> bool:
        """Install with uv, which is several times faster, or else with pip. Both compile what they install."""
        pip = [str(self.python), "-m", "pip", "--disable-pip-version-check"]
        # Relative names, as uv splits the path of a constraints file at spaces.
        project = ["--constraint", "constraints.txt", "--editable", ".[dev]" if dev else ".[postgres]"]
        uv = [str(self.program("uv")), "pip", "install", "--python", str(self.python), "--compile-bytecode"]
        settings = uv_settings(output_of([*pip, "config", "list"]))
        installed = False
        if settings is not None and run_step([*pip, "install", "--quiet", UV]):
            installed = run_step([*uv, "--build-constraints", "constraints.txt", *project], cwd=self.root, env=settings)
            if not installed:
                say("uv could not install the packages. Trying pip, which is slower.")
        if not (installed or run_step([*pip, "install", *project], cwd=self.root)):
            return False
        # The editable install names the checkout in UTF-8, but Python 3.11 reads it in the locale's encoding. An accent
        # would break that on Windows or under LC_ALL=C. A relative path has none.
        for link in self.path.glob(f"{'Lib' if WINDOWS else 'lib/*'}/site-packages/*fextask.pth"):
            link.write_text(os.path.relpath(self.root, link.parent) + "\n", encoding="ascii")
        # No installer compiles an editable project. A syntax error in it is no fault of the environment.
        run_step([self.python, "-m", "compileall", "-qq", self.root / "fextask"])
        return True


def try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


# The two commands


def hand_over(command: Sequence[str | Path]) -> int:
    """Become the command, so that signals reach it. Windows cannot, so there wait and leave Ctrl+C to it."""
    if not WINDOWS:
        os.execv(command[0], tuple(command))
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def show_simulated_child(fextask: Path) -> int:
    say("There is no display, so the demo cannot open its window. Run this on a desktop to play it.")
    with tempfile.TemporaryDirectory(prefix="fextask-") as folder:
        command = [str(fextask), "--db", str(Path(folder, "simulated.db"))]
        if not run_step([*command, "simulate", "witch-switch", "--children", "1", "--sessions", "1", "--seed", "1"]):
            return 1
        print("Results of a SIMULATED child. Nobody played, and nothing is kept.\n", flush=True)
        return subprocess.call([*command, "analyze"])


def start(environment: Environment, arguments: Sequence[str]) -> int:
    environment.prepare(dev=False)
    missing = missing_packages(RUN_PACKAGES)
    if missing:
        # Ask sudo and apt once for a given list, not before every command.
        tried = environment.tried_file
        if (tried.exists() and tried.read_text().split() == missing) or not apt_install(missing):
            tried.write_text(" ".join(missing))
            say(f"The window and its sound need system packages. Install them with:\n    {apt_command(missing)}")
    fextask = environment.program("fextask")
    if not arguments and subprocess.call([environment.python, "-P", "-c", DISPLAY_CHECK]) == NO_DISPLAY_STATUS:
        return show_simulated_child(fextask)
    return hand_over([fextask, *(arguments or ["demo"])])


def pytest_arguments(root: Path, arguments: Sequence[str]) -> list[str]:
    """pytest stays in the user's directory, so away from the root it must be told where the project is."""
    options = ["-n", "2", "--dist", "worksteal"]
    if Path.cwd() == root:
        return [*options, *arguments]
    tests = root / "tests"
    paths = [
        Path(argument.partition("::")[0]).resolve()
        for index, argument in enumerate(arguments)
        if not argument.startswith("-")
        and not (index and arguments[index - 1] in ("-k", "-m", "--ignore", "--deselect"))
    ]
    chosen = any(path in (root, tests) or (tests in path.parents and os.path.lexists(path)) for path in paths)
    return [*options, "-c", str(root / "pyproject.toml"), *([] if chosen else [str(tests)]), *arguments]


def run_tests(environment: Environment, arguments: Sequence[str]) -> int:
    environment.prepare(dev=True)
    pytest = environment.program("pytest")
    missing = missing_packages(RUN_PACKAGES + TEST_PACKAGES)
    if missing and not apt_install(missing):
        raise SetupError(
            f"The window tests need system packages. Install them and run this again:\n    {apt_command(missing)}\n"
            f"The other tests run without them:\n    {shlex.quote(str(pytest))} -m 'not window'"
        )
    return hand_over([pytest, *pytest_arguments(environment.root, arguments)])


def main(arguments: Sequence[str]) -> int:
    commands = {"start": start, "test": run_tests}
    if not arguments or arguments[0] not in commands:
        say("usage: bootstrap.py start|test [ARGUMENT ...]")
        return 2
    environment = Environment(ROOT)
    try:
        require_supported_python()
        return commands[arguments[0]](environment, arguments[1:])
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(
            f"Set-up failed: {error}\nCheck that the checkout is complete and that you may write to it. "
            f"To start afresh, delete {environment.path}."
        )
    except KeyboardInterrupt:
        say("Interrupted. Run this again, and any unfinished set-up will be redone.")
        return 130
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
