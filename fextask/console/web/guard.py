"""Who may see the console: this computer's browser, with the launch secret, while it is unlocked."""

from flask import Blueprint, Response, abort, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from fextask.console.state import blind, console
from fextask.console.web.lock import same_secret, to_the_lock

pages = Blueprint("guard", __name__)
_WHILE_LOCKED = ("static", "lock.unlock", "lock.status", "drafts.keep")
# Named one by one, so that a new page is hidden from assessors until somebody decides otherwise.
_FOR_ASSESSORS = (
    "due.index",
    "laptops.index",
    "assessor.index",
    "consent.index",
    "consent.correct",
    "accommodations.index",
    "rig.index",
    "rig.screen",
    "lock.lock",
    "lock.awake",
    "guard.mode",
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; "
    "form-action 'self'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@pages.before_app_request
def admit() -> ResponseReturnValue | None:
    state = console()
    # A page elsewhere can point a name of its own at this address, so the Host must be one of ours.
    if request.host not in (f"127.0.0.1:{state.port}", f"localhost:{state.port}"):
        abort(400, "The console answers only at its own address.")
    if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
        abort(403, "That request came from another site.")
    if "key" in request.args and same_secret(request.args["key"], state.secret):
        session["admitted"] = True
        return redirect(url_for("caseload.index"))
    if not is_admitted():
        abort(403, "Open the console from the fextask shortcut, or with the link that it printed.")
    # The help holds no child's data, so it is always open. Reading it does not put off the lock.
    if request.endpoint in _WHILE_LOCKED or request.blueprint == "help":
        return None
    if state.locked:
        return to_the_lock()
    if request.endpoint != "guard.mode":  # pages ask that on a timer, whether or not anybody is there
        state.keep_awake()
    return None if may_see(request.endpoint) else redirect(url_for("due.index"))


def is_admitted() -> bool:
    """Whether this browser has shown the launch secret."""
    return bool(session.get("admitted"))


def may_see(endpoint: str | None) -> bool:
    return not blind() or endpoint in _FOR_ASSESSORS


@pages.after_app_request
def protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


@pages.get("/mode")
def mode() -> dict[str, bool]:
    """Asked by every page that an assessor may not see, so that it goes when assessor's mode begins."""
    return {"blind": blind()}
