"""One session's results, and the files that a child's page offers."""

from datetime import date
from functools import partial
from typing import Any, Literal

import pandas as pd
from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.casework import children
from fextask.casework.measures import FLAGS, FOR_ONE_CHILD, flags_in
from fextask.casework.results import load_results
from fextask.casework.sessions import require_may_play
from fextask.casework.study.exclusions import BY_RULE
from fextask.console import forms
from fextask.console.downloads import written, zipped
from fextask.console.state import child_or_404, console, database, players_options
from fextask.exchange.family_export import export_record
from fextask.reports.progress import write_report
from fextask.store.children import Child
from fextask.store.selection import Selection
from fextask.store.session_table import session_frame
from fextask.store.sessions import exclude, latest_unfinished
from fextask.tasks import TASKS

pages = Blueprint("results", __name__, url_prefix="/children/<uuid>")


class ExcludeForm(forms.Form):
    reason = StringField(
        "Reason",
        [forms.checked_by(children.clean_reason)],
        description="Such as a fire alarm. The trials are kept. Exports carry the reason, so use no names.",
    )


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
        for each in registered:
            require_may_play(db, each, row["game"])
        console().start(child, row["protocol"], ["--resume", *players_options(registered, len(players))])
        return redirect(url_for("guard.unlock"))
    form = ExcludeForm("exclude")
    reason = children.clean_reason(form.data["reason"]) if form.accepted() else None
    if reason or forms.posted("include"):
        exclude(db, visit, row["seat"], reason)
        flash("The session is left out of progress and reports." if reason else "Your exclusion is taken back.")
        return redirect(request.path)
    tables = TASKS[row["game"]].tables
    return render_template(
        "session.html",
        child=child,
        form=form,
        visit=row,
        by_rule=(row["excluded_reason"] or "").startswith(BY_RULE),
        resumable=resumable,
        groups=FOR_ONE_CHILD,
        scores={each["measure"]: each for each in results.scores.dropna(subset="value").to_dict("records")},
        flags={flag: FLAGS[flag] for flag in flags_in(results.scores["flag"])},
        columns=tables.listed,
        trials=template_rows(results.frames[tables.answers][list(tables.listed)]),
    )


def template_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """With None for an empty cell, since a template would take NaN for true."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _resumable(players: list[Child], visit: str, protocol: str) -> bool:
    """A resume takes the latest unfinished session of a protocol, so only that one offers it."""
    latest = latest_unfinished(database(), protocol, [each.uuid for each in players])
    return latest is not None and latest.uuid == visit and not latest.simulated


@pages.get("/report-<any(clinician,parents):audience>.<any(pdf,html):ending>")
def report(uuid: str, audience: Literal["clinician", "parents"], ending: str) -> Response:
    db, child = database(), child_or_404(uuid)
    name = f"report-{audience}-{date.today()}.{ending}"
    return written(name, partial(write_report, db, child, audience))


@pages.post("/record")
def record(uuid: str) -> Response:
    child = child_or_404(uuid)
    return zipped("record", lambda folder: export_record(database(), child, folder, overwrite=False))
