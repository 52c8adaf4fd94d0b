"""Run the installed fextask for a launcher or the desktop shortcut. If the console fails, keep its error on screen."""

import contextlib
import os
import signal
import subprocess
import sys

BLOCKED = (
    "Windows blocked a part of fextask, with error 4551. Smart App Control does this, and so can an administrator's "
    "policy. Installing again will not help. Ask whoever looks after this computer, and show them "
    '"If Windows blocks fextask" in docs/guide/install.md.'
)
BROKEN = (
    f"fextask stopped with an error. If no remedy is given above, delete {sys.prefix} and start the launcher "
    "in the download again. The children's records are not in that folder."
)


def is_blocked() -> bool:
    """Load the console again, and look for Windows' words for that error. They are in the user's language."""
    if sys.platform == "win32":
        import ctypes

        load = [sys.executable, "-X", "utf8", "-c", "import fextask.console.server"]
        said = subprocess.run(load, capture_output=True, encoding="utf-8", errors="replace").stderr
        return ctypes.FormatError(4551).rstrip(". ") in said
    return False


signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for fextask to act on.
os.environ["PYTHONSAFEPATH"] = "1"  # or `-m` would prefer a folder named fextask in the working directory
fextask = [sys.executable, "-m", "fextask"]  # not fextask.exe, which is unsigned, so Smart App Control blocks it
if sys.argv[1:]:
    sys.exit(subprocess.call([*fextask, *sys.argv[1:]]))

print("Opening the console in your browser. Keep this window open while you use it.", file=sys.stderr)
if subprocess.call([*fextask, "console"]) not in (0, 130, -signal.SIGINT):
    print(f"\n{BLOCKED if is_blocked() else BROKEN}", file=sys.stderr)
    if sys.stdin.isatty():
        with contextlib.suppress(EOFError):
            input("Press Enter to close.")
    sys.exit(1)
