"""The page of a child's notes, phases and outside outcomes."""

from datetime import date
from functools import partial
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField, TextAreaField

from fextask.children import notes, outcomes
from fextask.children.details import check_day
from fextask.children.outcome_queries import directions
from fextask.children.outcome_table import outcome_frame
from fextask.children.phase_marks import phase_marks
from fextask.children.phases import Phases, phases_of
from fextask.console.children.outcomes import OutcomeForm, add_value
from fextask.console.state import child_or_404, console, database
from fextask.console.web import forms
from fextask.files.tables.cells import typed_day
from fextask.sessions import phases
from fextask.stats.care_phases import CarePhase
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection

pages = Blueprint("notes", __name__)


class NoteForm(forms.Form):
    note = TextAreaField(
        "New note",
        [forms.checked_by(notes.clean_note)],
        description="Notes stay out of study exports. The family's copy of the record has them.",
    )


class PhaseForm(forms.Form):
    phase = SelectField("Phase")
    start = forms.DayField("From")


def _phase_form(suggested: phases.NextMark) -> PhaseForm:
    """Each phase in the list carries its own first day, which the page puts in the box beside it."""
    form = PhaseForm("phase", phase=suggested.phase.value, start=suggested.starts[suggested.phase])
    choices: list[Any] = [
        (phase.value, phase.value, {"data-suggestion": day}) for phase, day in suggested.starts.items()
    ]
    choices.append(("none", "remove that day's mark", {"data-suggestion": date.today()}))
    form.phase.choices = choices
    return form


@pages.route("/children/<uuid>/notes", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    note_form, outcome_form = NoteForm("note"), OutcomeForm("outcome")
    phase_form = _phase_form(phases.next_mark(db, uuid))
    outcome_form.on.validators = [forms.checked_by(partial(check_day, child))]
    if note_form.accepted():
        notes.add_note(db, child, note_form.data["note"])
        flash("The note is saved.")
    elif phase_form.accepted() and (said := _mark(child, phase_form)):
        flash(said)
    elif outcome_form.accepted():
        flash(add_value(child, outcome_form.data))
    elif forms.posted("remove"):
        outcomes.remove_outcome(db, child, request.form["name"], typed_day(request.form["date"]))
        flash("The value is removed.")
    else:
        return render_template(
            "children/notes.html",
            child=child,
            note_form=note_form,
            phase_form=phase_form,
            outcome_form=outcome_form,
            notes=notes.notes_on(db, child),
            starts=phases_of(db, [uuid]).get(uuid, Phases()).starts,
            outcomes=outcome_frame(db, Selection([uuid])).to_dict("records"),
            directions=directions(db),
        )
    return redirect(url_for("notes.index", uuid=uuid))


def _mark(child: Child, form: PhaseForm) -> str | None:
    """Returns what was done, or None if it was refused."""
    day, phase = form.data["start"], form.data["phase"]
    if phase != "none":
        with form.refusals(beside="start"):
            phases.mark_phase(database(), child.uuid, day, CarePhase(phase))
        return None if form.errors else f"The phase is {phase} from {day}."
    if day.isoformat() not in dict(phase_marks(database(), [child.uuid]).get(child.uuid, [])):
        return f"You marked no phase on {day}, so nothing was removed."
    phases.mark_phase(database(), child.uuid, day, None)
    return f"The mark of {day} is removed."


@pages.route("/children/<uuid>/notes/<entry>", methods=["GET", "POST"])
def change(uuid: str, entry: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    note = notes.find_note(db, child, entry)
    form = NoteForm("note", note=note.text)
    form.note.label.text = f"Note of {note.written:%Y-%m-%d}"
    if form.accepted():
        flash("The note is changed." if notes.edit_note(db, child, note, form.data["note"]) else "Nothing was changed.")
    elif forms.posted("remove"):
        notes.remove_note(db, child, note)
        flash("The note is removed. Backups and records that you downloaded earlier still hold it.")
    else:
        return render_template("children/note.html", child=child, form=form)
    console().unsaved.forget_entry(entry)
    return redirect(url_for("notes.index", uuid=uuid))
