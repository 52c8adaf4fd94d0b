"""The page on which consent is copied from a pile of signed forms. It grants, and never withdraws."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.children import consent
from fextask.children.consent_forms import usual_version
from fextask.children.signed_forms import RefusedFormsError, SignedForm, record_forms
from fextask.console.children.consent import SCOPES
from fextask.console.classes.chosen import MOST_NAMED, chosen_children, their_caseload
from fextask.console.state import database
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.files.tables.cells import typed_day
from fextask.play.records import Scope
from fextask.store.people.children import Child
from fextask.store.people.consents import Consent, consent_history
from fextask.wording import counted, listed_up_to

pages = Blueprint("class_consent", __name__, url_prefix="/class")
_PUT_RIGHT = "Nothing was recorded for anybody. Put right what is marked below, and save again."
_CHANGED = "This child's consent was changed after the page was opened. Check the row, and save again."


class PileForm(forms.Form):
    day = forms.DayField(
        "Date on the forms",
        [forms.checked_by(consent.plausible_signing)],
        default=date.today,
        description="For each row with no date of its own.",
    )
    version = StringField("Version of the forms", [forms.checked_by(consent.clean_form_version)])


@dataclass
class Row:
    child: Child
    stands: dict[Scope, Consent]
    withdrawn: list[Scope]
    state: str  # it changes with every entry in the child's history, so that a stale page is noticed
    ticked: list[Scope]
    typed_day: str
    fault: str = ""

    @property
    def left_standing(self) -> list[Scope]:
        """What an earlier form allowed, and the one in this row does not."""
        return [scope for scope, entry in self.stands.items() if entry.granted and scope not in self.ticked]


@pages.route("/consent", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    children = chosen_children()
    rows = [_row(child) for child in children]
    form = PileForm(version=usual_version(database()))
    if form.sent:
        form.validate()
        signed = _signed_forms(rows, None if form.day.errors else form.day.data)
        if refusal := _refusal(rows, form) or _record(rows, signed, form.data["version"]):
            form.form_errors = [refusal]
        else:
            return redirect(their_caseload(children))
    return render_template("classes/consent.html", form=form, rows=rows, scopes=SCOPES)


def _row(child: Child) -> Row:
    db = database()
    return Row(
        child=child,
        stands=consent.standing(db, child),
        withdrawn=consent.withdrawn_since(db, child, Scope, None),
        state=f"{child.uuid}:{len(consent_history(db, child.uuid))}",
        ticked=[scope for scope in Scope if child.uuid in request.form.getlist(scope)],
        typed_day=request.form.get(f"day-{child.uuid}", "").strip(),
    )


def _signed_forms(rows: Sequence[Row], usual_day: date | None) -> list[SignedForm]:
    """One for each row that is filled in and can be read. A row that cannot gets its fault."""
    seen = request.form.get("seen", "").split()
    signed = []
    for row in rows:
        if row.ticked and row.state not in seen:
            row.fault = _CHANGED
        elif row.ticked:
            try:
                day = typed_day(row.typed_day) if row.typed_day else usual_day
                signed.append(SignedForm(row.child, row.ticked, day and consent.plausible_day(row.child, day)))
            except FextaskError as error:
                row.fault = error.problem
        elif row.typed_day:
            row.fault = "This row has a date and no tick. Tick what the form allows, or empty the date."
    return signed


def _refusal(rows: Sequence[Row], form: PileForm) -> str:
    ticked = {uuid for scope in Scope for uuid in request.form.getlist(scope)}
    if ticked - {row.child.uuid for row in rows}:
        return "Nothing was recorded, because a child whom you ticked has since been erased or linked. Save again."
    if form.errors or any(row.fault for row in rows):
        return _PUT_RIGHT
    return "" if ticked else "No box was ticked, so no consent was recorded."


def _record(rows: Sequence[Row], signed: Sequence[SignedForm], version: str) -> str:
    """Returns the refusal, if there is one."""
    try:
        recorded = record_forms(database(), signed, version)
    except RefusedFormsError as refused:
        for row in rows:
            row.fault = refused.faults.get(row.child, "")
        return _PUT_RIGHT
    if recorded:
        flash(f"Consent is recorded for {counted(len(recorded), 'child', 'children')}, and applies from now.")
    if same := [each.child.code for each in signed if each.child not in recorded]:
        flash(f"Consent already stood like this for {listed_up_to(MOST_NAMED, same)}.")
    if more := [row.child.code for row in rows if row.ticked and row.left_standing]:
        flash(
            f"Earlier consent that you did not tick still stands for {listed_up_to(MOST_NAMED, more)}. "
            "If a family no longer gives it, withdraw it on that child's page Consent.",
            "warning",
        )
    return ""
