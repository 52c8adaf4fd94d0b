"""A computer on which the real scripts and launchers run, with stand-ins for pip, uv, apt, pytest and fextask.

Each stand-in logs its call. It fails if FAIL names its first argument, and uv's install is killed if KILL is set.
"""

import os
import shlex
import shutil
import subprocess
import sys

from tests.support import ROOT

PYTHON = os.path.realpath(sys.executable)

UV = f"""
[ "$1" = "$FAIL" ] && exit 2
echo chatter >&2
case "$1" in
run) shift 5; UV="$0" exec {shlex.quote(PYTHON)} "$@" ;;
venv)
    for folder; do :; done
    mkdir -p "$folder/bin" "$folder/lib/python3/site-packages"
    ln -sf {shlex.quote(PYTHON)} "$folder/bin/python" ;;
pip)
    echo chatter
    [ -n "$KILL" ] && kill -KILL $(eval echo "$KILL")
    [ -n "$HOLD" ] && read -r _ <"$HOLD"
    echo "$PWD" >"${{4%/bin/python}}/lib/python3/site-packages/_fextask.pth" ;;
esac
"""
MODULE = """
import os, shutil, sys
name, arguments = __spec__.name, sys.argv[1:]
with open(os.environ["LOG"], "a") as log:
    print(name, *arguments, file=log)
if name == "pip":
    folder = arguments[arguments.index("--target") + 1] + "/bin"
    os.makedirs(folder, exist_ok=True)
    shutil.copy(os.environ["UV_STAND_IN"], folder)
else:
    print(os.getcwd(), *arguments, sep="\\n")
sys.exit(7 if os.environ.get("FAIL") in arguments else 0)
"""


def write_program(path, body=""):
    """A shell script that logs its call."""
    path.unlink(missing_ok=True)
    path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"$LOG"\n{body}\n')
    path.chmod(0o755)


class Computer:
    """A copy of the project under an awkward path, and a PATH with nothing but the tools named."""

    def __init__(self, folder, *tools):
        folder = folder.resolve()
        self.home = folder / "Zoë O'Neil"
        self.project = self.home / "fextask (1)"
        self.bin, self.modules = folder / "bin", folder / "modules"
        self.log, self.uv = folder / "log", folder / "uv"
        for name in ("scripts", "launchers"):
            shutil.copytree(ROOT / name, self.project / name)
        for name in ("pyproject.toml", "constraints.txt", "excludes.txt"):
            shutil.copy(ROOT / name, self.project)
        self.bin.mkdir()
        for tool in ("dirname", "env", "ln", "mkdir", *tools):
            (self.bin / tool).symlink_to(shutil.which(tool))
        write_program(self.uv, UV)
        self.modules.mkdir()
        for name in ("pip", "pytest", "fextask"):
            (self.modules / f"{name}.py").write_text(MODULE)
        paths = {"HOME": self.home, "PATH": self.bin, "PYTHONPATH": self.modules, "LOG": self.log}
        self.env = {name: str(path) for name, path in paths.items()} | {"UV_STAND_IN": str(self.uv)}

    def debian(self, *missing, apt_works=True):
        """dpkg finds every package but these, until apt has installed them."""
        lacking = shlex.quote(str(self.home / "lacking"))
        (self.home / "lacking").write_text(" ".join(missing))
        listing = 'for name; do case " $lacking " in *" $name "*) ;; *) echo "$name installed" ;; esac; done'
        write_program(self.bin / "dpkg-query", f"read -r lacking <{lacking}\n{listing}")
        write_program(
            self.bin / "apt-get", f'case "$*" in *install*) : >{lacking} ;; esac' if apt_works else "exit 100"
        )

    def add_shadow(self):
        """A package named fextask in the working directory, which must never be run."""
        (self.home / "fextask").mkdir()
        for name in ("__init__.py", "__main__.py"):
            (self.home / "fextask" / name).write_text("raise SystemExit('shadowed')")

    def run(self, *command, **env):
        self.log.write_text("")
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 60}
        return subprocess.run(command, cwd=self.home, env=self.env | env, **options)

    def calls(self, start=""):
        return [line for line in self.log.read_text().splitlines() if line.startswith(start)]

    def steps(self):
        """The first two words of each call."""
        return [" ".join(call.split()[:2]) for call in self.calls()]
