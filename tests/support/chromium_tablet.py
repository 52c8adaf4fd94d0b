"""The player in Chromium with a touch screen, and a look at all that it has stored."""

import base64
import gzip
import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pyrage
from playwright.sync_api import sync_playwright

from fextask.stages.browser.journal import Results
from tests.support.therapist import QUIET
from tests.support.tickets import KEY, PIN
from tests.support.young_child import PATIENCE_S, Child

OVERHEARING = Path(__file__).with_name("overhearing.js").read_text("utf-8")
IPAD = {"viewport": {"width": 1080, "height": 810}, "has_touch": True}
AT_REST = "button:text-matches('^(For adults|Für Erwachsene)$')"
_STORED = """async () => {
  const result = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const stored = {};
  for (const { name } of await indexedDB.databases()) {
    const db = await result(indexedDB.open(name));
    const reading = db.transaction(db.objectStoreNames);
    for (const store of db.objectStoreNames) stored[store] = await result(reading.objectStore(store).getAll());
    db.close();
  }
  stored.device = stored.device?.filter((value) => !Array.isArray(value)); // random bytes that test for room
  return stored;
}"""
_SHIFT_DATE = """(() => {
  const Real = (window.RealDate ??= Date);
  const now = () => Real.now() + AHEAD_MS;
  window.Date = class extends Real {
    constructor(...given) { super(...(given.length ? given : [now()])); }
    static now = now;
  };
})()"""


class ChromiumTablet:
    def __init__(self, context, host):
        self.context, self.host = context, host
        self.errors = []
        context.set_default_timeout(PATIENCE_S * 1000)
        context.add_init_script(OVERHEARING)
        self.page = context.pages[0] if context.pages else context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self):
        self.page.goto(self.host.address)
        self.page.locator(AT_REST).wait_for()

    def reload(self):
        self.page.reload()
        self.page.locator(AT_REST).wait_for()

    def take(self, ticket):
        """By its link. Returns the child whose ticket it is."""
        self.page.goto(ticket.link(self.host.address))
        self.page.wait_for_function("() => !location.hash && document.querySelector('.children')")
        return Child(self, ticket.sign_in)

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        self.button(name).tap()

    def touch(self, x, y):
        self.page.touchscreen.tap(x, y)

    def shows(self, text):
        self.page.get_by_text(text).first.wait_for()

    def type_pin(self, pin=PIN):
        for digit in pin:
            self.tap(digit)

    def open_adults_page(self):
        self.tap("For adults")
        self.type_pin()
        self.shows("Children on this device")

    def leave_goodbye(self):
        """On a slow machine it may leave by itself first."""
        self.page.locator(f"[aria-label=Back], {AT_REST}").first.wait_for()
        self.evaluate("document.querySelector('[aria-label=Back]')?.click()")
        self.page.locator(AT_REST).wait_for()

    def resize(self, width, height):
        self.evaluate("document.fullscreenElement && document.exitFullscreen()")  # Chromium cannot resize it otherwise
        self.page.set_viewport_size({"width": width, "height": height})

    def put_clock_ahead(self, by):
        """Of the real time, on this page and on those that follow."""
        script = _SHIFT_DATE.replace("AHEAD_MS", str(by.total_seconds() * 1000))
        self.page.add_init_script(script)
        self.page.evaluate(script)

    def send_results(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Send results").tap()
        self.shows("The file is on its way")
        return download.value

    def stored(self):
        """By the name of each store in IndexedDB."""
        return self.page.evaluate(_STORED)

    def sessions(self):
        return [each["played"] for each in sorted(self.stored()["sessions"], key=lambda each: each["number"])]

    def outcomes(self):
        changes = [change for entry in self.stored()["entries"] for change in entry.get("changes", [])]
        return [change["values"]["outcome"] for change in changes if change["table"] == "witch_responses"]

    def has_finished(self, trials, beginning_with):
        """Whether its only session is complete, and has each trial once."""
        outcomes = self.outcomes()
        is_complete = [each["status"] for each in self.sessions()] == ["complete"]
        return is_complete and len(outcomes) == trials and outcomes[: len(beginning_with)] == beginning_with

    def notes(self):
        return [entry["what"] for entry in self.stored()["entries"] if entry["kind"] == "noted"]


@contextmanager
def tablet_in(browser, host, **options):
    """One that has never had the player. Any error that the page did not catch fails the test."""
    with browser.new_context(**IPAD | options) as context:
        tablet = ChromiumTablet(context, host)
        yield tablet
        assert tablet.errors == []


@contextmanager
def tablet_with_disk(folder, host, *arguments):
    """A browser of its own, which keeps its data in that folder."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            folder, executable_path=shutil.which("chromium"), args=[*QUIET, *arguments], **IPAD
        )
        yield ChromiumTablet(context, host)


def unsealed(content, keys=(KEY,)):
    """Each ticket's part of a file of results."""
    sealed = [base64.b64decode(part["sealed"]) for part in json.loads(content)["parts"]]
    return [Results.model_validate_json(gzip.decompress(pyrage.decrypt(each, list(keys)))) for each in sealed]
