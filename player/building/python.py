"""Pyodide, and the Python that the player runs in it."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from player.building.tools import CACHE, MODULES, ROOT, run

PYODIDE = MODULES / "pyodide"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")


def python_files() -> dict[str, bytes]:
    """By their paths in the player."""
    files = {f"pyodide/{name}": (PYODIDE / name).read_bytes() for name in _RUNTIME}
    with tempfile.TemporaryDirectory() as temporary:
        sources, out = Path(temporary, "sources"), Path(temporary, "out")
        out.mkdir()
        shutil.copytree(pydantic_for_pyodide(), sources)
        shutil.copytree(ROOT / "fextask", sources / "fextask", ignore=shutil.ignore_patterns("assets", "__pycache__"))
        run("node", "compile.mjs", sources, out)
        files["python.zip"] = (out / "python.zip").read_bytes()
        files["pyodide/python_stdlib.zip"] = (out / "python_stdlib.zip").read_bytes()
    return files


def pydantic_for_pyodide() -> Path:
    """A folder with the version that the laptop has, and what it needs, built for WebAssembly."""
    target = json.loads((PYODIDE / "pyodide-lock.json").read_text("utf-8"))["info"]
    folder = CACHE / f"pydantic-{version('pydantic')}"
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as temporary:
            command = [
                sys.executable,
                "-m",
                "pip",
                "install",
                "--quiet",
                "--disable-pip-version-check",
                "--root-user-action=ignore",
                "--no-compile",
                "--only-binary=:all:",
                f"--platform=pyemscripten_{target['abi_version']}_wasm32",
                f"--python-version={target['python']}",
                f"--target={temporary}/packages",
                "--constraint=constraints.txt",
                "pydantic",
            ]
            subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
            Path(temporary, "packages").rename(folder)
    return folder
