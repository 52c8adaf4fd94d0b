"""The page on which a child's consent is recorded and withdrawn."""

from datetime import date

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, HiddenField, StringField

from fextask.casework.consent import SHIPPED_FORM, clean_form_version, granted, not_in_future, record_consent
from fextask.console import forms
from fextask.console.state import child_or_404, database
from fextask.records import Scope
from fextask.store.consents import consent_history

pages = Blueprint("consent", __name__)


class ConsentForm(forms.Form):
    tasks = BooleanField("The tasks", description="Needed for any session.")
    bluffing = BooleanField("The bluffing game", description="Witches' Soup practises bluffing.")
    research = BooleanField("Research use", description="Without it, the child is left out of study exports.")
    day = forms.DayField("Date on the form", [forms.checked_by(not_in_future)], default=date.today)
    version = StringField("Version of the form", [forms.checked_by(clean_form_version)])
    entries = HiddenField()  # in the history that the page showed


@pages.route("/children/<uuid>/consent", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    signed, history = granted(db, child), consent_history(db, uuid)
    latest_version = max((each.form_version for each in signed.values()), default=SHIPPED_FORM)
    form = ConsentForm(version=latest_version, entries=str(len(history)), data=dict.fromkeys(signed, True))
    if form.sent and form.entries.data not in (None, str(len(history))):
        flash("Consent was changed after that page was opened, so nothing was recorded. It stands as below.", "warning")
        return redirect(url_for("consent.index", uuid=uuid))
    if form.accepted():
        ticked = {scope for scope in Scope if form[scope].data}
        withdrawn = signed.keys() - ticked
        # Whoever comes to withdraw one scope merely leaves the other boxes ticked. That is no new signature.
        grant = ticked - signed.keys() if withdrawn else ticked
        stated_day = None if form.day.data == date.today() else form.day.data  # today is filled in for her
        unchanged = record_consent(db, child, sorted(grant), sorted(withdrawn), stated_day, form.version.data)
        if withdrawn or grant.difference(unchanged):
            flash("Consent is recorded, and applies from now.")
        else:
            flash("Consent already stood like this, so nothing new was recorded.")
        return redirect(url_for("child.overview", uuid=uuid))
    return render_template("consent.html", child=child, form=form, history=history[::-1])
