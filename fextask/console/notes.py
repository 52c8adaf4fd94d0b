"""The page of a child's notes, phases and outside outcomes."""

from datetime import date
from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField, StringField, TextAreaField

from fextask.casework import outcomes
from fextask.casework.children import clean_note
from fextask.console import forms
from fextask.console.state import child_or_404, database
from fextask.exchange.cells import typed_day
from fextask.records import CarePhase
from fextask.store.children import edit_child, notes_on
from fextask.store.outcomes import outcome_frame
from fextask.store.phases import mark_phase, phase_marks
from fextask.store.selection import Selection

pages = Blueprint("notes", __name__)


class NoteForm(forms.Form):
    note = TextAreaField(
        "New note",
        [forms.checked_by(clean_note)],
        description="Notes stay out of study exports. The family's copy of the record has them.",
    )


class PhaseForm(forms.Form):
    phase = SelectField(
        "Phase", choices=forms.choices(CarePhase) | {"none": "remove that day's mark"}, default="baseline"
    )
    start = forms.DayField("From", default=date.today)


class OutcomeForm(forms.Form):
    outcome = StringField(
        "What was measured",
        [forms.checked_by(outcomes.clean_name)],
        description="Such as goal attainment, or a teacher's rating.",
    )
    value = forms.NumberField("Value")
    on = forms.DayField("Date", default=date.today)


@pages.route("/children/<uuid>/notes", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    note_form, phase_form, outcome_form = NoteForm("note"), PhaseForm("phase"), OutcomeForm("outcome")
    outcome_form.on.validators = [forms.checked_by(partial(outcomes.check_day, child))]
    if note_form.accepted():
        edit_child(db, uuid, {"note": clean_note(note_form.data["note"])})
    elif phase_form.accepted():
        phase = phase_form.phase.data
        mark_phase(db, uuid, phase_form.data["start"], None if phase == "none" else CarePhase(phase))
    elif outcome_form.accepted():
        typed = outcome_form.data
        outcomes.add_outcome(db, child, typed["outcome"], typed["value"], typed["on"])
    elif forms.posted("remove"):
        outcomes.remove_outcome(db, child, request.form["name"], typed_day(request.form["date"]))
    else:
        return render_template(
            "notes.html",
            child=child,
            note_form=note_form,
            phase_form=phase_form,
            outcome_form=outcome_form,
            notes=notes_on(db, uuid),
            marks=phase_marks(db, [uuid]).get(uuid, []),
            outcomes=outcome_frame(db, Selection([uuid])).to_dict("records"),
        )
    flash("Saved.")
    return redirect(url_for("notes.index", uuid=uuid))
