"""Importing a class list or outcomes."""

from pathlib import Path

from flask import Blueprint
from wtforms import FileField, SelectField

from fextask.console import forms
from fextask.console.state import database
from fextask.console.uploads import with_upload
from fextask.exchange.cells import Spelling
from fextask.exchange.outcome_import import import_outcomes
from fextask.exchange.roster_import import import_roster
from fextask.records import DateOrder, DecimalMark

pages = Blueprint("importing", __name__)
TABLE_KINDS = {"roster": "A class list: ID, name, date of birth", "outcomes": "Outcomes: ID, date, outcome, value"}


class ImportForm(forms.Form):
    kind = SelectField("It holds", choices=TABLE_KINDS, default="roster")
    table = FileField("File", description="CSV or Excel, up to 10 MB. If any row is wrong, nothing is imported.")
    dates = SelectField("Dates", choices={"": "Work it out"} | forms.choices(DateOrder), default="")
    decimal = SelectField("Decimals", choices={"": "Work it out"} | forms.choices(DecimalMark), default="")

    def spelling(self) -> Spelling:
        return Spelling(
            dates=DateOrder(self.dates.data) if self.dates.data else None,
            decimal=DecimalMark(self.decimal.data) if self.decimal.data else None,
            dates_setting=f'the choice "{self.dates.label.text}":',
            decimal_setting=f'the choice "{self.decimal.label.text}":',
        )


def imported_at_once(form: ImportForm) -> bool:
    """For a form that was sent to the page of data itself."""
    return form.accepted() and with_upload(form, "table", lambda path: _import(form, path))


def _import(form: ImportForm, path: Path) -> list[str]:
    if form.kind.data == "roster":
        return [str(import_roster(database(), path, form.spelling()))]
    tally, remarks = import_outcomes(database(), path, form.spelling())
    return [str(tally), *remarks]
