"""Keep what was typed but not saved, and take a form that is sent twice only once.

Both are held in the console's memory, since a browser would write them to disk.
"""

import hashlib

from flask import Blueprint, Response, flash, g, request, session, url_for

from fextask.console.state import Answered, blind, console

pages = Blueprint("slips", __name__)


@pages.post("/draft")
def keep_draft() -> tuple[str, int]:
    """Taken while locked too, as the last letters may arrive just after the lock. It gives nothing back."""
    typed = request.form.to_dict()
    del typed["csrf_token"]
    console().drafts.setdefault(typed.pop("page", ""), {}).update(typed)
    return "", 204


@pages.app_template_global()
def drafts() -> dict[str, str]:
    return {} if blind() else console().drafts.get(request.path, {})


def forget_drafts(about: str) -> None:
    """On every page whose address holds this UUID."""
    console().drafts = {page: typed for page, typed in console().drafts.items() if about not in page}


@pages.before_app_request
def answer_a_repeat() -> Response | None:
    """Each form that a page shows has its own `once`, so the same twice running is a double click."""
    if request.method != "POST" or request.endpoint == "slips.keep_draft":
        return None
    state, sent = console(), repr((request.path, list(request.form.items(multi=True))))
    fingerprint = hashlib.sha256(sent.encode()).hexdigest()
    if state.answered and state.answered.fingerprint == fingerprint:
        if "_flashes" not in session:  # the browser gave up on the first answer, cookie and all
            for kind, message in state.answered.messages:
                flash(message, kind)
        first = state.answered.response
        return Response(first.get_data(), first.status, first.headers)
    state.answered = None
    if "once" in request.form and not request.files:
        g.fingerprint = fingerprint
    return None


@pages.after_app_request
def remember_the_answer(response: Response) -> Response:
    if request.method != "POST" or (response.location or "").startswith(url_for("guard.unlock")):
        return response
    if response.location:  # the form was taken
        for name in request.form:
            console().drafts.get(request.path, {}).pop(name, None)
    took_effect = response.location or request.endpoint == "tools.rig"
    in_the_cookie = request.endpoint == "caseload.example"  # which only a second run would set again
    if "fingerprint" in g and took_effect and response.status_code < 400 and not in_the_cookie:
        copy = Response(response.get_data(), response.status, response.headers.copy())
        console().answered = Answered(g.fingerprint, copy, list(session.get("_flashes", [])))
    return response
