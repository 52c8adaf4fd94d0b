"""A few rounds of tests/support/full_disk.py."""

import errno
import shutil

import pytest

from tests.support.playing import enrolled, play, protocol

pytest.importorskip("resource", reason="the faults need fork and resource limits")
from benchmarks import faults
from tests.support import full_disk

pytestmark = [
    pytest.mark.linux("fork and resource limits"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


@pytest.mark.parametrize(("kind", "amounts"), [("spss", 0), ("restore-damaged", 1)])
def test_on_a_full_disk_a_command_writes_everything_or_changes_nothing(db, kind, amounts):
    if not faults.can_mount():
        pytest.skip("no tmpfs may be mounted here")
    db.close()
    tally = full_disk.trial(kind, db.path, together=kind != "spss", amounts=amounts)
    assert tally["refused"] and full_disk.failures(tally) == []


def test_the_console_explains_a_download_that_fills_the_disk(db, browser, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    play(db, protocol({"trials": 1}), who=[enrolled(db, "anna")])
    monkeypatch.setattr(shutil, "make_archive", full)
    assert "No space left" in browser.post("/data", form="export", style="csv").text
