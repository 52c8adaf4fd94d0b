"""The launchers, run for real with stand-ins for the download, uv and fextask."""

import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tomllib
from importlib import import_module

import pytest

from tests.support.installing import ROOT, Computer, write_program

pytestmark = pytest.mark.linux("the stand-ins for its programs")

FIRST_START = ["uv run", "uv venv", "uv pip", "fextask console"]


class Laptop(Computer):
    """It has an unzipped download, and neither Python nor git on its PATH."""

    def __init__(self, folder):
        super().__init__(folder, "curl", "gzip", "mktemp", "mv", "rm", "sha256sum", "tar", "uname")
        self.app = self.home / ".local/share/fextask-app"
        self.launcher = self.project / "launchers/fextask-linux.sh"
        self.archive = folder / "uv.tar.gz"
        with tarfile.open(self.archive, "w:gz") as archive:
            for target in (f"{platform.machine()}-unknown-linux-gnu", "aarch64-apple-darwin"):
                archive.add(self.uv, f"uv-{target}/uv")
        pins = self.project / "launchers/support/pins.txt"
        digest = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        pins.write_text(re.sub(r"[0-9a-f]{64}", digest, pins.read_text()))
        self.env["FEXTASK_UV_URL"] = self.archive.as_uri()

    def start(self, *arguments, **env):
        return self.run(self.launcher, *arguments, **env)

    def open_shortcut(self):
        entry = (self.home / "Desktop/fextask.desktop").read_text()
        return self.run(*shlex.split(re.search(r"^Exec=(.*)", entry, re.M)[1]))

    def change_the_download(self):
        (self.project / "fextask").mkdir()
        (self.project / "fextask/new.py").touch()


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path)


@pytest.fixture
def desktop(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return import_module("desktop")


def test_the_first_start_installs_the_pins_and_later_ones_need_no_download(laptop):
    laptop.add_shadow()
    assert laptop.start().returncode == 0
    assert laptop.steps() == FIRST_START
    assert "--constraints=constraints.txt" in laptop.calls("uv pip")[0]
    assert "--excludes=excludes.txt" in laptop.calls("uv pip")[0]
    laptop.archive.unlink()
    assert laptop.start().returncode == 0
    assert laptop.steps() == ["uv run", "fextask console"]


def test_the_folder_and_the_python_can_be_chosen(laptop):
    laptop.start(FEXTASK_APP="my app", FEXTASK_BASE_PYTHON="/my/python")
    assert "--python /my/python " in laptop.calls("uv run")[0]
    assert (laptop.home / "my app/env/bin/python").exists()


def test_a_changed_download_is_installed_again_and_arguments_go_to_fextask(laptop):
    laptop.start()
    laptop.change_the_download()
    assert laptop.start("analyze", FAIL="analyze").returncode == 7
    assert laptop.steps() == ["uv run", "uv pip", "fextask analyze"]


def test_the_shortcut_works_after_a_failed_update_and_once_the_download_is_deleted(laptop):
    laptop.start()
    laptop.change_the_download()
    assert laptop.start(FAIL="pip").returncode == 1
    shutil.rmtree(laptop.project)
    assert laptop.open_shortcut().returncode == 0
    assert laptop.steps() == ["fextask console"]


def test_a_shortcut_that_cannot_be_made_does_not_stop_the_console(laptop):
    (laptop.home / "Desktop").touch()
    assert "No desktop shortcut" in laptop.start().stderr
    assert laptop.steps() == FIRST_START


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda laptop: laptop.archive.write_bytes(laptop.archive.read_bytes() + b"\0"), "expected checksum"),
        (lambda laptop: laptop.archive.unlink(), "Could not download"),
        (lambda laptop: (laptop.bin / "curl").unlink(), "Neither curl nor wget"),
        (lambda laptop: shutil.rmtree(laptop.project / "scripts"), "Unzip the whole download"),
    ],
    ids=["altered", "offline", "no-curl", "incomplete"],
)
def test_a_bad_download_is_explained_and_nothing_is_run_or_kept(laptop, harm, message):
    harm(laptop)
    result = laptop.start()
    assert (result.returncode, laptop.calls(), list(laptop.app.glob("*"))) == (1, [], [])
    assert message in result.stderr


@pytest.mark.parametrize("step", ["run", "venv", "pip", "console"])
def test_an_error_waits_on_screen_and_the_next_start_recovers(laptop, step):
    keyboard, terminal = os.openpty()
    options = {"stdin": terminal, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([laptop.launcher], env=laptop.env | {"FAIL": step}, **options) as process:
        try:
            assert any("again" in line for line in process.stderr)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
        finally:
            os.write(keyboard, b"\n")
        assert process.wait(10) == 1
    os.close(keyboard)
    os.close(terminal)
    assert laptop.start().returncode == 0
    assert laptop.steps()[-1] == "fextask console"


def test_a_double_click_without_a_terminal_opens_one(laptop):
    write_program(laptop.bin / "xterm", 'shift; exec "$@"')
    laptop.start(DISPLAY="stand-in")
    assert laptop.steps() == ["xterm -e", *FIRST_START]


def test_missing_system_packages_are_named_and_the_console_still_opens(laptop):
    laptop.debian("libglu1-mesa")
    assert "apt-get install libglu1-mesa\n" in laptop.start().stderr
    assert (laptop.calls("apt-get"), laptop.calls("fextask")) == ([], ["fextask console"])


def test_the_macos_launcher_uses_the_library_folder(laptop):
    write_program(laptop.bin / "uname", '[ "$1" = -s ] && echo Darwin || echo arm64')
    assert laptop.run(laptop.project / "launchers/fextask-macos.command").returncode == 0
    assert (laptop.home / "Library/Application Support/fextask-app/env/bin/python").exists()


def test_a_change_to_anything_in_the_wheel_brings_a_new_install(desktop):
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]
    watched = desktop.SOURCE_FOLDERS + desktop.SOURCE_FILES + [path.name for path in desktop.REQUIREMENT_FILES]
    assert set(wheel["only-include"]).union(wheel["force-include"]) <= set(watched)


def test_a_mac_gets_a_command_file(laptop, desktop, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        for name in ("HOME", "PATH"):
            patch.setenv(name, laptop.env[name])
        desktop.make_shortcut(["echo", str(laptop.project)])
    write_program(laptop.bin / "echo")
    laptop.run(laptop.home / "Desktop/fextask.command")
    assert laptop.calls() == [f"echo {laptop.project}"]


def test_a_desktop_entry_escapes_what_the_desktop_would_expand(desktop):
    assert 'Exec="/a b/100%%" "\\\\$x"\n' in desktop.desktop_entry(["/a b/100%", "$x"])
