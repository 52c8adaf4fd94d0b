"""How a child's sessions are given: the language, the way of answering and any aids."""

from dataclasses import asdict

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, IntegerField, SelectField

from fextask.children.details import save_settings
from fextask.console.state import child_or_404, database
from fextask.console.voice.languages import language_choices
from fextask.console.web import forms
from fextask.play.records import Accommodations, Input, Settings
from fextask.studies.placing import settings_for

pages = Blueprint("accommodations", __name__, url_prefix="/children/<uuid>")
INPUTS = {"mouse": "Mouse", "touch": "Touch screen", "keyboard": "Keyboard"}


class AccommodationsForm(forms.Form):
    language = SelectField("Language")
    input = SelectField("The child answers by", choices=INPUTS)
    large_targets = BooleanField("Larger targets")
    confirm = BooleanField("Select, then confirm")
    adult_entry = BooleanField("The adult enters the answers", description="No times are recorded.")
    reduced_motion = BooleanField("Reduced motion")
    repeat_filter_ms = IntegerField("Ignore repeated taps for (ms)", description="0 is off. Try 800 for a tremor.")
    deadline_factor = forms.NumberField("Multiply deadlines by")

    def settings(self) -> Settings:
        aids = self.data
        return Settings(aids.pop("language"), Input(aids.pop("input")), accommodations=Accommodations(**aids))


@pages.route("/accommodations", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    saved = settings_for(db, child) or Settings()
    form = AccommodationsForm(language=saved.language, input=saved.input.value, **asdict(saved.accommodations))
    choices = language_choices()
    choices.setdefault(saved.language, f"{saved.language} (not on this computer: add it under Voice)")
    form.language.choices = choices
    if form.accepted():
        with form.refusals():
            save_settings(db, child, form.settings())
            flash("Saved. New sessions will be given this way.")
            return redirect(url_for("child.overview", uuid=uuid))
    return render_template("children/accommodations.html", child=child, form=form)
