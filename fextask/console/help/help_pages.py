"""The help's routes. They open no database and change nothing in the console, so they work in any state that it is in.

A page's address ends with its file's name, so the manual's own relative links work as they are written.
"""

from pathlib import PurePosixPath

from flask import Blueprint, Response, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from fextask.assets import art_path
from fextask.console.help.contents import FIRST_PAGE, contents, manual_files
from fextask.console.help.files import path_of
from fextask.console.help.rendering import Page, is_ethics_sheet, render_page, text_of

pages = Blueprint("help", __name__, url_prefix="/help")
# Flask would ask Windows' registry, which may be wrong.
_TYPES_SENT_AS_THEY_ARE = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
}


@pages.app_template_global()
def help_url(topic: str | None = None) -> str:
    """A topic is a page under docs/, and perhaps a heading's anchor: "guide/consent.md#withdrawing"."""
    if not topic:
        return url_for("help.page", name=FIRST_PAGE)
    file, _, anchor = topic.partition("#")
    return url_for("help.page", name=f"docs/{file}", _anchor=anchor or None)


@pages.get("/")
def index() -> ResponseReturnValue:
    return redirect(help_url())


@pages.get("/icon.svg")
def icon() -> Response:
    """Without an icon, the browser would ask for /favicon.ico, which counts as use and so puts off the lock."""
    return send_file(art_path("potion_1"), mimetype="image/svg+xml")


@pages.get("/<path:name>")
def page(name: str) -> ResponseReturnValue:
    if name not in manual_files():
        return _with_contents(name, None), 404
    ending = PurePosixPath(name).suffix
    if ending in _TYPES_SENT_AS_THEY_ARE:
        return send_file(path_of(name), mimetype=_TYPES_SENT_AS_THEY_ARE[ending])
    if is_ethics_sheet(name) and ending == ".html":
        return text_of(name)
    return _with_contents(name, render_page(name))


def _with_contents(name: str, shown: Page | None) -> str:
    open_group = next((heading for heading, titles in contents().items() if name in titles), "Guide")
    return render_template(
        "help/page.html",
        name=name,
        page=shown,
        is_sheet=shown and is_ethics_sheet(name),
        contents=contents(),
        open_group=open_group,
    )
