"""What the Windows launcher says when Windows blocks a program, with stand-ins for uv and for the block."""

import ctypes
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support import ROOT

WORDS = "An Application Control policy has blocked this file."


@pytest.mark.skipif(sys.platform != "win32", reason="needs cmd.exe, so scripts/wine.py runs it")
@pytest.mark.parametrize(
    ("said", "status", "blocked"),
    [
        (f"error: Failed to query Python interpreter. Caused by: {WORDS} (os error 4551)", 2, True),
        ("", 4551, True),
        ("error: Failed to download. Caused by: No such host is known. (os error 11001)", 2, False),
    ],
    ids=["Python is blocked", "uv is blocked", "offline"],
)
def test_a_failed_set_up_blames_the_network_only_if_nothing_was_blocked(tmp_path, said, status, blocked):
    """The stand-in for uv is Python itself, which takes `run` for the name of a script."""
    app = tmp_path / "my app (1)"
    app.mkdir()
    pins = dict(line.split()[:2] for line in (ROOT / "launchers/support/pins.txt").read_text().splitlines())
    shutil.copy(Path(sys.base_prefix, "python.exe"), app / f"uv-{pins['uv']}.exe")
    (tmp_path / "run").write_text(f"import sys; print({said!r}, file=sys.stderr); sys.exit({status})")
    paths = {"FEXTASK_APP": str(app), "PYTHONHOME": sys.base_prefix, "PATH": f"{sys.base_prefix};{os.environ['PATH']}"}
    launcher = ["cmd", "/c", ROOT / "launchers/fextask-windows.cmd"]
    result = subprocess.run(launcher, cwd=tmp_path, env=os.environ | paths, input=b"\r\n", capture_output=True)
    assert result.returncode == 1
    assert (b"Smart App Control" in result.stdout, b"needs the internet" in result.stdout) == (blocked, not blocked)


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(ctypes, "FormatError", {4551: WORDS}.get, raising=False)

    def run(script):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            patch.setattr(sys, "argv", [script])
            runpy.run_path(str(ROOT / "launchers/support" / script))

    return run


@pytest.mark.parametrize(("cause", "blocked"), [(WORDS, True), ("The specified module could not be found.", False)])
def test_a_console_that_windows_blocks_is_not_blamed_on_the_installation(windows, monkeypatch, capsys, cause, blocked):
    failed = SimpleNamespace(stderr=f"ImportError: DLL load failed while importing lib: {cause}")
    monkeypatch.setattr(subprocess, "call", lambda command: 1)
    monkeypatch.setattr(subprocess, "run", lambda command, **options: failed)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    with pytest.raises(SystemExit):
        windows("launch.py")
    said = capsys.readouterr().err
    assert ("Smart App Control" in said, "delete" in said) == (blocked, not blocked)


def test_a_blocked_library_of_pythons_own_is_given_its_number(windows, monkeypatch, capsys):
    def refuse(name):
        raise ImportError(f"DLL load failed while importing {name}: {WORDS}")

    monkeypatch.setitem(sys.modules, "importlib", SimpleNamespace(import_module=refuse))
    windows("check_python.py")
    assert "error 4551" in capsys.readouterr().out
