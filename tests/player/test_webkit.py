"""The main path in Safari's engine."""

from pathlib import Path

import pytest

from fextask.sessions.tickets.collecting import collect_file
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets
from tests.support.playing import enrolled
from tests.support.webkit_tablet import webkit_tablet
from tests.support.young_child import Child, practice, until


@pytest.mark.slow
def test_a_child_plays_offline_and_the_laptop_collects_it(xvfb, host, db, exported, monkeypatch):
    monkeypatch.setenv("FEXTASK_DB", str(db.path))  # in place of the one that goes with the X server
    [issued] = issue_tickets(db, [enrolled(db, "c1")], TicketRequest([practice()]))
    with webkit_tablet(xvfb) as tablet:
        tablet.go_to(issued.ticket.link(host.address))
        tablet.waits_for("crossOriginIsolated")  # which only the installed player is
        host.stop()
        tablet.reload()
        tablet.shows("Find your picture")
        tablet.overhear()
        Child(tablet, issued.ticket.sign_in).play()
        assert "sound/en/assent.mp3" in tablet.evaluate("overheard.spoken")
        tablet.leave_goodbye()
        tablet.tap("Send results (1 new)")
        [results] = until(lambda: list(Path(xvfb.env["HOME"]).rglob("fextask-results-*.txt")), "the download")
        until(lambda: results.read_bytes().endswith(b"]}"), "the end of the download")
    collect_file(db, results)
    tables = exported()
    assert [(each["child"], each["status"]) for each in tables["sessions"]] == [("c1", "complete")]
    assert [each["trial"] for each in tables["witch_trials"]] == ["1", "2", "3"]
    assert {each["correct"] for each in tables["witch_trials"] if each["outcome"] == "answered"} == {"1"}
