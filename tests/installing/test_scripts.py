"""What scripts/start and scripts/test decide and say. Nothing is installed."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.installing import PYTHON, ROOT, Computer, write_program

pytestmark = pytest.mark.linux("the stand-ins for its programs")

FIRST_SET_UP = ["pip install", "uv venv", "uv pip"]


class Checkout(Computer):
    def script(self, name, *arguments, **env):
        return self.run(self.project / "scripts" / name, *arguments, **env)

    def log_in_as(self, user_id):
        (self.modules / "sitecustomize.py").write_text(f"import os; os.geteuid = lambda: {user_id}")


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path)
    (checkout.bin / "python3").symlink_to(PYTHON)
    return checkout


# Running


def test_start_passes_on_arguments_directory_and_status_and_keeps_stdout_clean(checkout):
    checkout.add_shadow()
    done = checkout.script("start", "export", "-o", "my résults", "", FAIL="export")
    assert done.stdout.splitlines() == [str(checkout.home), "export", "-o", "my résults", ""]
    assert "chatter" in done.stderr
    assert done.returncode == 7


def test_start_alone_runs_the_demo(checkout):
    checkout.script("start", DISPLAY="stand-in")
    assert checkout.calls("fextask") == ["fextask demo"]


def test_start_without_a_display_simulates_on_a_temporary_database(checkout):
    done = checkout.script("start")
    database = Path(checkout.calls("fextask")[0].split()[2])
    assert [call.split()[2:4] for call in checkout.calls("fextask")] == [
        [str(database), "simulate"],
        [str(database), "analyze"],
    ]
    assert not database.parent.exists()
    assert "no display" in done.stderr
    assert done.stdout.startswith("Results of a SIMULATED child")

    failed = checkout.script("start", FAIL="simulate")
    assert (failed.returncode, failed.stdout) == (1, "")


def test_test_runs_pytest_in_the_checkout_on_two_workers(checkout):
    printed = checkout.script("test", "-k", "a b").stdout.splitlines()
    assert printed == [str(checkout.project), "-n", "3", "--dist", "worksteal", "-k", "a b"]


def test_no_python_at_all_is_explained(checkout):
    (checkout.bin / "python3").unlink()
    done = checkout.script("start")
    assert done.returncode == 1
    assert "Install Python 3.11" in done.stderr


# When to install


def test_the_first_start_installs_the_pins_and_a_second_runs_nothing_but_fextask(checkout):
    checkout.script("start", "--help")
    assert checkout.steps() == [*FIRST_SET_UP, "fextask --help"]
    pinned_uv = re.search(r"^uv (.+)", (ROOT / "launchers/support/pins.txt").read_text(), re.M)[1]
    assert checkout.calls("pip")[0].endswith(f"uv=={pinned_uv}")
    options = {"--compile-bytecode", "--constraints=constraints.txt", "--excludes=excludes.txt", "pip", ".[postgres]"}
    assert options <= set(checkout.calls("uv pip")[0].split()[2:])

    assert checkout.script("start", "--help").stderr == ""
    assert checkout.calls() == ["fextask --help"]


@pytest.mark.parametrize("changed", ["pyproject.toml", "constraints.txt", "excludes.txt"])
def test_the_dev_extra_is_added_once_and_then_kept_up_to_date(checkout, changed):
    checkout.script("test")
    checkout.script("start", "--help")
    assert checkout.steps() == ["fextask --help"]

    (checkout.project / changed).write_text("# changed\n")
    checkout.script("start", "--help")
    assert checkout.steps() == ["pip install", "uv pip", "fextask --help"]
    assert checkout.calls("uv pip")[0].endswith("--excludes=excludes.txt pip --editable .[dev]")


def test_the_link_to_the_checkout_can_be_read_in_any_locale_and_after_a_move(checkout):
    checkout.script("start", "--help")
    moved = checkout.project.rename(checkout.home / "moved")
    link = next(moved.glob(".venv/lib/*/site-packages/*.pth"))
    assert (link.parent / link.read_text(encoding="ascii").strip()).resolve() == moved


def test_an_environment_whose_python_is_gone_is_made_again(checkout):
    checkout.script("start", "--help")
    (checkout.project / ".venv/bin/python").unlink()
    checkout.script("start", "--help")
    assert checkout.steps() == [*FIRST_SET_UP, "fextask --help"]


@pytest.mark.parametrize("victim", ["$$", "$PPID"], ids=["uv", "script"])
def test_a_killed_update_is_redone_in_full(checkout, victim):
    checkout.script("start", "--help")
    assert checkout.script("test", KILL=victim).returncode != 0
    assert checkout.calls("pytest") == []
    checkout.script("start", "--help")
    assert "--reinstall" in checkout.calls("uv pip")[0].split()


@pytest.mark.parametrize("step", ["install", "pip"], ids=["getting-uv", "packages"])
def test_a_failed_update_gives_the_remedy_and_spares_what_worked(checkout, step):
    checkout.script("start", "--help")
    done = checkout.script("test", FAIL=step)
    assert done.returncode == 1
    assert "run this again" in done.stderr
    assert "Traceback" not in done.stderr
    checkout.script("start", "--help")
    assert checkout.steps() == ["fextask --help"]
    checkout.script("test")
    assert checkout.steps() == ["pip install", "uv pip", "pytest -n"]


def test_a_second_set_up_waits_for_the_first(checkout):
    gate = checkout.home / "gate"
    os.mkfifo(gate)
    command = [checkout.project / "scripts/start", "--help"]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=checkout.env | {"HOLD": str(gate)}, **options) as first:
        with gate.open("w"):  # opens once the first is installing, and holds it there
            second = subprocess.Popen(command, env=checkout.env, **options)
            said = second.stderr.readline()
        second.communicate(timeout=60)
        first.communicate(timeout=60)
    assert "Setting up" in said
    assert checkout.steps() == [*FIRST_SET_UP, "fextask --help", "fextask --help"]


# System packages


@pytest.mark.parametrize("user_id", [0, 1000])
def test_root_and_passwordless_sudo_install_packages(checkout, user_id):
    checkout.log_in_as(user_id)
    checkout.debian("libgl1", "xvfb")
    write_program(checkout.bin / "sudo", 'shift; exec "$@"')
    assert checkout.script("test").returncode == 0
    assert checkout.calls("apt-get")[-1].endswith("install --yes --no-install-recommends libgl1 xvfb")
    assert bool(checkout.calls("sudo -n")) is (user_id != 0)


def test_start_prints_the_command_and_carries_on_without_trying_apt_every_time(checkout):
    checkout.log_in_as(0)
    checkout.debian("libgl1", "xvfb", apt_works=False)
    for tries_apt in (True, False):
        done = checkout.script("start", "--help")
        assert "apt-get install libgl1\n" in done.stderr
        assert checkout.calls("fextask") == ["fextask --help"]
        assert bool(checkout.calls("apt-get")) is tries_apt


@pytest.mark.parametrize("has_sudo", [True, False])
def test_test_stops_and_leaves_a_password_to_the_user(checkout, has_sudo):
    checkout.log_in_as(1000)
    checkout.debian("xvfb")
    if has_sudo:
        write_program(checkout.bin / "sudo", "exit 1")
    done = checkout.script("test")
    assert done.returncode == 1
    assert "sudo apt-get install xvfb\n" in done.stderr
    assert checkout.calls("apt-get") == checkout.calls("pytest") == []
