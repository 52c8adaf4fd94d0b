"""How the console learns what became of a command that it ran."""

import stat
import sys
import tempfile

import pytest

from fextask.console.jobs import CRASHED, Job
from fextask.errors import RESULT_FILE_VARIABLE

RESULT_FILE = f"import os, sys; result = open(os.environ['{RESULT_FILE_VARIABLE}'], 'w')"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_a_refusal_is_read_whole_whatever_the_code_page_and_leaves_no_file(db, temporary, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    job = Job(db.path, ["run", "--guest", "prüfung"])
    job.process.wait(60)
    [result] = temporary.glob("*/result.json")
    assert sys.platform == "win32" or stat.S_IMODE(result.parent.stat().st_mode) == 0o700
    assert "prüfung" in job.failure()
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("program", "failure", "logged"),
    [
        ("import sys; print('chatter', file=sys.stderr)", None, False),
        ("raise RuntimeError('chatter')", CRASHED, True),
        (f"""{RESULT_FILE}; result.write('{{"refusal": "No'); sys.exit('chatter')""", CRASHED, True),
        (rf"""{RESULT_FILE}; result.write(r'{{"refusal": "No.\nMore."}}'); sys.exit('chatter')""", "No.", False),
    ],
    ids=["success", "crash", "result cut short", "refusal"],
)
def test_only_a_crash_is_logged_with_what_it_printed(db, temporary, monkeypatch, caplog, program, failure, logged):
    monkeypatch.setattr("fextask.console.jobs.command", lambda *_: [sys.executable, "-c", program])
    job = Job(db.path, [])
    job.process.wait(60)
    assert job.failure() == failure
    assert ("chatter" in caplog.text) == logged
    assert list(temporary.iterdir()) == []


def test_a_command_still_gives_its_refusal_if_the_console_has_gone(fextask, tmp_path, monkeypatch):
    monkeypatch.setenv(RESULT_FILE_VARIABLE, str(tmp_path / "gone" / "result.json"))
    assert "nonesuch" in fextask("protocol", "show", "nonesuch", refused=True)
