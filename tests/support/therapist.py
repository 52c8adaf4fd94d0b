"""A therapist at the console in Chromium. axe-core checks every page that she reaches.

CONSOLE_SHOTS names a folder for a screenshot of each.
"""

import os
import shutil
import threading
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_SHOTS = count(1)


@contextmanager
def chromium(*arguments):
    assert shutil.which("chromium"), "Chromium is missing. On Debian: sudo apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, *arguments])


@contextmanager
def at_the_console(browser, app):
    """Serve the console, and open it with the PIN 4711."""
    state, one_at_a_time = app.extensions["fextask"], threading.Lock()

    def serve(environ, respond):
        with one_at_a_time:
            return app(environ, respond)

    server = make_server("127.0.0.1", 0, serve, threaded=True)
    state.port = server.port
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with browser.new_context(
        viewport={"width": 1200, "height": 760}, base_url=f"http://127.0.0.1:{server.port}"
    ) as tabs:
        she = Hurried(tabs.new_page())
        she.page.goto(f"/?key={state.secret}")
        she.type("PIN", "4711")
        she.page.get_by_role("button", name="Open the console").click()
        she.reads("Caseload")
        yield she
    server.shutdown()
    with one_at_a_time:
        server.server_close()


class Therapist:
    """She uses the keyboard alone."""

    def __init__(self, page):
        self.page, self.axe = page, Axe()

    def reach(self, target):
        expect(target).to_be_visible()
        for _ in range(120):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def type(self, label, text):
        self.reach(self.page.get_by_label(label, exact=True))
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)

    def tick(self, label):
        self.reach(self.page.get_by_label(label))
        self.page.keyboard.press("Space")

    def go(self, role, name):
        self.reach(self.page.get_by_role(role, name=name).first)
        with self.page.expect_navigation(timeout=90_000):
            self.page.keyboard.press("Enter")
        self.look()

    def look(self):
        found = self.axe.run(self.page).response["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ] == []
        if folder := os.environ.get("CONSOLE_SHOTS"):
            self.page.screenshot(
                path=Path(folder, f"{next(_SHOTS):03}-{self.page.title().split(' ·')[0]}.png"), full_page=True
            )


class Hurried(Therapist):
    """She uses the mouse."""

    def reach(self, target):
        target.focus()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)

    def reads(self, *texts):
        for text in texts:
            expect(self.page.get_by_role("main")).to_contain_text(text)

    def misses(self, *texts):
        for text in texts:
            expect(self.page.get_by_role("main")).not_to_contain_text(text)

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name, exact=True).click()
        return download.value
