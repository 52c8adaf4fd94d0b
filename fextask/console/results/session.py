"""The page of one session: its scores and trials, how the child took part, and whether it is excluded."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import SelectField, StringField
from wtforms.validators import Length

from fextask.children import details, notes
from fextask.console.results.rows import template_rows
from fextask.console.sessions.resuming import may_resume, resume
from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.document.names import pause_sentence
from fextask.reports.norms import percentile_chapters
from fextask.reports.progress.formats import chapters_html
from fextask.results.loading import load_results
from fextask.results.measures import FOR_ONE_CHILD, flag_meaning, flags_in, for_one_child
from fextask.results.norms.comparing import covers, standing
from fextask.results.norms.files import installed
from fextask.stats.device_kinds import LAPTOP, kind_names
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import exclude
from fextask.studies.exclusions import BY_RULE
from fextask.tasks.catalogue import TASKS

pages = Blueprint("session", __name__, url_prefix="/children/<uuid>")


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


@pages.route("/sessions/<session_uuid>", methods=["GET", "POST"])
def index(uuid: str, session_uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    results = load_results(db, Selection([uuid], sessions=[session_uuid]))
    if results.sessions.empty:
        abort(404)
    row = template_rows(results.sessions)[0]
    if forms.posted("resume"):
        resume(child, row)
        return redirect(url_for("lock.unlock"))
    noted = notes.participation(db, uuid).get(session_uuid)
    took_part = TookPartForm("took_part", obj=noted)
    if took_part.accepted():
        typed = notes.Participation(**took_part.data)
        notes.note_participation(db, child, session_uuid, typed)
        flash("How the child took part is saved." if str(typed) else "Nothing is noted on how the child took part.")
        return redirect(request.path)
    form = ExcludeForm("exclude")
    reason = details.clean_reason(form.data["reason"]) if form.accepted() else None
    if reason or forms.posted("include"):
        exclude(db, session_uuid, row["seat"], reason)
        flash("The session is left out of progress and reports." if reason else "Your exclusion is taken back.")
        return redirect(request.path)
    tables = TASKS[row["game"]].tables
    standings = [standing(each, row, results.scores) for each in installed() if covers(each, row)]
    percentiles = chapters_html("", "", percentile_chapters(standings), simulated=False, fragment=True)
    return render_template(
        "results/session.html",
        child=child,
        form=form,
        row=row,
        by_rule=(row["excluded_reason"] or "").startswith(BY_RULE),
        resumable=may_resume(row),
        tablet=None if row["device_kind"] == LAPTOP else kind_names(row["device_kind"]),
        paused=pause_sentence((row["faults"] or "").split()),
        noted=noted,
        took_part=took_part,
        groups=FOR_ONE_CHILD,
        percentiles=Markup(percentiles.strip()),
        scores={each["measure"]: each for each in for_one_child(results.scores).to_dict("records")},
        flags={flag: flag_meaning(flag, row["game"]) for flag in flags_in(results.scores["flag"])},
        columns=tables.listed,
        trials=template_rows(results.frames[tables.answers][list(tables.listed)]),
    )
