import json
import subprocess
import sys

import pytest

from fextask.stages.window.deferred import UNUSED_BY_THE_WINDOW, deferring
from tests.support import ROOT
from tests.support.window import short_protocol

PLAY_AND_LIST_MODULES = """
import json, sys
from fextask import cli
from fextask.stages.window.stage import WindowStage

loaded = []
WindowStage.mark = lambda stage, phase, trial: loaded.append(list(sys.modules))
try:
    cli.main()
finally:
    print(json.dumps([loaded[0], loaded[-1]]))
"""


@pytest.fixture
def library(tmp_path, monkeypatch):
    """The file that the module `slow_library` makes when it is really imported."""
    mark = tmp_path / "imported"
    (tmp_path / "slow_library.py").write_text(f"import pathlib\npathlib.Path({str(mark)!r}).touch()\nANSWER = 42\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield mark
    sys.modules.pop("slow_library", None)


def test_a_deferred_library_is_imported_only_when_it_is_used(library):
    with deferring(["slow_library"]):
        first, second = __import__("slow_library"), __import__("slow_library")
    assert not library.exists() and "slow_library" not in sys.modules
    assert first.ANSWER == second.ANSWER == 42
    assert library.exists()


def test_a_library_that_is_used_inside_the_block_is_the_real_one_afterwards(library):
    with deferring(["slow_library"]):
        assert __import__("slow_library").ANSWER == 42
    assert vars(sys.modules["slow_library"])["ANSWER"] == 42


def test_a_library_that_is_already_imported_is_left_alone(library):
    real = __import__("slow_library")
    with deferring(["slow_library"]):
        assert __import__("slow_library") is real
    assert sys.modules["slow_library"] is real


@pytest.mark.window
def test_a_session_in_the_window_loads_no_deferred_library_and_imports_nothing_once_it_has_begun(xvfb, tmp_path):
    path, _ = short_protocol(tmp_path, "trials = 2\nmove_deadline_ms = 300")
    command = [sys.executable, "-c", PLAY_AND_LIST_MODULES, "run", str(path), "--guest"]
    env = xvfb.env | {"PYTHONPATH": str(ROOT)}
    for _ in range(2):  # the first time that it is ever imported, PsychoPy does use json_tricks, to save a monitor
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
    at_first_scene, at_last_scene = json.loads(done.stdout.splitlines()[-1])
    assert not set(UNUSED_BY_THE_WINDOW) & set(at_last_scene)
    assert set(at_last_scene) - set(at_first_scene) == set()
