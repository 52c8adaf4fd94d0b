"""Try this checkout on Windows' Python under Wine: the portable tests, then a short session from the console.

    .venv/bin/python scripts/wine.py FOLDER [--only setup|tests|session] [pytest's arguments]

FOLDER is scratch space, and is reused, by any checkout. The screenshots go to FOLDER/session/screenshots.
This needs micromamba, the tests' system packages and, on Debian:

    sudo apt-get install wine wine64 binutils-mingw-w64-x86-64 openbox

Wine exercises Win32 input, paths, encodings and child processes. It says nothing of timing, sound, touch, scaling or
permissions.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from wine_session import SessionError, play_session
from wine_setup import Wine, set_up, windows_path

PROGRAMS = ("micromamba", "wine", "wineserver", "x86_64-w64-mingw32-ld", "Xvfb", "openbox", "chromium")
# The BIDS validator runs on Deno, which cannot reserve its memory under Wine 8.
BEYOND_WINE = "tests/exports/test_bids.py::test_the_validator_finds_no_errors"


def run_tests(wine: Wine, arguments: list[str]) -> int:
    options = ["-n", "2", "--dist", "worksteal", "--deselect", BEYOND_WINE]
    cache = ["-o", f"cache_dir={windows_path(wine.folder / 'pytest')}"]
    return wine.run_python("-m", "pytest", *options, *cache, *arguments)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["setup", "tests", "session"], help="an unfinished set-up is always done")
    options, for_pytest = parser.parse_known_args()
    if for_pytest and options.only in ("setup", "session"):
        parser.error(f"no tests will run, so these would be ignored: {' '.join(for_pytest)}")
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        parser.error(f"not on PATH: {', '.join(missing)}. --help says what to install.")

    wine = Wine(options.folder.resolve())
    if wine.folder_is_taken:
        parser.error(f"{wine.folder} holds other files, which could be overwritten. Name a new or empty folder.")
    status = 0
    try:
        set_up(wine)
        if options.only in (None, "tests"):
            status = run_tests(wine, for_pytest)
        if options.only in (None, "session"):
            play_session(wine)
    finally:
        wine.stop()
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError:
        sys.exit("Set-up did not finish; the reason is above. Put it right and run this again.")
    except SessionError as error:
        sys.exit(f"The session failed: {error}")
