"""Put Windows' Python and fextask's dependencies into a scratch folder, for Wine to run.

Wine's own gaps are bridged here, in that folder, and never in fextask.
"""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from environment import REQUIREMENT_FILES, ROOT, fingerprint, run_step, say

PYTHON = "3.11"
# Install neither .NET nor a browser, open no debugger after a crash, and prefer Microsoft's C library to Wine's.
DLL_OVERRIDES = "mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase=n,b"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@dataclass(frozen=True)
class Wine:
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "python"

    @property
    def packages(self) -> Path:
        return self.python / "Lib" / "site-packages"

    @property
    def prefix(self) -> Path:
        return self.folder / "prefix"

    @property
    def mark(self) -> Path:
        return self.folder / "fextask-wine.txt"

    @property
    def folder_is_taken(self) -> bool:
        return self.folder.is_file() or (any(self.folder.glob("*")) and not self.mark.exists())

    @property
    def env(self) -> dict[str, str]:
        """Without a display, so that nothing opens on the developer's desktop."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "DISPLAY"))}
        return inherited | {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": DLL_OVERRIDES,
            "WINEPATH": ";".join(windows_path(each) for each in (self.python, self.python / "Library" / "bin")),
            "LC_ALL": "C.UTF-8",
            "PYTHONPATH": windows_path(ROOT),
            # Linux would load bytecode left in the checkout, and show Windows' paths in its tracebacks.
            "PYTHONPYCACHEPREFIX": windows_path(self.folder / "bytecode"),
        }

    def start_python(self, *arguments: str, **environment: str) -> "subprocess.Popen[bytes]":
        """Every stream is a pipe, since under Wine Python dies if one is a file."""
        return subprocess.Popen(
            ["wine", self.python / "python.exe", *arguments],
            cwd=ROOT,
            env=self.env | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run_python(self, *arguments: str) -> int:
        """Pass on what it prints, and return its exit status."""
        with self.start_python(*arguments, PYTHONUNBUFFERED="1") as process:
            assert process.stdin and process.stdout
            process.stdin.close()
            while printed := os.read(process.stdout.fileno(), 4096):
                print(printed.decode("cp1252", errors="replace"), end="", flush=True)
        return process.returncode

    def stop(self) -> None:
        """End every Windows program of this scratch folder, and no other."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.env, check=False)


def set_up(wine: Wine) -> None:
    """Does only what is still to do."""
    wine.folder.mkdir(parents=True, exist_ok=True)
    wine.mark.write_text("Scratch space of fextask's scripts/wine.py. It can be deleted.\n")
    _install_python(wine)
    if not (wine.prefix / "system.reg").exists():
        subprocess.run(["wineboot", "--init"], env=wine.env, check=True)
        subprocess.run(["wineserver", "--wait"], env=wine.env, check=True)
    _supply_random_numbers(wine)
    _let_pyserial_load(wine)


def _install_python(wine: Wine) -> None:
    stamp, wanted = wine.python / "fextask-installed.txt", fingerprint(REQUIREMENT_FILES)
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Setting up {wine.python}. The first time, this takes a few minutes and 3 GB of disk.")
    if not stamp.exists():
        conda = ["--platform=win-64", "--override-channels", "--channel=conda-forge", f"python={PYTHON}", "pip"]
        run_step("micromamba", "create", "--yes", "--quiet", "--prefix", wine.python, *conda)
    uv = shutil.which("uv") or Path(sys.prefix, "uv", "bin", "uv")
    target = ["--python-platform=windows", f"--python-version={PYTHON}", f"--target={wine.packages}"]
    pins = ["--constraints=constraints.txt", "--excludes=excludes.txt"]
    run_step(uv, "pip", "install", "--python", sys.executable, *target, *pins, "-r", "pyproject.toml", "--extra=dev")
    stamp.write_text(wanted)


def _supply_random_numbers(wine: Wine) -> None:
    """Whatever is written in Rust needs bcryptprimitives.dll, which Wine 8 lacks. An older function does its job."""
    library = wine.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        definition = wine.folder / "bcryptprimitives.def"
        definition.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        run_step("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, definition)


def _let_pyserial_load(wine: Wine) -> None:
    """Wine 8 lacks a function that pyserial looks up on import, and calls only to word an error."""
    module = wine.packages / "serial/tools/list_ports_windows.py"
    module.write_bytes(
        module.read_bytes().replace(b"= cfgmgr32.CM_MapCrToWin32Err", b"= lambda code, default: default")
    )
