"""A child's overview: start a session, and see their course, progress and sessions so far."""

from datetime import date, datetime

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import SelectField, StringField

from fextask.children.consent import standing
from fextask.children.courses.files import USUAL_COURSE, load_course
from fextask.children.details import find_child
from fextask.children.notes import participation
from fextask.children.phases import overruling_mark
from fextask.console.courses.visits import start_visit
from fextask.console.results.rows import template_rows
from fextask.console.sessions.offered import is_offered, protocol_label
from fextask.console.sessions.resuming import may_resume
from fextask.console.state import child_or_404, console, database, in_example, players_options
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.play.protocol.base import AnyProtocol
from fextask.reports.progress import NO_FONT, as_html, child_progress
from fextask.reports.typesetting import printable
from fextask.results.loading import load_results
from fextask.results.norms.files import installed
from fextask.sessions.booking import require_may_play
from fextask.sessions.caseload import unfinished
from fextask.sessions.visiting import course_in_charge
from fextask.store.people.children import Child
from fextask.store.people.enrolments import study_names
from fextask.store.played.chronology import clock_warning
from fextask.store.played.listing import answered_sessions
from fextask.store.played.selection import Selection
from fextask.studies.leaving import Leaving
from fextask.studies.queries import select_enrolments
from fextask.tasks.protocols import usable_protocols

pages = Blueprint("child", __name__, url_prefix="/children/<uuid>")


class StartForm(forms.Form):
    protocol = SelectField("Protocol")
    partner = StringField("The other child's ID", description="Leave it empty for a guest.")


@pages.app_template_global()
def doubt_about_the_clock() -> str | None:
    return clock_warning(database(), datetime.now().astimezone())


@pages.route("/", methods=["GET", "POST"])
def overview(uuid: str) -> ResponseReturnValue:
    db, child, protocols = database(), child_or_404(uuid), usable_protocols()
    if "visit" in request.form:
        started = start_visit(child, request.form["visit"], show_results=True)
        return redirect(url_for("lock.unlock") if started else request.path)
    form = StartForm()
    labels = {name: protocol_label(name, each) for name, each in protocols.items()}
    form.protocol.choices = labels
    if form.accepted() and _start(form, child, protocols[form.protocol.data]):
        return redirect(url_for("lock.unlock"))
    form.protocol.choices = {name: labels[name] for name, each in protocols.items() if is_offered(name, each)}

    results = load_results(db, Selection([child.uuid]))
    sessions = template_rows(results.sessions)[::-1]
    walk = course_in_charge(db, child, date.today())
    coming = walk.coming if walk else None
    if not form.sent:
        form.protocol.data = coming.remaining[0] if coming else load_course(USUAL_COURSE).course.protocols()[0]
    # The visit's own button resumes its session, and then goes on with the rest.
    stopped = [each.session for each in unfinished(answered_sessions(db, [uuid])[uuid])]
    in_the_visit = coming.resumable.session if coming and coming.resumable else None
    findings = as_html(child_progress(db, child, results, date.today(), installed()), "clinician", fragment=True)
    return render_template(
        "children/child.html",
        child=child,
        form=form,
        sessions=sessions,
        unfinished=[
            row for row in sessions if row["session"] in stopped and row["session"] != in_the_visit and may_resume(row)
        ],
        took_part=participation(db, uuid),
        consent=standing(db, child),
        enrolments=select_enrolments(db, child=uuid),
        studies=study_names(db),
        reasons=Leaving,
        walk=walk,
        coming=coming,
        overruled_by=overruling_mark(db, uuid, walk, date.today()) if walk else None,
        progress=Markup(findings),
        no_font=None if printable(f"{child.name} {child.code} {findings}") else NO_FONT,
    )


def _start(form: StartForm, child: Child, protocol: AnyProtocol) -> bool:
    """Returns whether it started. The checks come first, so that a refusal shows beside its field before the lock."""
    db, playing = database(), [child]
    with form.refusals(beside="protocol"):
        if in_example():
            raise FextaskError("This child is simulated. Add a real child to give a session.")
        require_may_play(db, child, protocol.game)
    if protocol.players > 1 and (form.partner.data or "").strip():
        with form.refusals(beside="partner"):
            partner = find_child(db, form.partner.data or "")
            if partner == child:
                raise FextaskError("That is this child's own ID. Choose another child.")
            require_may_play(db, partner, protocol.game)
            playing.append(partner)
    if not form.errors:
        console().start(["run", *players_options(playing, protocol.players), "--", form.protocol.data], child)
    return not form.errors
