"""The list of languages, adding one, and typing its words."""

from dataclasses import dataclass

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, StringField, TextAreaField

from fextask.console.state import require_own_database
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.files.languages import Script, english_script, language_folders, load_script
from fextask.files.own_languages import add_language, checked_words, save_words
from fextask.sessions.line_groups import LineGroup, line_groups
from fextask.wording import counted

pages = Blueprint("languages", __name__, url_prefix="/voice")
_IN_ENGLISH = {"en": "English", "es": "Spanish", "de": "German"}
_LINE = "line_"  # begins the name of a line's box


@dataclass(frozen=True)
class Listed:
    code: str
    script: Script | None
    fault: str = ""  # why its folder cannot be read


class NewLanguageForm(forms.Form):
    name = StringField("Name", description="Such as Français.")
    code = StringField("Code", description="Such as fr, tr or uk.")


class WordsForm(forms.Form):
    name = StringField("Name of the language")
    machine_translated = BooleanField("These words are a machine translation that no native speaker has checked")


def script_or_404(code: str) -> Script:
    return load_script(code) if code in language_folders() else abort(404)


@pages.app_template_filter()
def language_name(script: Script) -> str:
    return _IN_ENGLISH.get(script.code, script.name)


def language_choices() -> dict[str, str]:
    """By code, for a form. Each says what it lacks."""
    return {each.code: _described(each.script) if each.script else each.code for each in _listed()}


def _described(script: Script) -> str:
    caveats = ["machine translation"] if script.machine_translated else []
    if len(script.recordings) < len(english_script().spoken):
        caveats.append("partly recorded" if script.recordings else "no voice")
    return f"{language_name(script)} ({', '.join(caveats)})" if caveats else language_name(script)


def _listed() -> list[Listed]:
    listed = []
    for code in language_folders():
        try:
            listed.append(Listed(code, load_script(code)))
        except FextaskError as error:
            listed.append(Listed(code, None, error.problem))
    return listed


@pages.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = NewLanguageForm()
    if form.accepted():
        require_own_database()
        with form.refusals():
            code = add_language(form.code.data or "", form.name.data or "")
            flash("The language is added. Now type its words.")
            return redirect(url_for("languages.words", code=code))
    return render_template("voice/languages.html", languages=_listed(), english=english_script(), form=form)


@pages.route("/<code>/words", methods=["GET", "POST"])
def words(code: str) -> ResponseReturnValue:
    script, english = script_or_404(code), english_script()
    form = _words_form(script)
    if form.accepted():
        require_own_database()
        with form.refusals():
            typed = {line: form[_LINE + line].data for line in english.lines if form[_LINE + line].raw_data}
            outdated = save_words(code, form.name.data or "", form.machine_translated.data, typed)
            flash("The words are saved. A tablet gets them with the child's next ticket.")
            if outdated:
                flash(
                    f"You changed {counted(len(outdated), 'line')} with a recording. Record the new words.", "warning"
                )
            return redirect(url_for("recording.index", code=code, outdated=outdated))
    groups = [*line_groups(), LineGroup("labels", "The adult's pause menu", list(english.sections["labels"]))]
    return render_template("voice/words.html", script=script, form=form, groups=groups)


def _words_form(script: Script) -> WordsForm:
    """With a box for each line, whose label is the English."""
    boxes = {
        _LINE + line: TextAreaField(english, [forms.checked_by(checked_words)], default=script.lines.get(line, ""))
        for line, english in english_script().lines.items()
    }
    with_boxes: type[WordsForm] = type("WordsFormWithBoxes", (WordsForm,), boxes)
    return with_boxes(name=script.name, machine_translated=script.machine_translated)
