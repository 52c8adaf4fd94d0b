"""Keep the typing in every form through the lock. No form has to ask for this, and no page has to clear up after it.

`static/drafts.js` sends each change here, and puts it back when the page is next shown. A draft goes when its form is
taken, when the user discards it, or when its child is erased.
"""

import json
import re
from contextlib import suppress

from flask import Blueprint, Response, abort, g, request
from markupsafe import Markup
from pydantic import BaseModel, ValidationError

from fextask.console.state import blind, console, database, in_example
from fextask.console.web import forms
from fextask.console.web.unsaved import Page
from fextask.errors import StoreError
from fextask.store.database import Database
from fextask.store.people.children import codes_by_uuid

pages = Blueprint("drafts", __name__)
_ATTRIBUTE = re.compile(r'data-drafts="[^"]*"')


class FormOnPage(BaseModel):
    page: Page
    form: str


class Change(FormOnPage):
    """Without a field, the form's whole draft is discarded."""

    field: str | None = None
    values: list[str] = []


@pages.post("/draft")
def keep() -> tuple[str, int]:
    """This works while locked, as the last letters may arrive just after the lock. It reveals nothing."""
    try:
        change = Change.model_validate(request.get_json())
    except ValidationError:
        abort(400)
    if change.field is None:
        console().unsaved.forget(change.page, change.form)
    else:
        _note_who_is_here()
        console().unsaved.keep(change.page, change.form, change.field, change.values)
    return "", 204


@pages.app_template_global()
def drafts_attribute() -> Markup:
    """For the body of an unlocked page."""
    _notice_erasures()
    page = _this_page()
    found = {"page": page, "forms": console().unsaved.drafts.get(page, {})}
    return Markup('data-drafts="{}"').format(json.dumps(found))


def this_address() -> str:
    return request.full_path.removesuffix("?")


def _this_page() -> Page:
    if blind():
        mode = "assessor"
    elif in_example():
        mode = "example"
    else:
        mode = "own"
    return Page(mode, (request.view_args or {}).get("uuid", ""), this_address())


def _note_who_is_here() -> None:
    """Before the first typing is held, so that `_notice_erasures` can tell who has been erased since."""
    if console().unsaved.is_empty:
        with suppress(StoreError), Database(console().database, write=False) as own:
            console().unsaved.codes = codes_by_uuid(own)


def _notice_erasures() -> None:
    """The database is asked, since a merge or a command can erase a child too. With nothing held, there is no need."""
    if console().unsaved.is_empty or in_example():
        return
    with suppress(StoreError):  # the page that restores a damaged database must still open
        console().unsaved.forget_children_who_left(codes_by_uuid(database()))


def is_held(address: str) -> bool:
    return any(page.address == address for page in console().unsaved.held_pages)


@pages.before_app_request
def note_the_form_that_was_sent() -> None:
    """This is not reached if the console is locked, so a form that the lock turns away keeps its draft."""
    with suppress(ValidationError):  # the script adds this field, and only to forms below the menu
        g.sent_form = FormOnPage.model_validate_json(request.form.get("draft_of", ""))


@pages.before_app_request
def show_a_held_page() -> str | None:
    if request.method != "GET" or not is_held(this_address()):
        return None
    latest_drafts = drafts_attribute()
    for page, html in console().unsaved.held_pages.items():
        if (page.mode, page.address) == (_this_page().mode, this_address()):
            return _ATTRIBUTE.sub(lambda _: latest_drafts, html, count=1)
    return None


@pages.after_app_request
def clear_up_after_a_form(response: Response) -> Response:
    if "sent_form" not in g or response.status_code >= 400:
        return response
    unsaved = console().unsaved
    if not forms.any_refused():
        unsaved.forget(g.sent_form.page, g.sent_form.form)
        unsaved.held_pages.pop(g.sent_form.page, None)
    is_a_page = response.status_code == 200 and not response.direct_passthrough
    has_no_address = request.url_rule is not None and "GET" not in (request.url_rule.methods or ())
    if is_a_page and has_no_address:
        _note_who_is_here()
        unsaved.held_pages[_this_page()] = response.get_data(as_text=True)
    return response
