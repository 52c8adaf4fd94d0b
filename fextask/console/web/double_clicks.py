"""If a double click sends a form twice, act on it once and give the same answer again."""

import hashlib

from flask import Blueprint, Response, flash, g, request, session, url_for

from fextask.console.state import Answered, console

pages = Blueprint("double_clicks", __name__)


@pages.before_app_request
def answer_a_repeat() -> Response | None:
    """Each form gets a random field, `once`, when it is shown. So two equal requests in a row are a double click."""
    if request.method != "POST" or request.endpoint == "drafts.keep":
        return None
    collecting = request.endpoint == "collecting.index"  # a second account would say that nothing was new
    files = _digests_of_the_files() if collecting else []
    state, sent = console(), repr((request.path, sorted(request.form.items(multi=True)), files))
    fingerprint = hashlib.sha256(sent.encode()).hexdigest()
    if state.answered and state.answered.fingerprint == fingerprint:
        if "_flashes" not in session:  # the browser gave up on the first answer, cookie and all
            for kind, message in state.answered.messages:
                flash(message, kind)
        first = state.answered.response
        return Response(first.get_data(), first.status, first.headers)
    state.answered = None
    if "once" in request.form and (collecting or not request.files):
        g.fingerprint = fingerprint
    return None


def _digests_of_the_files() -> list[str]:
    digests = []
    for _, file in request.files.items(multi=True):
        digests.append(hashlib.sha256(file.read()).hexdigest())
        file.seek(0)
    return digests


@pages.after_app_request
def remember_the_answer(response: Response) -> Response:
    if request.method != "POST" or (response.location or "").startswith(url_for("lock.unlock")):
        return response
    took_effect = response.location or request.endpoint in ("rig.index", "collecting.index")
    # Entering the example only sets the cookie, which the browser may have dropped with the first answer.
    must_run_again = request.endpoint == "example.enter_or_leave"
    if "fingerprint" in g and took_effect and response.status_code < 400 and not must_run_again:
        copy = Response(response.get_data(), response.status, response.headers.copy())
        console().answered = Answered(g.fingerprint, copy, list(session.get("_flashes", [])))
    return response
