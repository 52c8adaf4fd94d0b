"""What scripts/bootstrap.py decides and says. Nothing is installed: small shell scripts stand in for pip and apt."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts import bootstrap

ROOT = Path(__file__).resolve().parent.parent

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are POSIX shell scripts")


class Machine:
    """A checkout under an awkward path, a PATH that holds only what a test puts there, and a log of what was run."""

    def __init__(self, folder):
        self.root = folder / "Zoë's check out"
        self.bin = folder / "bin"
        self.log = folder / "log"
        self.bin.mkdir()
        self.log.touch()
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.root)
        for name in ("dirname", "env"):
            (self.bin / name).symlink_to(shutil.which(name))
        (self.bin / "python3").symlink_to(sys.executable)
        self.environment = bootstrap.Environment(self.root)
        self.in_venv("python", 'case "$1" in -c) echo 3.11;; esac')
        self.in_venv("uv", "echo chatter")
        self.in_venv("fextask", 'printf "%s\\n" "$PWD" "$@"')
        self.in_venv("pytest", 'printf "%s\\n" "$@"')

    def write_program(self, path, body):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> {shlex.quote(str(self.log))}\n{body}\n')
        path.chmod(0o755)

    def in_venv(self, name, body=""):
        self.write_program(self.environment.program(name), body)

    def on_path(self, name, body=""):
        self.write_program(self.bin / name, body)

    def debian(self, *missing, apt="exit 0", sudo='shift; [ "$1" = id ] && echo 0 || exec "$@"'):
        present = [name for name in bootstrap.RUN_PACKAGES + bootstrap.TEST_PACKAGES if name not in missing]
        lines = [f"{name} installed" for name in present] + [f"{name} not-installed" for name in missing]
        self.on_path("dpkg-query", f"printf '%s\\n' {shlex.join(lines)}")
        self.on_path("apt-get", apt)
        self.on_path("sudo", sudo)

    def offline(self):
        self.in_venv("uv", "exit 2")
        self.in_venv("python", 'case "$*" in -c*) echo 3.11;; *--editable*) exit 1;; esac')

    def script(self, name, *arguments, cwd=None):
        self.log.write_text("")
        command = [self.root / "scripts" / name, *arguments]
        env = {**os.environ, "PWD": str(cwd or self.root)}
        return subprocess.run(command, cwd=env["PWD"], env=env, capture_output=True, text=True, timeout=60)

    def calls(self, program=""):
        return [line for line in self.log.read_text().splitlines() if line.startswith(program)]

    def action(self, dev=False):
        return self.environment.needed_action(dev=dev)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path.resolve())
    monkeypatch.setenv("PATH", str(machine.bin))
    return machine


# Running


def test_start_passes_on_arguments_and_directory_and_keeps_stdout_clean(machine, tmp_path):
    done = machine.script("start", "export", "-o", "my résults", "", cwd=tmp_path)
    assert done.stdout.splitlines() == [str(tmp_path), "export", "-o", "my résults", ""]
    assert "chatter" in done.stderr
    assert done.returncode == 0


def test_start_exits_as_fextask_does(machine):
    machine.in_venv("fextask", "exit 7")
    assert machine.script("start", "analyze").returncode == 7


def test_start_alone_runs_the_demo(machine):
    machine.script("start")
    assert machine.calls("fextask") == ["fextask demo"]


@pytest.mark.parametrize("status", [0, 1])
def test_start_without_a_display_simulates_on_a_temporary_database(machine, status):
    machine.in_venv("python", f'case "$1" in -c) echo 3.11;; -P) exit {bootstrap.NO_DISPLAY_STATUS};; esac')
    machine.in_venv("fextask", f': > "$2"; echo "ran $3"; exit {status}')
    done = machine.script("start")

    database = Path(machine.calls("fextask")[0].split()[2])
    assert not database.parent.exists()
    assert "no display" in done.stderr
    assert done.returncode == status
    simulate = f"fextask --db {database} simulate witch-switch --children 1 --sessions 1 --seed 1"
    if status:
        assert machine.calls("fextask") == [simulate]
    else:
        assert machine.calls("fextask") == [simulate, f"fextask --db {database} analyze"]
        assert re.fullmatch(r".*SIMULATED.*\n\nran analyze\n", done.stdout)


def test_test_runs_pytest_on_two_workers(machine):
    assert machine.script("test", "-k", "a b").stdout.splitlines() == ["-n", "2", "--dist", "worksteal", "-k", "a b"]


@pytest.mark.parametrize(
    ("arguments", "whole_suite"),
    [([], True), (["-k", "witch"], True), (["--ignore", "test_a.py"], True), (["-x", "test_a.py::test_b"], False)],
)
def test_test_finds_the_suite_from_another_directory(machine, monkeypatch, arguments, whole_suite):
    tests = machine.root / "tests"
    tests.mkdir()
    (tests / "test_a.py").touch()
    monkeypatch.chdir(tests)
    expected = ["-c", str(machine.root / "pyproject.toml"), *([str(tests)] if whole_suite else []), *arguments]
    assert bootstrap.pytest_arguments(machine.root, arguments)[4:] == expected


# When to install


def test_a_second_start_runs_nothing_but_fextask(machine):
    machine.script("start", "--help")
    assert machine.calls("uv")[0].endswith(
        "--compile-bytecode --build-constraints constraints.txt --constraint constraints.txt --editable .[postgres]"
    )
    assert machine.script("start", "--help").stderr == ""
    assert machine.calls() == ["fextask --help"]


def test_the_dev_extra_is_added_once_and_then_kept_up_to_date(machine):
    machine.script("start", "--help")
    machine.script("test")
    assert machine.calls("uv")[0].endswith(".[dev]")
    assert machine.action(dev=True) is machine.action(dev=False) is bootstrap.Action.NOTHING

    (machine.root / "constraints.txt").write_text("six==1.17.0\n")
    machine.script("start", "--help")
    assert machine.calls("uv")[0].endswith(".[dev]")


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_changed_requirements_are_installed(machine, name):
    machine.environment.prepare(dev=False)
    (machine.root / name).write_text("# changed\n")
    assert machine.action() is bootstrap.Action.UPDATE


def test_the_link_to_the_checkout_can_be_read_in_any_locale(machine):
    link = machine.environment.path / "lib" / "python3.11" / "site-packages" / "_editable_impl_fextask.pth"
    link.parent.mkdir(parents=True)
    link.write_text(str(machine.root), encoding="utf-8")
    machine.environment.prepare(dev=False)
    assert (link.parent / link.read_text(encoding="ascii").strip()).resolve() == machine.root


def test_a_moved_checkout_is_rebuilt(machine, tmp_path):
    machine.environment.prepare(dev=False)
    moved = bootstrap.Environment(machine.root.rename(tmp_path / "moved"))
    assert moved.needed_action(dev=False) is bootstrap.Action.REBUILD


def test_an_environment_whose_python_is_gone_is_rebuilt(machine):
    machine.environment.prepare(dev=False)
    machine.environment.python.unlink()
    assert machine.action() is bootstrap.Action.REBUILD


@pytest.mark.parametrize(("version", "action"), [("3.11", "UPDATE"), ("3.13", "REBUILD")])
def test_an_environment_made_by_hand_is_kept_if_its_python_will_do(machine, version, action):
    machine.in_venv("python", f"echo {version}")
    assert machine.action().name == action


@pytest.mark.parametrize("text", ["", '{"checkout": "', "[]", json.dumps({"other": 1})])
def test_a_damaged_stamp_means_a_rebuild(machine, text):
    machine.environment.stamp_file.write_text(text)
    assert machine.action() is bootstrap.Action.REBUILD


@pytest.mark.parametrize("victim", ["$$", "$PPID"], ids=["installer", "bootstrap"])
def test_a_killed_install_is_redone(machine, victim):
    machine.in_venv("uv", f"kill -KILL {victim}")
    assert machine.script("start", "--help").returncode != 0
    assert machine.calls("fextask") == []
    assert machine.action() is bootstrap.Action.REBUILD


def test_a_rebuild_starts_from_an_empty_environment(machine, monkeypatch):
    environment = machine.environment
    environment.stamp_file.write_text("")
    left = []
    monkeypatch.setattr(bootstrap, "run_step", lambda command: left.extend(environment.path.iterdir()))
    with pytest.raises(bootstrap.SetupError, match="could not make"):
        environment.prepare(dev=False)
    assert set(left) == {environment.stamp_file, environment.lock_file}


def test_a_second_set_up_waits_for_the_first(machine):
    environment = machine.environment
    with environment.lock():
        command = [machine.root / "scripts" / "start", "--help"]
        second = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        said = second.stderr.readline()
        environment.write_stamp(environment.wanted_stamp(dev=False))
    second.communicate(timeout=60)
    assert "Waiting for another set-up" in said
    assert (machine.calls("uv"), machine.calls("fextask")) == ([], ["fextask --help"])


# Downloading


def test_pip_takes_over_when_uv_fails(machine):
    machine.in_venv("uv", "exit 2")
    assert machine.script("start", "--help").returncode == 0
    assert any(
        call.endswith("install --constraint constraints.txt --editable .[postgres]") for call in machine.calls("python")
    )


def test_a_failed_download_gives_the_remedy_and_spares_what_worked(machine):
    machine.script("start", "--help")
    machine.offline()
    done = machine.script("test")
    assert done.returncode == 1
    assert "Check the network connection" in done.stderr
    assert "Traceback" not in done.stderr
    assert machine.action(dev=False) is bootstrap.Action.NOTHING
    assert machine.action(dev=True) is bootstrap.Action.UPDATE


def test_uv_is_sent_to_pips_mirror(machine):
    machine.in_venv("python", """case "$*" in -c*) echo 3.11;; *list) echo "global.index-url='file:///m'";; esac""")
    machine.in_venv("uv", 'echo "index $UV_DEFAULT_INDEX"')
    assert "index file:///m" in machine.script("start", "--help").stderr


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("", {}),
        (":env:.index-url='file:///a?b=c'\nglobal.index-url='file:///d'", {"UV_DEFAULT_INDEX": "file:///a?b=c"}),
        ("download.index-url='file:///a'\ninstall.cert='C:\\\\ca.pem'", {"SSL_CERT_FILE": "C:\\ca.pem"}),
        ("global.no-index='true'", None),
    ],
)
def test_pips_settings_are_translated_or_left_to_pip(config, settings):
    assert bootstrap.uv_settings(config) == settings


# Python and system packages


def test_no_python_at_all_is_explained(machine):
    (machine.bin / "python3").unlink()
    done = machine.script("start")
    assert done.returncode == 1
    assert "needs Python 3.11, which was not found" in done.stderr


def test_a_shim_that_does_not_run_is_passed_over(machine):
    machine.on_path("python3.11", "exit 127")
    assert machine.script("start", "--help").returncode == 0


@pytest.mark.parametrize(("version", "windows"), [("3.10", False), ("3.13", False), ("3.12", True)])
def test_the_wrong_python_is_named_with_the_remedy(machine, monkeypatch, capsys, version, windows):
    monkeypatch.setattr(bootstrap, "ROOT", machine.root)
    monkeypatch.setattr(bootstrap, "WINDOWS", windows)
    monkeypatch.setattr(bootstrap, "python_version", lambda: version)
    assert bootstrap.main(["start"]) == 1
    assert f"is {version}.\nInstall Python 3.11" in capsys.readouterr().err


def test_a_missing_venv_module_names_the_debian_package(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    machine.environment.python.unlink()
    with pytest.raises(bootstrap.SetupError, match=r"apt-get install python3\.1\d-venv"):
        machine.environment.prepare(dev=False)


@pytest.mark.parametrize("root", [True, False])
def test_root_and_passwordless_sudo_install_packages(machine, monkeypatch, root):
    monkeypatch.setattr(bootstrap, "is_root", lambda: root)
    machine.debian("libgl1")
    assert bootstrap.apt_install(bootstrap.missing_packages(bootstrap.RUN_PACKAGES))
    assert machine.calls("apt-get")[-1].endswith("install --yes --no-install-recommends libgl1")
    assert bool(machine.calls("sudo -n")) is not root


def test_a_sudo_that_wants_a_password_is_left_to_the_user(machine, monkeypatch):
    monkeypatch.setattr(bootstrap, "is_root", lambda: False)
    machine.debian("xvfb", sudo="exit 1")
    assert not bootstrap.apt_install(["xvfb"])
    assert machine.calls("apt-get") == []
    assert bootstrap.apt_command(["xvfb"]) == "sudo apt-get update && sudo apt-get install xvfb"


def test_start_prints_the_command_and_carries_on_without_trying_apt_every_time(machine):
    machine.debian("libgl1", "xvfb", apt="exit 100")
    for tries_apt in (True, False):
        done = machine.script("start", "--help")
        assert "apt-get install libgl1\n" in done.stderr
        assert machine.calls("fextask") == ["fextask --help"]
        assert bool(machine.calls("apt-get")) is tries_apt


def test_test_stops_without_its_system_packages(machine):
    machine.debian("xvfb", apt="exit 100")
    done = machine.script("test")
    assert done.returncode == 1
    assert "apt-get install xvfb\n" in done.stderr
    assert machine.calls("pytest") == []


# The pins


def test_every_requirement_has_a_plain_pin_that_satisfies_it():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; .+)?", line)] == []
    # Some versions of pip fail on this marker under Linux, whose release is not a version number.
    assert [line for line in lines if "platform_release" in line] == []

    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = pyproject["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["dev"] + pyproject["build-system"]["requires"]
    for requirement in map(Requirement, wanted):
        name = canonicalize_name(requirement.name)
        assert name in pins, f"{name} has no pin: see docs/install.md"
        assert pins[name] in requirement.specifier
