"""A new version of the player is taken whole, and only between sessions."""

import shutil

import pytest

from fextask.sessions.tickets.voices import voice_file
from player.building import site
from tests.support.chromium_tablet import tablet_in
from tests.support.player import FOLDER, hosted
from tests.support.voices import record
from tests.support.young_child import quick_ticket

pytestmark = [pytest.mark.linux("Chromium and Node.js"), pytest.mark.slow]
LOOK_FOR_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((resolve) => { worker.onstatechange = resolve; });
  return worker?.state ?? "redundant";
}"""


@pytest.fixture
def root(built_player, tmp_path):
    return shutil.copytree(built_player, tmp_path / "host")


@pytest.fixture
def host(root):
    with hosted(root) as serving:
        yield serving


def test_an_update_waits_until_it_is_whole_and_nobody_is_playing(tablet, root, monkeypatch):
    monkeypatch.setattr(site, "__version__", "99.0")
    newer = site.site_files()
    record("de", ["hand"])
    tablet.tap("Add a ticket")
    tablet.page.get_by_label("paste the link").fill(voice_file("de"))
    tablet.tap("Add a ticket")
    tablet.shows("Voice added")
    child = tablet.take(quick_ticket())
    old_caches = tablet.evaluate("caches.keys()")

    (root / FOLDER / "service-worker.js").write_bytes(newer["service-worker.js"])
    assert tablet.page.evaluate(LOOK_FOR_UPDATE) == "redundant"
    tablet.reload()
    tablet.open_adults_page()
    assert "99.0" not in tablet.page.get_by_text("Version").inner_text()
    tablet.tap("Back")

    child.start()
    earlier = child.play_some()
    tablet.evaluate("window.isTheSamePage = true")
    site.write_site(newer, root / FOLDER)
    assert tablet.page.evaluate(LOOK_FOR_UPDATE) == "installed"
    tablet.host.stop()
    child.stop()
    assert tablet.evaluate("window.isTheSamePage")

    with tablet.page.expect_navigation():
        tablet.leave_goodbye()
    tablet.open_adults_page()
    tablet.shows("Version 99.0")
    tablet.shows("Deutsch. Recorded lines: 1.")
    [cache] = tablet.evaluate("caches.keys()")
    assert cache not in old_caches
    tablet.tap("Back")
    child.play()
    assert tablet.has_finished(3, beginning_with=earlier)


def test_a_first_download_that_fails_can_be_tried_again(chrome, host, root):
    archive = root / FOLDER / "python.zip"
    whole = archive.read_bytes()
    archive.write_text("<h1>Log in to the school's network</h1>")
    with tablet_in(chrome, host) as tablet:
        tablet.page.goto(quick_ticket().link(host.address))
        tablet.shows("could not be downloaded")
        archive.write_bytes(whole)
        tablet.tap("Try again")
        tablet.button("yellow fox").wait_for()
