"""Who may see the console: this computer's browser, with the launch secret, while it is unlocked."""

import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from wtforms import PasswordField

from fextask.console.sessions.endings import report_on
from fextask.console.state import blind, console
from fextask.console.web import forms
from fextask.console.web.drafts import is_held, this_address

pages = Blueprint("guard", __name__)
SHORTEST_PIN, TRIES, WAIT_S = 4, 5, 30
_WHILE_LOCKED = ("static", "guard.unlock", "guard.status", "drafts.keep")
# Named one by one, so that a new page is hidden from assessors until somebody decides otherwise.
_FOR_ASSESSORS = (
    "studies.today",
    "studies.laptops",
    "studies.assessor",
    "consent.index",
    "consent.correct",
    "child.accommodations",
    "rig.rig",
    "rig.screen",
    "guard.lock",
    "guard.awake",
    "guard.mode",
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; "
    "form-action 'self'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PinForm(forms.Form):
    pin = PasswordField("PIN")


def _same(a: str, b: str) -> bool:
    return secrets.compare_digest(a.encode(), b.encode())


@pages.before_app_request
def admit() -> ResponseReturnValue | None:
    state = console()
    # A page elsewhere can point a name of its own at this address, so the Host must be one of ours.
    if request.host not in (f"127.0.0.1:{state.port}", f"localhost:{state.port}"):
        abort(400, "The console answers only at its own address.")
    if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
        abort(403, "That request came from another site.")
    if "key" in request.args and _same(request.args["key"], state.secret):
        session["admitted"] = True
        return redirect(url_for("caseload.index"))
    if not session.get("admitted"):
        abort(403, "Open the console from the fextask shortcut, or with the link that it printed.")
    if request.endpoint in _WHILE_LOCKED:
        return None
    if state.locked:
        return _to_the_lock()
    if request.endpoint != "guard.mode":  # a page asks that by itself, so it is not use
        state.keep_awake()
    return None if may_see(request.endpoint) else redirect(url_for("studies.today"))


def may_see(endpoint: str | None) -> bool:
    return not blind() or endpoint in _FOR_ASSESSORS


@pages.after_app_request
def protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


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
    state.wrong_pins = 0 if _same(pin, state.pin) else state.wrong_pins + 1
    if state.wrong_pins >= TRIES:
        state.no_pins_until = state.clock() + WAIT_S
    return (
        "That is not the PIN. If you have forgotten it, close fextask and start it again." if state.wrong_pins else None
    )


def _after_unlocking() -> str:
    launch, console().launch = console().launch, None
    return report_on(launch) if launch else _page(request.args.get("next")) or url_for("caseload.index")


def _page(address: str | None) -> str | None:
    """Its path and query, if that is a page to come back to, and not a download or something for a script."""
    _, _, path, query, _ = urlsplit(address or "")
    local = f"{path}?{query}" if query else path
    if is_held(local):
        return local
    with suppress(HTTPException):
        endpoint, _ = current_app.url_map.bind("").match(path, "GET")
        if not (endpoint.startswith("guard.") or "." in path or path.startswith("//") or path == "/"):
            return local
    return None


def _to_the_lock() -> ResponseReturnValue:
    return redirect(url_for("guard.unlock", next=_page(this_address()) or _page(request.referrer)))


@pages.post("/lock")
def lock() -> ResponseReturnValue:
    console().unlocked_until = 0.0
    return _to_the_lock()


@pages.get("/status")
def status() -> dict[str, bool]:
    """Asked by every open page, so that it hides itself when the console locks. Asking is not use."""
    return {"locked": console().locked, "playing": console().playing}


@pages.get("/mode")
def mode() -> dict[str, bool]:
    """Asked by every page that an assessor may not see, so that it goes when assessor's mode begins."""
    return {"blind": blind()}


@pages.get("/awake")
def awake() -> tuple[str, int]:
    """Typing into a form is use."""
    return "", 204
