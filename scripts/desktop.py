"""The launchers' set-up: install a copy of fextask into the folder given, and make its desktop shortcut.

A launcher runs this with `uv run`. If it fails, the launcher adds the remedy and keeps its window open.
"""

import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

from environment import REQUIREMENT_FILES, ROOT, RUN_PACKAGES, Environment, fingerprint, report_missing_packages, say

SOURCE_FOLDERS = ["fextask", "protocols", "courses", "ethics", "docs", "launchers"]
SOURCE_FILES = ["README.md", "CHANGELOG.md", "CITATION.cff", "LICENSE", "data/README.md", "data/codebook.csv"]

# Paths arrive as variables, so that none is read as PowerShell. Windows knows where the desktop has been moved to.
WINDOWS_SHORTCUT = (
    "$ErrorActionPreference = 'Stop'; "
    "$path = Join-Path ([Environment]::GetFolderPath('Desktop')) 'fextask.lnk'; "
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($path); "
    "$link.TargetPath = $env:FEXTASK_TARGET; $link.Arguments = $env:FEXTASK_ARGUMENTS; "
    "$link.WorkingDirectory = $env:USERPROFILE; $link.Save()"
)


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


def make_shortcut(command: list[str]) -> None:
    if sys.platform == "win32":
        paths = {"FEXTASK_TARGET": command[0], "FEXTASK_ARGUMENTS": subprocess.list2cmdline(command[1:])}
        powershell = ["powershell", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_SHORTCUT]
        subprocess.run(powershell, env={**os.environ, **paths}, check=True)
    elif sys.platform == "darwin":
        write_executable(desktop_folder() / "fextask.command", f"#!/bin/sh\nexec {shlex.join(command)}\n")
    else:
        # Some desktops show no icons, so it goes in the applications menu too.
        menu = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "applications"
        for folder in (menu, desktop_folder()):
            write_executable(folder / "fextask.desktop", desktop_entry(command))


def set_up(app: Path) -> None:
    environment = Environment(app / "env", base_python=sys.executable, get_uv=lambda: os.environ["UV"])
    paths = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")]
    paths += [ROOT / name for name in SOURCE_FILES]
    sources = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    stamp = fingerprint(REQUIREMENT_FILES + sources)
    if environment.update(stamp, "--exact", "--reinstall-package=fextask", ".[postgres]"):
        try:
            # A copy, so that the download may be moved or deleted.
            launch = shutil.copyfile(ROOT / "launchers/support/launch.py", app / "launch.py")
            make_shortcut([str(environment.python), "-I", str(launch)])
        except (OSError, subprocess.CalledProcessError) as error:
            say(f"No desktop shortcut could be made ({error}). Start fextask with this launcher instead.")
    report_missing_packages(RUN_PACKAGES, "the games' window and sound")


if __name__ == "__main__":
    try:
        set_up(Path(sys.argv[1]))
    except subprocess.CalledProcessError:
        sys.exit(1)  # uv has said why
    except (OSError, sqlite3.Error) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
