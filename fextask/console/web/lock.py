"""The lock: choosing and typing the PIN, and going back to the page that was open."""

import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from wtforms import PasswordField

from fextask.console.sessions.endings import report_on
from fextask.console.state import console
from fextask.console.web import forms
from fextask.console.web.drafts import is_held, this_address

pages = Blueprint("lock", __name__)
SHORTEST_PIN = 4
TRIES = 5
WAIT_S = 30


class PinForm(forms.Form):
    pin = PasswordField("PIN")


def same_secret(a: str, b: str) -> bool:
    return secrets.compare_digest(a.encode(), b.encode())


@pages.route("/unlock", methods=["GET", "POST"])
def unlock() -> ResponseReturnValue:
    state = console()
    if state.playing:
        return render_template("sessions/playing.html")
    form = PinForm()
    if form.sent:
        if fault := _pin_fault(form.pin.data or ""):
            form.refuse("pin", fault)
        else:
            state.keep_awake()
            return redirect(_after_unlocking())
    return render_template("unlock.html", form=form, choosing=state.pin is None)


def _pin_fault(pin: str) -> str | None:
    state = console()
    if state.pin is None:
        if len(pin) < SHORTEST_PIN:
            return f"Use at least {SHORTEST_PIN} characters."
        state.pin = pin
    if state.clock() < state.no_pins_until:
        return f"Too many wrong tries. Wait {WAIT_S} seconds."
    state.wrong_pins = 0 if same_secret(pin, state.pin) else state.wrong_pins + 1
    if state.wrong_pins >= TRIES:
        state.no_pins_until = state.clock() + WAIT_S
    if state.wrong_pins:
        return "That is not the PIN. If you have forgotten it, close fextask and start it again."
    return None


def _after_unlocking() -> str:
    if launch := console().launch:
        console().launch = None
        return report_on(launch)
    return _page_to_return_to(request.args.get("next")) or url_for("caseload.index")


def _page_to_return_to(address: str | None) -> str | None:
    """Its path and query, if that is a page to come back to, and not a download or something for a script."""
    _, _, path, query, _ = urlsplit(address or "")
    local = f"{path}?{query}" if query else path
    if is_held(local):
        return local
    with suppress(HTTPException):
        endpoint, _ = current_app.url_map.bind("").match(path, "GET")
        is_a_page = "." not in path and not endpoint.startswith(("guard.", "lock.", "help."))
        if is_a_page and path != "/" and not path.startswith("//"):
            return local
    return None


def to_the_lock() -> ResponseReturnValue:
    return redirect(
        url_for("lock.unlock", next=_page_to_return_to(this_address()) or _page_to_return_to(request.referrer))
    )


@pages.post("/lock")
def lock() -> ResponseReturnValue:
    console().unlocked_until = 0.0
    return to_the_lock()


@pages.get("/status")
def status() -> dict[str, bool]:
    """Asked by every open page, so that it hides itself when the console locks. Asking does not put off the lock."""
    return {"locked": console().locked, "playing": console().playing}


@pages.get("/awake")
def awake() -> tuple[str, int]:
    """A page asks for this while someone types or scrolls. Like any other request, it puts off the lock."""
    return "", 204
