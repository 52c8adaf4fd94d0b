"""Every screen around the game, at every size. PLAYER_SHOTS names a folder for a screenshot of each."""

import os
from datetime import date
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from fextask.play.records import Settings
from fextask.sessions.tickets.voices import voice_file
from fextask.stages.browser.ticket import ANIMALS, COLOURS, SignIn
from player.building.assets import own_words
from tests.support.chromium_tablet import tablet_in, tablet_with_disk
from tests.support.tickets import CODE, offer
from tests.support.voices import record
from tests.support.young_child import assessment, practice, quick_ticket

pytestmark = [pytest.mark.linux("Chromium and Node.js"), pytest.mark.slow]
SIZES = {
    "ipad": (1080, 810),
    "ipad-upright": (810, 1080),
    "android": (962, 601),
    "phone": (844, 390),
    "small-phone": (740, 360),
    "phone-upright": (390, 844),
}
NO_LONG_TIMERS = """() => { // or the goodbye would leave by itself
  const set = setTimeout;
  window.setTimeout = (callBack, ms) => (ms < 10_000 ? set(callBack, ms) : 0);
}"""
FAULTS = """async (mayScroll) => {
  await Promise.all([...document.images].map((image) => image.decode()));
  const faults = [];
  const screen = document.getElementById("screen");
  if (screen.scrollWidth > screen.clientWidth) faults.push("it is too wide");
  if (!mayScroll && screen.scrollHeight > screen.clientHeight) faults.push("it needs scrolling");
  const parts = [...screen.querySelectorAll("button, p")].filter((part) => part.offsetWidth);
  for (const [n, part] of parts.entries()) {
    const name = part.ariaLabel ?? part.textContent;
    const box = part.getBoundingClientRect();
    if (part.matches("button") && Math.min(box.width, box.height) < 44) faults.push(`${name} is too small`);
    for (const other of parts.slice(0, n).map((each) => each.getBoundingClientRect())) {
      const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
      if (across > 1 && down > 1) faults.push(`${name} overlaps something`);
    }
  }
  return faults;
}"""


class Inspector:
    def __init__(self, page, language):
        self.page, self.language = page, language
        self.faults = []
        self._seen = 0

    def look(self, screen, may_scroll=False, scrolled_to=None):
        self._seen += 1
        self.page.evaluate("document.fullscreenElement && document.exitFullscreen()")
        for size, (width, height) in reversed(SIZES.items()):
            self.page.set_viewport_size({"width": width, "height": height})
            self.faults += [f"{screen}, {size}: {fault}" for fault in self.page.evaluate(FAULTS, may_scroll)]
            if scrolled_to:
                scrolled_to.evaluate("(part) => part.scrollIntoView({ block: 'center' })")
            self.keep_picture(size, screen)
        for found in Axe().run(self.page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                self.faults.append(f"{screen}: {found['id']} at {found['nodes'][0]['html']}")
        if self.page.locator("html").get_attribute("lang") != self.language:
            self.faults.append(f"{screen}: a screen reader would speak it in another language")

    def keep_picture(self, size, screen):
        if folder := os.environ.get("PLAYER_SHOTS"):
            self.page.screenshot(path=Path(folder, f"{size}-{self.language}-{self._seen:02}-{screen}.png"))


def class_of(count, language):
    """The first child may play alone or be assessed, the second's ticket has run out, and the rest need an adult."""
    either = [offer(0, needs_adult=True, days_a_week=1), offer(1)]
    return [
        quick_ticket(
            assessment(),
            practice(1),
            offers=[offer(0, needs_adult=True)] if number else either,
            sign_in=SignIn(animal=ANIMALS[number % 16], colour=COLOURS[(number + number // 16) % 4], code=CODE),
            settings=Settings(language),
            expires=date(2020, 9, 30) if number == 1 else date(2100, 9, 30),
        )
        for number in range(count)
    ]


@pytest.mark.parametrize("language", ["en", "de"])
def test_nothing_overlaps_or_is_too_small_and_a_child_never_scrolls(chrome, host, language):
    words = own_words()[language]
    words = words["adult"] | words["speech"]
    tickets = class_of(30, language)
    with tablet_in(chrome, host, locale=language) as tablet:
        inspector = Inspector(tablet.page, language)

        def tap(key):
            tablet.tap(words[key])

        def look(screen, showing, may_scroll=False):
            tablet.shows(words[showing].partition("{")[0])
            inspector.look(screen, may_scroll)

        def paste(text):
            tablet.page.get_by_label(words["paste"]).fill(text)
            tap("add_ticket")

        def open_adults_page():
            tap("for_adults")
            tablet.type_pin()

        tablet.open()
        look("welcome", "about")
        tap("try_others")
        look("games", "back", may_scroll=True)
        tap("back")
        tap("add_ticket")
        paste(tickets[0].link("")[:-9])
        look("add-ticket", "ticket_damaged", may_scroll=True)
        tap("back")
        child = tablet.take(tickets[0])
        look("one-child", "tickets_added")

        tablet.tap(child.picture)
        tablet.tap(CODE[1])
        look("code", "tap_code")
        child.tap_code([CODE[0], CODE[2]])
        look("wrong-code", "code_again")
        child.tap_code(CODE)
        look("alone-or-not", "with_adult")
        tap("with_adult")
        tablet.type_pin("0000")
        look("pin", "wrong_pin")
        tap("back")
        child.sign_in()
        tap("play")
        tablet.page.evaluate(NO_LONG_TIMERS)
        child.agree()
        child.finish()
        tablet.button(words["back"]).wait_for()
        inspector.look("goodbye")
        tablet.reload()

        for count in (8, 30):
            open_adults_page()
            tap("add_ticket")
            paste("\n".join(ticket.link("") for ticket in tickets[:count]))
            look(f"adults-{count}", "tickets_added", may_scroll=True)
            tap("back")
            look(f"{count}-children", "find_picture")
        tablet.page.locator("footer button").first.tap()
        look("sent", "sent")
        tablet.take(tickets[1]).sign_in()
        look("expired", "ticket_expired")
        tap("back")
        open_adults_page()
        tablet.button(words["wipe"]).first.tap()
        look("wipe", "wipe_yes")
        tap("back")
        tablet.shows(words["children"])
        tap("back")
        tablet.take(tickets[2]).sign_in()
        look("pin-for-assessment", "adult_pin")
        tablet.evaluate("() => { navigator.storage.estimate = async () => ({ quota: 1, usage: 1 }); }")
        tap("back")
        look("full", "storage_full")
        tablet.page.goto(f"{host.address}#try=witch-demo")
        look("try", "tap_to_begin")
        tablet.resize(*SIZES["phone-upright"])
        tablet.touch(3, 3)
        tablet.shows(words["turn_sideways"])
        inspector.keep_picture("phone-upright", "turn")
    assert inspector.faults == []


def test_the_camera_and_the_screens_on_which_nobody_can_play_need_no_scrolling(tmp_path, host):
    camera = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
    faults = []
    with tablet_with_disk(tmp_path, host, *camera) as tablet:

        def look(page, screen, showing):
            page.get_by_text(showing).wait_for()
            inspector = Inspector(page, "en")
            inspector.look(screen)
            faults.extend(inspector.faults)

        def look_in_a_new_tab(screen, showing, script=""):
            with tablet.context.new_page() as page:
                page.add_init_script(script)
                page.goto(host.address)
                look(page, screen, showing)

        look_in_a_new_tab(
            "downloading", "Getting the", "navigator.serviceWorker.register = () => new Promise(() => {})"
        )
        look_in_a_new_tab("too-old", "cannot run the games", "delete window.OffscreenCanvas")
        tablet.open()
        look_in_a_new_tab("second-tab", "already open")
        tablet.tap("Add a ticket")
        tablet.tap("Scan the card")
        video = tablet.page.wait_for_function("() => (v => v?.videoWidth && v)(document.querySelector('video'))")
        look(tablet.page, "camera", "Hold the card")
        tablet.tap("Back")
        tablet.page.wait_for_function("(video) => !video.srcObject.active", arg=video)
        tablet.page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }")
        tablet.page.reload()
        look(tablet.page, "no-storage", "does not let fextask keep")
    assert faults == []


def test_the_screens_for_voices(tablet):
    record("de", ["hand", "tap_code"])
    inspector = Inspector(tablet.page, "en")
    tickets = [*class_of(3, "en")[:2], *class_of(3, "es")[2:]]
    tablet.tap("Add a ticket")
    for text, screen, showing in [
        (voice_file("de")[:-40], "damaged-voice", "cut short or damaged"),
        (voice_file("de") + "\n".join(each.link("") for each in tickets), "voice-added", "Voice added"),
    ]:
        tablet.page.get_by_label("paste the link").fill(text)
        tablet.tap("Add a ticket")
        tablet.shows(showing)
        inspector.look(screen, may_scroll=screen == "damaged-voice")
    tablet.open_adults_page()
    inspector.look("voices", may_scroll=True, scrolled_to=tablet.button("Remove the voice"))
    tablet.tap("Remove the voice")
    tablet.shows("To get it back")
    inspector.look("remove-voice")
    assert inspector.faults == []
