"""One child's pages: their progress and next session, consent, notes, and how their sessions are given."""

from datetime import date
from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from fextask.assets.language import language_folders
from fextask.casework import children, outcomes
from fextask.casework import consent as consents
from fextask.casework.course import COURSE, next_in_course
from fextask.casework.results import load_results
from fextask.casework.study.placing import settings_for
from fextask.console import forms
from fextask.console.results import template_rows
from fextask.console.state import child_or_404, console, database, in_example
from fextask.errors import FextaskError
from fextask.exchange.cells import typed_number
from fextask.protocol.load import load_protocol, named_protocols, usable_protocols
from fextask.records import Accommodations, CarePhase, Input, Leaving, Scope, Settings
from fextask.reports.progress import as_html, child_progress
from fextask.store.children import Child, edit_child, notes_on
from fextask.store.consents import consent_history
from fextask.store.outcomes import outcome_frame
from fextask.store.phases import mark_phase, phase_marks
from fextask.store.studies import select_enrolments, study_names
from fextask.store.tables import Selection

pages = Blueprint("child", __name__, url_prefix="/children/<uuid>")


@pages.route("/", methods=["GET", "POST"])
def overview(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    if forms.posted() and _start(child):
        return redirect(url_for("guard.unlock"))
    results = load_results(db, Selection([child.uuid]))
    visits = template_rows(results.sessions)[::-1]
    progress = child_progress(child, results, console().retests(db), date.today())
    return render_template(
        "child.html",
        child=child,
        visits=visits,
        consent=consents.standing(db, child),
        protocols=usable_protocols(),
        enrolments=select_enrolments(db, child=uuid),
        studies=study_names(db),
        reasons=Leaving,
        course=COURSE,
        marks=phase_marks(db, [uuid]).get(uuid),
        due=next_in_course(
            each["protocol"] for each in visits if each["status"] == "complete" and not each["excluded_reason"]
        ),
        progress=Markup(as_html(progress, "clinician", fragment=True)),
    )


def _start(child: Child) -> bool:
    """All that can be refused is refused here, beside its field, before the console locks."""
    db = database()

    def allowed(typed: str) -> str:
        name = forms.one_of(named_protocols())(typed)
        if in_example() or child.simulated:
            raise FextaskError("This child is simulated. Add a real child to give a session.")
        if missing := consents.missing_scopes(db, child, load_protocol(name).game):
            raise FextaskError(f"There is no consent for {' and '.join(missing)}. Record it under Consent first.")
        return name

    if not (name := forms.read("protocol", allowed)):
        return False
    protocol = load_protocol(name)
    partner = forms.read("partner", forms.optional(partial(children.find_child, db))) if protocol.players > 1 else None
    if partner and (partner == child or consents.missing_scopes(db, partner, protocol.game)):
        forms.faults()["partner"] = "Choose another child, who has consent for this game."
    if forms.faults():
        return False
    options = [f"--child={each.code}" for each in (child, partner) if each]
    console().start(child, name, options + ["--guest"] * (len(options) < protocol.players))
    return True


@pages.route("/consent", methods=["GET", "POST"])
def consent(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    signed = {scope: each.form_version for scope, each in consents.standing(db, child).items() if each.granted}
    given = set(signed)
    if forms.posted():
        day = forms.read("day", lambda text: consents.not_in_future(forms.day(text)))
        version = forms.read("version", consents.clean_form_version)
        if day and version:
            ticked = {scope for scope in Scope if forms.ticked(scope)}
            # A box that was already ticked is a new signature only on a new form. Granting it again could undo
            # a withdrawal that this laptop has not heard of.
            granted = {scope for scope in ticked if signed.get(scope) != version}
            granted -= given if given - ticked else set()
            consents.record_consent(db, child, sorted(granted), sorted(given - ticked), day, version)
            flash("Consent is recorded, and applies from now.")
            return redirect(url_for("child.overview", uuid=uuid))
    return render_template(
        "consent.html",
        child=child,
        given=given,
        history=consent_history(db, uuid)[::-1],
        version=max(signed.values(), default=consents.SHIPPED_FORM),
    )


@pages.route("/notes", methods=["GET", "POST"])
def notes(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    if forms.posted("note") and (text := forms.read("note", children.clean_note)):
        edit_child(db, uuid, {"note": text})
    if forms.posted("phase"):
        phase, start = forms.read("phase", forms.one_of([*CarePhase, "none"])), forms.read("start", forms.day)
        if phase and start:
            mark_phase(db, uuid, start, None if phase == "none" else CarePhase(phase))
    if forms.posted("outcome"):
        _add_outcome(child)
    if forms.posted("remove"):
        outcomes.remove_outcome(db, child, request.form["name"], forms.day(request.form["date"]))
    if forms.posted() and not forms.faults():
        flash("Saved.")
        return redirect(url_for("child.notes", uuid=uuid))
    listed = outcome_frame(db, Selection([uuid])).to_dict("records")
    return render_template(
        "notes.html",
        child=child,
        notes=notes_on(db, uuid),
        marks=phase_marks(db, [uuid]).get(uuid, []),
        outcomes=listed,
        phases=CarePhase,
    )


def _add_outcome(child: Child) -> None:
    def possible(text: str) -> date:
        outcomes.check_day(child, day := forms.day(text))
        return day

    name, value, day = (
        forms.read("outcome", outcomes.clean_name),
        forms.read("value", typed_number),
        forms.read("on", possible),
    )
    if name and value is not None and day:
        outcomes.add_outcome(database(), child, name, value, day)


@pages.route("/accommodations", methods=["GET", "POST"])
def accommodations(uuid: str) -> ResponseReturnValue:
    child = child_or_404(uuid)
    if forms.posted():
        language, way = (
            forms.read("language", forms.one_of(language_folders())),
            forms.read("input", forms.one_of(list(Input))),
        )
        filter_ms = forms.read("repeat_filter_ms", forms.number(0, 5000, whole=True))
        factor = forms.read("deadline_factor", forms.number(1, 20))
        if language and way and filter_ms is not None and factor:
            boxes = {name: forms.ticked(name) for name in ("large_targets", "confirm", "adult_entry", "reduced_motion")}
            aids = Accommodations(repeat_filter_ms=int(filter_ms), deadline_factor=factor, **boxes)
            children.save_settings(database(), child, Settings(language, Input(way), accommodations=aids))
            flash("Saved. New sessions will be given this way.")
            return redirect(url_for("child.overview", uuid=uuid))
    return render_template(
        "accommodations.html",
        child=child,
        settings=settings_for(database(), child) or Settings(),
        languages=language_folders(),
    )
