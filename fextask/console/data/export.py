"""The form that exports a study's data, and the download that it gives."""

from pathlib import Path

from flask import Response
from wtforms import BooleanField, FileField, SelectField, StringField
from wtforms.validators import Optional

from fextask.console.state import database, in_example
from fextask.console.web import forms
from fextask.console.web.downloads import zipped
from fextask.console.web.uploads import uploaded_table
from fextask.exports.kinds import ExportFormat
from fextask.exports.redcap_records import given_project
from fextask.exports.study_export import Export, export_study
from fextask.sessions.selecting import Filters, select
from fextask.studies.scoring_method import choose_method

FORMATS = {
    "csv": "CSV, with a loader for R",
    "xlsx": "Excel",
    "spss": "SPSS",
    "parquet": "Parquet",
    "bids": "BIDS",
    "redcap": "REDCap",
}


class ExportForm(forms.Form):
    style = SelectField("Format", choices=FORMATS)
    redcap_records = FileField(
        "The project's records",
        description="From REDCap, export the record ID and the field with the children's IDs, as raw CSV. "
        "Without this file, the export is for a new project.",
    )
    redcap_field = StringField("Field with the children's IDs", description="Only if fextask asks for it.")
    redcap_event = StringField("Event to hold the results", description="Only if fextask asks for it.")
    study = SelectField("Study", default="")
    child = StringField("One child's ID", description="Optional.")
    protocol = SelectField("Protocol", default="")
    since = forms.DayField("From", [Optional()], description="Optional: 2026-01-31.")
    until = forms.DayField("To", [Optional()], description="Optional.")
    all = BooleanField("Add guests' and simulated sessions")
    covariates = BooleanField("Add covariates, such as sex and diagnosis")
    shift = BooleanField("Shift the dates, for public sharing")


def download_export(form: ExportForm, study: str | None) -> Response:
    db, style, child = database(), ExportFormat(form.style.data), (form.child.data or "").strip()
    filters = Filters(
        children=[child] if child else [],
        protocols=[form.protocol.data] if form.protocol.data else [],
        since=form.since.data,
        until=form.until.data,
        study=study,
    )
    chosen = select(db, filters)
    everything, method = form.all.data or in_example(), choose_method(db, chosen.study)
    listing = uploaded_table(form.redcap_records.data) if form.redcap_records.data else None
    project = given_project(listing, form.redcap_field.data, form.redcap_event.data)
    how = Export(
        style, everything, form.shift.data, method, refuse_empty=True, covariates=form.covariates.data, project=project
    )

    def write(folder: Path) -> None:
        remarks = export_study(db, chosen, how, folder, overwrite=False)
        if style is not ExportFormat.BIDS:  # which allows no other files
            (folder / "about this export.txt").write_text("\n".join(remarks), encoding="utf-8")

    return zipped(f"export-{style}", write)
