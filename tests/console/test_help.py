"""The manual as pages of the console, and each page's link to it."""

import re
from functools import cache
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from fextask.console.help import files, rendering
from fextask.console.help.contents import contents, manual_files
from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.store.played.sessions import session_lock
from fextask.studies.blinding import set_assessor_mode
from tests.support import ROOT
from tests.support.console import HOME, every_route
from tests.support.playing import enrolled
from tests.support.therapist import Hurried, at_the_console, chromium

TEMPLATES = ROOT / "fextask/console/templates"
GUIDE = "/help/docs/guide/README.md"


@pytest.fixture
def follow(browser):
    """Follow a link within the help, and return its page's HTML, or "" for a picture."""

    @cache
    def fetch(path):
        with browser.get(path, follow_redirects=False) as response:
            assert response.status_code == 200, path
            return response.text if response.mimetype == "text/html" else ""

    def follow(link, found_in):
        address = urlsplit(link)
        page = fetch(address.path)
        assert not address.fragment or f' id="{unquote(address.fragment)}"' in page, f"{link} in {found_in}"
        return page

    return follow


def test_every_page_names_a_topic_that_the_manual_has(follow):
    sources = {path.relative_to(TEMPLATES).as_posix(): path.read_text("utf-8") for path in TEMPLATES.rglob("*.html")}
    pages = [name for name, source in sources.items() if "{% extends" in source and name != "studies/study.html"]
    assert len(pages) > 30
    for name in pages:
        assert re.search(r'{% set help_topic = "[\w/-]+\.md', sources[name]), f"{name} needs a help_topic"
    for name, source in sources.items():
        for topic in re.findall(r'"([\w/-]+\.md[^"]*)"', source):
            follow(f"/help/docs/{topic}", name)


def test_every_page_shows_its_link_and_the_menu_has_the_guide(browser, db, follow):
    anna = enrolled(db, "anna")
    for path in sorted(every_route(browser, anna)):
        if "." not in path and (response := browser.get(path)).mimetype == "text/html" and response.text:
            link = re.search(r'href="([^"]+)" target="_blank"[^>]*>Help with this page<', response.text)[1]
            assert link != GUIDE, path
            follow(link, path)
    assert f'href="{GUIDE}"' in browser.get("/").text


def test_every_link_and_picture_in_the_help_resolves_and_no_page_is_out_of_reach(follow):
    paths = [GUIDE]
    for path in paths:  # it grows as it is read
        page = follow(path, path)
        for tag, link in re.findall(r'<(a|img|link|script)\b[^<>]*? (?:href|src)="([^"]*)"', page):
            if urlsplit(link).scheme:
                assert tag == "a", f"{path} would fetch {link}"
                continue
            target = urljoin(path, link)
            follow(target, path)
            if urlsplit(target).path not in paths:
                paths.append(urlsplit(target).path)
        for file in re.findall(r'data-file="([^"]+)"', page):
            assert (ROOT / file).exists() and not file.endswith(".md"), f"{path} links to {file}, which is not shipped"
        assert "{% " not in page or not path.startswith("/help/ethics/") or path.endswith("README.md")
    assert {f"/help/{name}" for name in manual_files()} <= set(paths)
    listed = {name for titles in contents().values() for name in titles}
    assert {path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md")} <= listed


def test_the_contents_give_the_chapters_in_the_guides_own_order():
    chapters = re.findall(r"\[\d+\. [^]]+\]\((\S+)\)", (ROOT / "docs/guide/README.md").read_text("utf-8"))
    listed = [name.removeprefix("docs/guide/") for name in contents()["Guide"]]
    assert len(chapters) > 10 and [name for name in listed if name in chapters] == chapters


@pytest.mark.parametrize(
    "name",
    [
        "pyproject.toml",
        "fextask/console/server.py",
        "data/example/sessions.csv",
        "docs/../pyproject.toml",
        "docs/%2e%2e/pyproject.toml",
        "docs/guide",
        "docs/guide/nonesuch.md",
    ],
)
def test_nothing_but_the_manual_is_served(browser, name):
    response = browser.get(f"/help/{name}")
    assert response.status_code == 404 and "The manual has no page" in response.text


def test_help_needs_the_launch_secret(stranger):
    assert stranger.get(GUIDE).status_code == 403


def test_help_opens_in_every_state_of_the_console(browser, db):
    def opens():
        return "The therapist's guide</h1>" in browser.get("/help/").text

    set_assessor_mode(db, True)
    assert opens()
    browser.post("/lock")
    assert opens() and "#the-lock" in browser.get("/").text
    with session_lock(db, "any"):
        assert opens() and "#your-controls" in browser.get("/").text
    browser.post("/unlock", pin="4711")
    db.close()
    db.path.write_bytes(db.path.read_bytes()[:5000])
    assert opens() and "#restoring-a-backup" in browser.get("/").text


def test_reading_help_leaves_the_lock_and_a_waiting_message_alone(browser):
    with browser.client.session_transaction(base_url=HOME) as session:
        session["_flashes"] = [("message", "Saved for anna.")]
    browser.now += 599
    for path in (GUIDE, "/help/icon.svg", "/help/nonesuch"):
        with browser.get(path) as response:
            assert "Saved for anna." not in response.text and "Set-Cookie" not in response.headers
    browser.now += 2
    assert "The console is locked" in browser.get("/").text
    assert "Saved for anna." in browser.post("/unlock", pin="4711").text


def test_markdown_comes_out_as_on_github_and_fetches_nothing(tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/sample.md").write_text(
        "# A *sample*\n## 1. Parents' evening?\n## In `[[block]]` & after_all\n## Größe\n## Größe\n## Größe-1\n"
        "![A badge](https://example.invalid/badge.svg) [a test](../tests/conftest.py)\n\n| | |\n|---|---|\n| a | b |\n",
        encoding="utf-8",
    )
    monkeypatch.setattr(files, "shipped_folder", lambda name: tmp_path / name)
    page = rendering.render_page("docs/sample.md")
    assert page.title == "A sample"
    assert list(page.sections) == ["1-parents-evening", "in-block--after_all", "größe", "größe-1", "größe-1-1"]
    shown = BeautifulSoup(page.html, "html.parser")
    assert shown.p.get_text() == "A badge a test" and not shown.find_all(["img", "a", "th"])
    assert [cell.get_text() for cell in shown.find_all("td")] == ["a", "b"]


@pytest.mark.linux("Debian's Chromium")
def test_help_opens_beside_a_half_filled_form_and_passes_axe(db, tmp_path):
    app = create_app(Console(db.path, tmp_path / "example.db", idle_s=600))
    with chromium() as launched, at_the_console(launched, app) as she:
        asked = []
        she.page.context.on("request", lambda request: asked.append(request.url))
        she.page.goto("/study/laptops")
        she.type("Password", "sesame")
        with she.page.expect_popup() as popup:
            she.page.get_by_role("link", name="Help with this page").click()
        reader = Hurried(popup.value)
        expect(reader.page.get_by_role("heading", name="Joining a study")).to_be_in_viewport()
        expect(she.page.get_by_label("Password")).to_have_value("sesame")

        for name in ("docs/games.md", "docs/reference/merging.md"):
            reader.page.goto(f"/help/{name}")
            assert [each["id"] for each in reader.axe.run(reader.page).response["violations"]] == []
            assert reader.page.evaluate("[...document.images].every(picture => picture.naturalWidth > 0)")
        assert {urlsplit(url).hostname for url in asked} == {"127.0.0.1"}
