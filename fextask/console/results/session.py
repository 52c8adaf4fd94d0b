"""One session's results, and the files that a child's page offers."""

from datetime import date
from functools import partial
from typing import Any, Literal

import pandas as pd
from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask import session as browser_session
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import SelectField, StringField
from wtforms.validators import Length

from fextask.children import details, notes
from fextask.children.consent import missing_scopes
from fextask.console.state import child_or_404, console, database, players_options
from fextask.console.web import forms
from fextask.console.web.downloads import named_for, written, zipped
from fextask.document.phrases import phrases
from fextask.errors import FextaskError
from fextask.exports.family_export import export_record
from fextask.reports.norms import percentile_chapters
from fextask.reports.progress import write_report
from fextask.reports.progress.formats import chapters_html
from fextask.results.loading import load_results
from fextask.results.measures import FOR_ONE_CHILD, flag_meaning, flags_in
from fextask.results.norms.comparing import covers, standing
from fextask.results.norms.files import installed
from fextask.results.session_table import session_frame
from fextask.sessions.booking import require_may_play
from fextask.sessions.caseload import would_resume
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import exclude
from fextask.studies.exclusions import BY_RULE
from fextask.tasks.catalogue import TASKS
from fextask.tasks.games import GAMES

pages = Blueprint("results", __name__, url_prefix="/children/<uuid>")


class ExcludeForm(forms.Form):
    reason = StringField(
        "Reason",
        [forms.checked_by(details.clean_reason)],
        description="Such as a fire alarm. The trials are kept. Exports carry the reason, so use no names.",
    )


class TookPartForm(forms.Form):
    manner = SelectField("How did the child take part?", choices={"": "Not noted"} | notes.MANNERS, default="")
    remark = StringField(
        "Remark",
        [Length(max=notes.MAX_REMARK, message=f"Use at most {notes.MAX_REMARK} characters, or write a note.")],
        filters=[lambda typed: " ".join((typed or "").split())],
        description="Optional. It shows beside the result, and in the report for the file.",
    )


@pages.route("/sessions/<visit>", methods=["GET", "POST"])
def session(uuid: str, visit: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    results = load_results(db, Selection([uuid], sessions=[visit]))
    if results.sessions.empty:
        abort(404)
    row = template_rows(results.sessions)[0]
    if forms.posted("resume"):
        _resume(child, row)
        return redirect(url_for("guard.unlock"))
    noted = notes.participation(db, uuid).get(visit)
    took_part = TookPartForm("took_part", obj=noted)
    if took_part.accepted():
        now = notes.Participation(**took_part.data)
        notes.note_participation(db, child, visit, now)
        flash("How the child took part is saved." if str(now) else "Nothing is noted on how the child took part.")
        return redirect(request.path)
    form = ExcludeForm("exclude")
    reason = details.clean_reason(form.data["reason"]) if form.accepted() else None
    if reason or forms.posted("include"):
        exclude(db, visit, row["seat"], reason)
        flash("The session is left out of progress and reports." if reason else "Your exclusion is taken back.")
        return redirect(request.path)
    tables = TASKS[row["game"]].tables
    standings = [standing(each, row, results.scores) for each in installed() if covers(each, row)]
    percentiles = chapters_html("", "", percentile_chapters(standings), simulated=False, fragment=True)
    return render_template(
        "results/session.html",
        child=child,
        form=form,
        visit=row,
        by_rule=(row["excluded_reason"] or "").startswith(BY_RULE),
        resumable=may_resume(row),
        noted=noted,
        took_part=took_part,
        groups=FOR_ONE_CHILD,
        percentiles=Markup(percentiles.strip()),
        scores={each["measure"]: each for each in results.scores.dropna(subset="value").to_dict("records")},
        flags={flag: flag_meaning(flag, row["game"]) for flag in flags_in(results.scores["flag"])},
        columns=tables.listed,
        trials=template_rows(results.frames[tables.answers][list(tables.listed)]),
    )


def template_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """With None for an empty cell, since a template would take NaN for true."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _players(visit: str) -> tuple[list[Child], int]:
    """The registered children, and the number of people."""
    codes = session_frame(database(), Selection(sessions=[visit]))["child"]
    return [details.find_child(database(), code) for code in codes.dropna()], len(codes)


def may_resume(row: dict[str, Any]) -> bool:
    db, (registered, _) = database(), _players(row["session"])
    consented = not any(missing_scopes(db, each, GAMES[row["game"]].scopes) for each in registered)
    return consented and would_resume(db, row["session"], row["protocol"], registered)


def _resume(child: Child, row: dict[str, Any]) -> None:
    """The button may be on a page that has been open for a while."""
    registered, people = _players(row["session"])
    for each in registered:
        require_may_play(database(), each, row["game"])
    if not would_resume(database(), row["session"], row["protocol"], registered):
        raise FextaskError("That session cannot be resumed now: it is finished, or a later one was begun.")
    options = players_options(registered, people)
    if row["visit"] and (initials := browser_session.get("operator")):  # as typed on the study's page
        options.append(f"--operator={initials}")
    console().start(["run", "--resume", *options, "--", row["protocol"]], child)


@pages.get("/report-<any(clinician,parents):audience>.<any(pdf,html):ending>")
def report(uuid: str, audience: Literal["clinician", "parents"], ending: str) -> Response:
    db, child = database(), child_or_404(uuid)
    language = request.args.get("language", "en")
    which = audience if language == "en" else f"{audience}-{phrases(language).code}"
    name = f"{named_for(child)}-report-{which}-{date.today()}.{ending}"
    return written(name, partial(write_report, db, child, audience, language=language, norms=installed()))


@pages.post("/record")
def record(uuid: str) -> Response:
    child = child_or_404(uuid)
    return zipped(
        f"{named_for(child)}-record", lambda folder: export_record(database(), child, folder, overwrite=False)
    )
