"""Whatever happens to the tablet in mid-session, the trials that were played are kept, and the child can go on."""

import os
import signal
from contextlib import suppress
from datetime import timedelta

import psutil
import pytest

from tests.support.chromium_tablet import tablet_in, tablet_with_disk, unsealed
from tests.support.young_child import Child, practice, quick_ticket, until

pytestmark = [pytest.mark.linux("Chromium and Node.js"), pytest.mark.slow]
HOLD_UP_WRITING = """async () => {
  const [{ name }] = await indexedDB.databases();
  const opened = await new Promise((resolve) => { indexedDB.open(name).onsuccess = resolve; });
  const store = opened.target.result.transaction("entries", "readwrite").objectStore("entries");
  const hold = () => { if (!window.letGo) store.count().onsuccess = hold; };
  hold();
}"""
AFTER_FRAMES = "async (count) => { while (count--) await new Promise(requestAnimationFrame); }"
# A headless page is never really hidden.
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def asked_whether_to_go_on(child):
    return until(lambda: child.look().kind == "choice", "the pause")


def test_the_next_trial_waits_until_the_last_is_stored_and_lapses_spoil_it(tablet):
    child = tablet.take(quick_ticket(practice(8)))  # with some to spare, since a busy machine spoils them too
    child.start()
    lapses = [
        ("player_left", lambda: [tablet.page.evaluate(SET_HIDDEN, hidden) for hidden in (True, False)]),
        ("player_left", lambda: tablet.evaluate("dispatchEvent(new Event('blur'))")),
        ("screen_turned", lambda: tablet.resize(810, 1080)),
    ]
    for note, happen in lapses:
        noted, spoiled = tablet.notes().count(note), tablet.outcomes().count("spoiled")
        happen()
        asked_whether_to_go_on(child)
        assert tablet.notes().count(note) > noted
        assert tablet.outcomes().count("spoiled") > spoiled
        child.reach("question")

    tablet.page.evaluate(HOLD_UP_WRITING)
    child.answer(child.reach("question"))
    until(lambda: tablet.evaluate("overheard.asked") == "keep", "the trial to be handed over")
    flips = tablet.evaluate("overheard.flips")
    tablet.page.evaluate(AFTER_FRAMES, 40)  # the gap between trials has 6
    assert tablet.evaluate("[overheard.asked, overheard.flips]") == ["keep", flips]
    tablet.evaluate("window.letGo = true")
    child.finish()
    assert tablet.has_finished(8, beginning_with=["spoiled"] * 3)


def test_a_browser_that_is_killed_resumes_offline(tmp_path, host):
    ticket = quick_ticket()
    with tablet_with_disk(tmp_path / "disk", host) as tablet:
        tablet.open()
        child = tablet.take(ticket)
        child.start()
        earlier = child.play_some()
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if f"--user-data-dir={tmp_path / 'disk'}" in " ".join(process.cmdline()):
                    os.kill(process.pid, signal.SIGKILL)
        with suppress(Exception):
            tablet.page.wait_for_event("close", timeout=5000)
        assert tablet.page.is_closed()
    host.stop()
    with tablet_with_disk(tmp_path / "disk", host) as tablet:
        tablet.open()
        assert tablet.outcomes() == earlier
        Child(tablet, ticket.sign_in).play()
        assert tablet.has_finished(3, beginning_with=earlier)


def test_a_game_that_was_left_for_long_is_not_there_for_the_next_child(tablet):
    child = tablet.take(quick_ticket())
    child.start()
    earlier = child.play_some()
    tablet.page.evaluate(SET_HIDDEN, True)
    asked_whether_to_go_on(child)
    tablet.put_clock_ahead(timedelta(minutes=11))
    with tablet.page.expect_navigation():
        tablet.page.evaluate(SET_HIDDEN, False)
    child.play()
    assert tablet.has_finished(3, beginning_with=earlier)


def test_a_full_device_says_so_before_a_child_plays_and_still_sends(tablet):
    child = tablet.take(quick_ticket())
    child.start()
    earlier = child.play_some()
    origin = tablet.evaluate("location.origin")
    devtools = tablet.context.new_cdp_session(tablet.page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    tablet.reload()

    def is_said_to_be_full():
        """Chromium goes by the room that it last measured for half a minute."""
        tablet.tap("For adults")
        tablet.tap("Back")
        tablet.button("For adults").wait_for()
        return tablet.page.get_by_text("too full").is_visible()

    until(is_said_to_be_full, "the warning")
    assert not tablet.button(child.picture).is_visible()
    [results] = unsealed(tablet.send_results().path().read_bytes())
    assert len(results.journals[0].entries) == len(tablet.stored()["entries"])

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    tablet.tap("Try again")
    child.play()
    assert tablet.has_finished(3, beginning_with=earlier)


def test_storage_that_fails_in_mid_session_loses_nothing_earlier(tablet):
    child = tablet.take(quick_ticket())
    child.start()
    earlier = child.play_some()
    tablet.evaluate("""() => {
      window.add = IDBObjectStore.prototype.add;
      IDBObjectStore.prototype.add = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    child.finish()
    tablet.shows("too full")
    assert tablet.outcomes() == earlier
    assert tablet.sessions()[0]["entries"] == len(tablet.stored()["entries"])

    tablet.evaluate("() => { IDBObjectStore.prototype.add = window.add; }")
    tablet.tap("Try again")
    child.play()
    assert tablet.has_finished(3, beginning_with=earlier)


def test_a_browser_that_forbids_storage_says_so(chrome, host):
    with tablet_in(chrome, host) as tablet:
        tablet.page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }")
        tablet.page.goto(quick_ticket().link(host.address))
        tablet.shows("does not let fextask keep results")
        assert not tablet.button("yellow fox").is_visible()


def test_a_second_tab_waits_for_the_first_and_keeps_its_ticket(tablet):
    second = tablet.context.new_page()
    second.goto(quick_ticket().link(tablet.host.address))
    second.get_by_text("already open in another tab").wait_for()
    assert tablet.stored()["tickets"] == []
    tablet.page.close()
    second.get_by_role("button", name="Try again").tap()
    second.get_by_role("button", name="yellow fox").wait_for()
