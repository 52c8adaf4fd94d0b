"""Run the installed fextask for a launcher or the desktop shortcut. If the console fails, keep its error on screen."""

import contextlib
import os
import signal
import subprocess
import sys

signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for fextask to act on.
os.environ["PYTHONSAFEPATH"] = "1"  # or `-m` would prefer a folder named fextask in the working directory
fextask = [sys.executable, "-m", "fextask"]  # not fextask.exe, which is unsigned, so Smart App Control blocks it
if sys.argv[1:]:
    sys.exit(subprocess.call([*fextask, *sys.argv[1:]]))

print("Opening the console in your browser. Keep this window open while you use it.", file=sys.stderr)
if subprocess.call([*fextask, "console"]) not in (0, 130, -signal.SIGINT):
    print(
        f"\nfextask stopped with an error. If no remedy is given above, delete {sys.prefix} and start the launcher "
        "in the download again. The children's records are not in that folder.",
        file=sys.stderr,
    )
    if sys.stdin.isatty():
        with contextlib.suppress(EOFError):
            input("Press Enter to close.")
    sys.exit(1)
