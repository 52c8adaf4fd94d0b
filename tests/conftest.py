import compileall
import csv
import os
import shutil
import subprocess
import sys
from functools import cache
from itertools import count

import pytest
import typer
from hypothesis import HealthCheck, settings

from fextask.cli import main
from fextask.files import languages
from fextask.store.database import Database
from tests.support import ROOT
from tests.support.postgres import Server

pytest_plugins = ["tests.support.player", "tests.support.console", "tests.support.readings", "tests.support.sealing"]
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow], derandomize=True)
settings.load_profile("untimed")


def pytest_configure(config):
    """The workers already fill the cores, and each of the many child processes would otherwise compile fextask anew."""
    if not hasattr(config, "workerinput"):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        compileall.compile_dir(ROOT / "fextask", quiet=2)


def pytest_collection_modifyitems(items):
    """On Linux nothing is skipped here, so a missing tool is a failure."""
    if sys.platform == "linux":
        return
    for item in items:
        if needed := _linux_needed_for(item):
            item.add_marker(pytest.mark.skip(reason=f"runs only on Linux, for {needed}"))


def _linux_needed_for(item):
    if marker := item.get_closest_marker("linux"):
        return marker.args[0]
    if item.get_closest_marker("window") or "xvfb" in item.fixturenames:
        return "an X server"
    if "postgres" in item.fixturenames:
        return "Debian's PostgreSQL"
    return None


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FEXTASK_HOME", str(tmp_path / "fextask home"))
    monkeypatch.setenv("FEXTASK_DB", str(tmp_path / "test.db"))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("FEXTASK_PASSPHRASE", raising=False)


@pytest.fixture(scope="session", autouse=True)
def _what_never_changes_is_read_once():
    """The command tree and the lengths of the shipped clips would otherwise take a quarter of many tests' time."""
    afresh, once = languages.read_clip, cache(languages.read_clip)

    def read_clip(path):
        return once(path) if path.is_relative_to(languages.SHIPPED) else afresh(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(languages, "read_clip", read_clip)
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    with Database(tmp_path_factory.mktemp("empty") / "empty.db", write=True) as database:
        pass
    return database.path


@pytest.fixture
def db(tmp_path, empty_database):
    if not (tmp_path / "test.db").exists():
        shutil.copy(empty_database, tmp_path / "test.db")  # quicker than migrating
    with Database(tmp_path / "test.db", write=True) as database:
        yield database


@pytest.fixture
def shared():
    """Other people's data, which lives beside the checkout and is never copied into it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return folder


@pytest.fixture
def fextask(monkeypatch, capsys):
    """Run a command in this process, and return what it printed. `refused=True` expects a refusal."""

    def call(*arguments, refused=False):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["fextask", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert bool(stop.value.code) == refused, printed.out + printed.err
        return printed.err if refused else printed.out

    return call


@pytest.fixture
def exported(fextask, tmp_path):
    """Export everything, and return the rows of each CSV file as text."""
    numbers = count()

    def export(*arguments):
        folder = tmp_path / f"export {next(numbers)}"
        fextask("export", "--format", "csv", "-o", folder, *(arguments or ["--all"]))
        return {path.stem: list(csv.DictReader(path.read_text("utf-8").splitlines())) for path in folder.glob("*.csv")}

    return export


@pytest.fixture
def xvfb(request, tmp_path, monkeypatch):
    """Its parameter, if any, is its size."""
    from tests.support.xserver import Xvfb  # here, so that other systems never import Xlib

    folder = tmp_path / "x"
    folder.mkdir()
    server = Xvfb(folder, getattr(request, "param", (1024, 768)))
    monkeypatch.setenv("FEXTASK_DB", server.env["FEXTASK_DB"])
    yield server
    server.close()


@pytest.fixture
def launch(xvfb):
    """Start the real program under Xvfb. With `robot=True` a simulated child plays it."""
    started = []

    def start(*arguments, robot=False, **environment):
        program = [ROOT / "tests" / "support" / "robot.py"] if robot else ["-m", "fextask"]
        env = xvfb.env | {"PYTHONPATH": os.fspath(ROOT)} | environment
        command = [sys.executable, *program, *map(str, arguments)]
        started.append(subprocess.Popen(command, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.fixture(scope="session")
def postgres():
    server = Server()
    yield server
    server.close()
