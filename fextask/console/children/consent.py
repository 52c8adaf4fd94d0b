"""The pages on which a child's consent is recorded, withdrawn and corrected."""

from collections.abc import Iterable
from datetime import date
from functools import partial

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, HiddenField, StringField

from fextask.children import consent
from fextask.children.consent_forms import usual_version
from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.play.records import Scope
from fextask.store.people.children import Child
from fextask.store.people.consents import consent_history
from fextask.wording import listed

pages = Blueprint("consent", __name__)
SCOPES = {
    Scope.TASKS: "the tasks",
    Scope.BLUFFING: "the bluffing game",
    Scope.RESEARCH: "research use",
    Scope.TABLET: "play on a tablet",
}


class SignedForm(forms.Form):
    day = forms.DayField("Date on the form", default=date.today)
    version = StringField("Version of the form", [forms.checked_by(consent.clean_form_version)])

    def check_for(self, child: Child) -> None:
        self.day.validators = [forms.checked_by(partial(consent.plausible_day, child))]


class ConsentForm(SignedForm):
    tasks = BooleanField("The tasks", description="Needed for any session.")
    bluffing = BooleanField("The bluffing game", description="Witches' Soup practises bluffing.")
    research = BooleanField("Research use", description="Without it, the child is left out of study exports.")
    tablet = BooleanField("Play on a tablet", description="In class or at home, without you. Needed for a ticket.")
    entries = HiddenField()  # how many the history had when the page was opened
    shown_version = HiddenField()


@pages.route("/children/<uuid>/consent", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    signed, history = consent.granted(db, child), consent_history(db, uuid)
    version = next((each.form_version for each in reversed(history) if each.granted), usual_version(db))
    form = ConsentForm(
        version=version, shown_version=version, entries=str(len(history)), data=dict.fromkeys(signed, True)
    )
    form.check_for(child)
    if form.sent and form.entries.data not in (None, str(len(history))):
        flash("Consent was changed after that page was opened, so nothing was recorded. It stands as below.", "warning")
        return redirect(url_for("consent.index", uuid=uuid))
    if form.accepted():
        with form.refusals():
            if said := _record(form, child):
                flash(" ".join(said))
            elif signed:
                flash("Consent already stood like this, so nothing new was recorded.", "warning")
            else:
                flash("No box was ticked, so no consent was recorded.", "warning")
                return redirect(url_for("consent.index", uuid=uuid))
            return redirect(url_for("child.overview", uuid=uuid))
    return render_template("children/consent.html", child=child, form=form, history=history[::-1], scopes=SCOPES)


def _record(form: ConsentForm, child: Child) -> list[str]:
    """Returns a sentence for each thing that was done."""
    db, day, version = database(), form.data["day"], consent.clean_form_version(form.data["version"])
    signed = consent.granted(db, child)
    ticked = [scope for scope in Scope if form[scope].data]
    withdrawn = [scope for scope in signed if scope not in ticked]
    new_version = form.shown_version.data not in (None, version)
    # Someone who unticks one box leaves the others ticked. That does not mean that those were signed again.
    grant = [scope for scope in ticked if new_version or not withdrawn or scope not in signed]
    stated_day = None if day == date.today() else day  # the box starts as today, so today may not have been meant
    with db.writing():
        unchanged = consent.record_consent(db, child, grant, withdrawn, stated_day, version)
        misdated = [signed[scope] for scope in unchanged] if stated_day and unchanged == ticked else []
        corrected = consent.correct_consent(db, child, misdated, day, version)
    done = {
        "Consent is recorded for {}, and applies from now.": [scope for scope in grant if scope not in unchanged],
        "Consent is withdrawn for {}.": withdrawn,
        f"The date of consent for {{}} is corrected to {day}.": [each.scope for each in corrected],
    }
    return [sentence.format(_named(scopes)) for sentence, scopes in done.items() if scopes]


def _named(scopes: Iterable[Scope]) -> str:
    return listed(SCOPES[scope] for scope in scopes)


@pages.route("/children/<uuid>/consent/<entry>", methods=["GET", "POST"])
def correct(uuid: str, entry: str) -> ResponseReturnValue:
    """Corrects this entry, and the others that were copied from the same signed form."""
    db, child = database(), child_or_404(uuid)
    history = consent_history(db, uuid)
    chosen = next((each for each in history if each.uuid == entry), None) or abort(404)
    same_form = (chosen.day, chosen.form_version, chosen.granted)
    entries = [each for each in history if (each.day, each.form_version, each.granted) == same_form]
    form = SignedForm(day=date.fromisoformat(chosen.day), version=chosen.form_version)
    form.check_for(child)
    if form.accepted():
        with form.refusals():
            changed = consent.correct_consent(db, child, entries, form.data["day"], form.data["version"])
            flash("The entry is corrected. What is allowed has not changed." if changed else "Nothing was changed.")
            return redirect(url_for("consent.index", uuid=uuid))
    about = _named(dict.fromkeys(each.scope for each in entries))
    return render_template("children/consent_entry.html", child=child, form=form, about=about, granted=chosen.granted)
