"""One session's results, and the files that a child's page offers."""

from datetime import date
from typing import Any, Literal

import pandas as pd
from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fextask.casework import children
from fextask.casework.consent import require_consent
from fextask.casework.results import load_results
from fextask.console import forms
from fextask.console.downloads import attachment, zipped
from fextask.console.state import child_or_404, console, database
from fextask.exchange.family_export import export_record
from fextask.protocol.load import named_protocols
from fextask.reports.progress import as_html, as_pdf, child_progress
from fextask.reports.summary import flags_in
from fextask.scoring.measures import FLAGS, GROUPS
from fextask.store.children import Child
from fextask.store.consents import log
from fextask.store.session_table import session_frame
from fextask.store.sessions import exclude, latest_unfinished
from fextask.store.tables import Selection

pages = Blueprint("results", __name__, url_prefix="/children/<uuid>")
_COLUMNS = {
    "witch": {
        **{
            "trial": "Trial",
            "practice": "Practice",
            "figure": "Figure",
            "pips": "Pips",
            "arrow": "Arrow",
            "look": "Blue die",
        },
        **{"outcome": "Outcome", "correct": "Right", "move_rt_ms": "Move (ms)", "search_rt_ms": "Search (ms)"},
    },
    "soup": {
        "game": "Game",
        "turn": "Turn",
        "kind": "Question",
        "rolled": "Die",
        "choice": "Choice",
        "bluff": "Bluff",
        "rt_ms": "Time (ms)",
    },
}


@pages.route("/sessions/<visit>", methods=["GET", "POST"])
def session(uuid: str, visit: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    results = load_results(db, Selection([uuid], sessions=[visit]))
    if results.sessions.empty:
        abort(404)
    row = template_rows(results.sessions)[0]
    players = session_frame(db, Selection(sessions=[visit]))["child"]
    registered = [children.find_child(db, code) for code in players.dropna()]
    resumable = _resumable(registered, visit, row["protocol"])
    if forms.posted("resume") and resumable:
        require_consent(db, registered, row["game"])
        options = [
            "--resume",
            *(f"--child={code}" for code in players.dropna()),
            *["--guest"] * bool(players.isna().any()),
        ]
        console().start(child, row["protocol"], options)
        return redirect(url_for("guard.unlock"))
    reason = forms.read("reason", children.clean_reason) if forms.posted("exclude") else None
    if reason or forms.posted("include"):
        exclude(db, visit, row["seat"], reason)
        flash("The session is left out of progress and reports." if reason else "The session counts again.")
        return redirect(request.path)
    columns = _COLUMNS[row["game"]]
    trials = (results.trials if row["game"] == "witch" else results.soup.decisions)[list(columns)]
    return render_template(
        "session.html",
        child=child,
        visit=row,
        resumable=resumable,
        groups=GROUPS,
        scores={each["measure"]: each for each in results.scores.dropna(subset="value").to_dict("records")},
        flags={flag: FLAGS[flag] for flag in flags_in(results.scores["flag"])},
        columns=columns,
        trials=template_rows(trials),
    )


def template_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """With None for an empty cell, since a template would take NaN for true."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _resumable(players: list[Child], visit: str, protocol: str) -> bool:
    """A resume takes the latest unfinished session of a protocol, so only that one offers it."""
    latest = latest_unfinished(database(), protocol, [each.uuid for each in players])
    return protocol in named_protocols() and latest is not None and latest.uuid == visit and not latest.simulated


@pages.get("/report-<any(clinician,parents):audience>.<any(pdf,html):ending>")
def report(uuid: str, audience: Literal["clinician", "parents"], ending: str) -> Response:
    db, child = database(), child_or_404(uuid)
    progress = child_progress(child, load_results(db, Selection([uuid])), console().retests(db), date.today())
    content = as_pdf(progress, audience) if ending == "pdf" else as_html(progress, audience).encode()
    log(db, "report", uuid, audience)
    return attachment(f"report-{audience}-{date.today()}.{ending}", content)


@pages.post("/record")
def record(uuid: str) -> Response:
    child = child_or_404(uuid)
    return zipped("record", lambda folder: export_record(database(), child, folder, overwrite=False))
