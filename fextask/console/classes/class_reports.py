"""The page that gives the reports of several children in one download."""

from datetime import date
from functools import partial

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from wtforms import RadioField, SelectField

from fextask.children.details import usual_settings
from fextask.console.classes.chosen import chosen_children, their_class
from fextask.console.state import database
from fextask.console.web import forms
from fextask.console.web.downloads import written
from fextask.reports.class_reports import file_stem, parents_language, require_few_enough, write_class_reports
from fextask.reports.typesetting import printable
from fextask.results.norms.files import installed
from fextask.store.people.children import Child

pages = Blueprint("class_reports", __name__, url_prefix="/class")
_LANGUAGES = {"en": "English", "es": "Spanish", "de": "German"}


class ReportsForm(forms.Form):
    audience = RadioField(
        "Who they are for",
        choices={"parents": "Parents", "teacher": "The teacher", "clinician": "The file"},
        default="parents",
    )
    language = SelectField("Language of the teacher's pages", choices=_LANGUAGES, default="en")
    ending = RadioField(
        "What you need", choices={"pdf": "One PDF to print", "zip": "A zip with one PDF for each child"}, default="pdf"
    )


@pages.route("/reports", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    children, form = chosen_children(), ReportsForm()
    if children:
        require_few_enough(children)
    if children and form.accepted():
        audience = form.audience.data
        name = f"{file_stem(their_class(children) or 'children')}-reports-{audience}-{date.today()}.{form.ending.data}"
        language = form.language.data if audience == "teacher" else None
        write = partial(write_class_reports, database(), children, audience, language=language, norms=installed())
        return written(name, write)
    return render_template(
        "classes/reports.html",
        form=form,
        languages={child: _language_in_words(child) for child in children},
        no_font=[child.code for child in children if not printable(f"{child.code} {child.name or ''}")],
    )


def _language_in_words(child: Child) -> str:
    own, written_in = usual_settings(child).language, parents_language(child)
    if own == written_in:
        return _LANGUAGES[own]
    return f'{_LANGUAGES[written_in]}, since there is no page in "{own}"'
