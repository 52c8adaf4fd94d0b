"""The page of a child's training level and probe form."""

from datetime import date

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField

from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.sessions.levels import TRAINING, levels_in, next_level, set_level
from fextask.sessions.probe_forms import PROBE, fitting_form, next_form, start_series
from fextask.tasks.protocols import load_protocol

pages = Blueprint("levels", __name__)


class LevelForm(forms.Form):
    level = SelectField("Level", coerce=int)


class SeriesForm(forms.Form):
    probe_form = SelectField("Form")


@pages.route("/children/<uuid>/level", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child, today = database(), child_or_404(uuid), date.today()
    training, probe = load_protocol(TRAINING), load_protocol(PROBE)
    level, levels = next_level(db, child, training), levels_in(training)
    held, fitting = next_form(db, child, probe, today), fitting_form(db, child, probe, today)
    level_form, series_form = LevelForm("level", level=level), SeriesForm("series", probe_form=held.form.name)
    level_form.level.choices = [(number, f"{number}: {words}") for number, words in enumerate(levels, 1)]
    series_form.probe_form.choices = {form.name: f"{form.name}: {form.title}" for form in probe.forms}
    if level_form.accepted():
        set_level(db, child, training, level_form.level.data)
        flash(f"The next {training.name} starts at level {level_form.level.data}.")
    elif series_form.accepted():
        flash(start_series(db, child, probe, series_form.probe_form.data))
    else:
        return render_template(
            "sessions/levels.html",
            child=child,
            training=training,
            probe=probe,
            level=level,
            levels=levels,
            held=held,
            fitting=fitting,
            level_form=level_form,
            series_form=series_form,
        )
    return redirect(url_for("levels.index", uuid=uuid))
