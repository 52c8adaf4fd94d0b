"""Install fextask into the launchers' environment, make the desktop shortcut and run the console.

    launch.py APP [--install UV] [ARGUMENT ...]

A launcher passes `--install`. The shortcut runs a copy of this file in APP without it, so that the unzipped download
may be moved or deleted. This runs before anything is installed, so it uses the standard library alone.
"""

import contextlib
import ctypes.util
import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"
MACOS = sys.platform == "darwin"
LINUX_LIBRARIES = ["GL", "GLU", "fontconfig", "portaudio"]
DEBIAN_PACKAGES = "fontconfig libgl1 libgl1-mesa-dri libglu1-mesa libportaudio2 libxinerama1 libxxf86vm1"

# Paths arrive as variables, so that none is read as PowerShell. Windows knows where the desktop has been moved to.
WINDOWS_SHORTCUT = (
    "$ErrorActionPreference = 'Stop'; "
    "$path = Join-Path ([Environment]::GetFolderPath('Desktop')) 'fextask.lnk'; "
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($path); "
    "$link.TargetPath = $env:FEXTASK_TARGET; $link.Arguments = $env:FEXTASK_ARGUMENTS; "
    "$link.WorkingDirectory = $env:USERPROFILE; $link.Save()"
)


class LaunchError(Exception):
    """The message gives the cause and the remedy."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def program(app: Path, name: str) -> Path:
    return app / "env" / (f"Scripts/{name}.exe" if WINDOWS else f"bin/{name}")


def fingerprint(source: Path) -> str:
    """Changes with anything that gets installed, but not with where the download lies."""
    files = [source / "pyproject.toml", source / "constraints.txt"]
    for folder in ("fextask", "protocols", "launchers"):
        files += [path for path in (source / folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(os.fsencode(path.relative_to(source)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def install(app: Path, uv: str) -> None:
    source = Path(__file__).resolve().parents[2]
    stamp = app / "env" / "fextask-installed.txt"
    wanted = fingerprint(source)
    if stamp.exists() and stamp.read_text() == wanted and program(app, "fextask").exists():
        return
    say(f"Installing fextask in {app}. This takes a few minutes and 3 GB. Leave this window open.")
    stamp.unlink(missing_ok=True)
    command = [uv, "pip", "install", "--python", str(program(app, "python")), "--compile-bytecode"]
    # Relative names, as uv splits the path of a constraints file at spaces.
    pins = ["--constraint", "constraints.txt", "--build-constraints", "constraints.txt"]
    if MACOS:
        pins += ["--excludes", "launchers/support/macos-excludes.txt"]
    if subprocess.call(
        [*command, *pins, "--reinstall-package", "fextask", ".[postgres]"], cwd=source, stdin=subprocess.DEVNULL
    ):
        raise LaunchError(
            "The packages could not be installed; the installer's own message is above.\n"
            "Check the internet connection and that 3 GB of disk is free, then start this again. "
            "Behind a proxy, ask your administrator to set HTTPS_PROXY."
        )
    shutil.copyfile(__file__, app / "launch.py")
    try:
        make_shortcut(app)
    except (OSError, subprocess.SubprocessError) as error:
        say(f"No desktop shortcut could be made ({error}). Start fextask with this launcher instead.")
    stamp.write_text(wanted)


def desktop_folder() -> Path:
    """Linux names it in the user's language."""
    if shutil.which("xdg-user-dir"):
        answer = subprocess.run(["xdg-user-dir", "DESKTOP"], capture_output=True).stdout.strip()
        if answer:
            return Path(os.fsdecode(answer))
    return Path.home() / "Desktop"


def desktop_entry(command: list[str]) -> str:
    """An Exec line is unescaped twice: as a string, and then as quoted arguments."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    line = quoted.replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=fextask\nExec={line}\nIcon=applications-education\nTerminal=true\n"


def write_executable(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(os.fsencode(text))
    path.chmod(0o755)


def make_shortcut(app: Path) -> None:
    command = [str(program(app, "python")), "-I", str(app / "launch.py"), str(app)]
    if WINDOWS:
        paths = {"FEXTASK_TARGET": command[0], "FEXTASK_ARGUMENTS": subprocess.list2cmdline(command[1:])}
        powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_SHORTCUT]
        subprocess.run(powershell, env={**os.environ, **paths}, check=True)
    elif MACOS:
        write_executable(desktop_folder() / "fextask.command", f"#!/bin/sh\nexec {shlex.join(command)}\n")
    else:
        # Some desktops show no icons, so it goes in the applications menu too.
        menu = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "applications"
        for folder in (menu, desktop_folder()):
            write_executable(folder / "fextask.desktop", desktop_entry(command))


def warn_of_missing_libraries() -> None:
    missing = [name for name in LINUX_LIBRARIES if not ctypes.util.find_library(name)]
    if missing:
        say(
            f"The games' window or sound may not work, as these system libraries were not found: {', '.join(missing)}."
            f"\nOn Debian or Ubuntu, ask your administrator to run:\n    sudo apt-get install {DEBIAN_PACKAGES}"
        )


def run(app: Path, arguments: list[str]) -> int:
    if not arguments:
        if not (WINDOWS or MACOS):
            warn_of_missing_libraries()
        say("Opening the console in your browser. Keep this window open while you use it.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for fextask to act on.
    status = subprocess.call([program(app, "fextask"), *(arguments or ["console"])])
    if arguments:
        return status
    if status not in (0, 130, -signal.SIGINT):
        raise LaunchError(f"fextask stopped with an error. If no remedy is given above:\n{fresh_start(app)}")
    return 0


def fresh_start(app: Path) -> str:
    return f"Delete {app / 'env'} and start the launcher in the download again. The children's records are not in it."


def main(arguments: list[str]) -> int:
    app, arguments = Path(arguments[0]), arguments[1:]
    try:
        if arguments[:1] == ["--install"]:
            install(app, arguments[1])
            arguments = arguments[2:]
        return run(app, arguments)
    except LaunchError as error:
        say(f"\n{error}")
    except OSError as error:
        say(f"\nfextask could not start: {error}\n{fresh_start(app)}")
    except KeyboardInterrupt:
        say("\nInterrupted. Start this again to finish setting up.")
        return 130
    if sys.stdin.isatty():
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            input("Press Enter to close.")
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
