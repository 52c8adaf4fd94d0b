"""The console through Flask's test client."""

import html
import io
import re

import pytest

from fextask.console.server import create_app
from fextask.console.state import Console

NAME = 'Zoë <b>#"O\'Neil"'
HOME = "http://127.0.0.1:8123"


class Browser:
    def __init__(self, state):
        self.state, self.now = state, 1000.0
        state.clock = lambda: self.now
        self.app = create_app(state)
        self.app.config["PROPAGATE_EXCEPTIONS"] = True
        self.client = self.app.test_client()

    def get(self, path, **options):
        return self.client.get(path, **{"base_url": HOME, "follow_redirects": True} | options)

    def post(self, path, headers=None, **fields):
        token = re.search(r'name="csrf_token" value="([^"]+)"', self.get("/").text)[1]
        return self.client.post(
            path, base_url=HOME, data={"csrf_token": token} | fields, headers=headers, follow_redirects=True
        )


@pytest.fixture
def stranger(db, tmp_path):
    return Browser(Console(db.path, tmp_path / "example.db", idle_s=600, port=8123))


@pytest.fixture
def browser(stranger):
    stranger.get(f"/?key={stranger.state.secret}")
    stranger.post("/unlock", pin="4711")
    return stranger


def every_route(browser, child):
    """Apart from the help, which is open while the console is locked and holds nothing from the database."""
    values = {
        "uuid": child.uuid,
        "session_uuid": "x",
        "entry": "x",
        "number": 0,
        "audience": "parents",
        "ending": "pdf",
        "name": "witch-demo",
        "code": "en",
        "line": "hand",
        "filename": "lock.js",
    }
    return {
        rule.build({name: values[name] for name in rule.arguments})[1]
        for rule in browser.app.url_map.iter_rules()
        if "GET" in rule.methods and not rule.endpoint.startswith("help.")
    }


def opened(path):
    browser = Browser(Console(path, path.with_name("example.db"), idle_s=600, port=8123))
    browser.get(f"/?key={browser.state.secret}")
    browser.post("/unlock", pin="4711")
    return browser


def import_table(browser, content, name="table.csv", **choices):
    """Preview a table and, if that can be done, confirm it. Returns the last page's text."""
    preview = browser.post("/import/preview", table=(io.BytesIO(content), name), **choices).text
    if 'value="confirm"' not in preview:
        return html.unescape(preview)
    return html.unescape(browser.post("/import/confirm", **hidden_fields(preview), **choices, form="confirm").text)


def hidden_fields(page):
    return {name: html.unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', page)}
