"""Data in and out: exports, imports and backups."""

from datetime import date, datetime
from pathlib import Path

from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, FileField, SelectField, StringField
from wtforms.validators import Optional

from fextask.console.data.importing import ImportForm, imported_at_once
from fextask.console.state import database, in_example
from fextask.console.web import forms
from fextask.console.web.downloads import written, zipped
from fextask.console.web.uploads import uploaded_table
from fextask.errors import FextaskError
from fextask.exports.kinds import ExportFormat
from fextask.exports.redcap_records import given_project
from fextask.exports.study_export import Export, export_study
from fextask.sessions.selecting import Filters, select
from fextask.store.audit import latest_log
from fextask.store.backup.writing import back_up
from fextask.store.people.consents import count_without_research_consent
from fextask.store.people.enrolments import study_names
from fextask.store.played.selection import protocol_names
from fextask.studies.scoring_method import choose_method

pages = Blueprint("data", __name__)
LOG_ROWS = 50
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


@pages.app_template_filter()
def local_time(stored: str) -> str:
    return f"{datetime.fromisoformat(stored).astimezone():%Y-%m-%d %H:%M}"


@pages.route("/data", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    db, studies = database(), study_names(database())
    export, importing = ExportForm("export"), ImportForm("import")
    export.protocol.choices = {"": "All"} | forms.choices(protocol_names(db))
    planned = {uuid: f"{name}, scored as its plan says" for uuid, name in studies.items()}
    export.study.choices = planned | {"": "Everything"}
    if not export.sent:
        export.study.data = next(iter(studies), "")

    if export.accepted():
        with export.refusals():
            return _export(export, studies.get(export.study.data))
    if forms.posted("backup"):
        if in_example():
            raise FextaskError("That would back up only the simulated example. Leave it first.")
        return written(f"fextask-backup-{date.today()}.db", lambda path: back_up(db, path))
    if imported_at_once(importing):
        return redirect(url_for("caseload.index"))
    return render_template(
        "data/data.html",
        export=export,
        importing=importing,
        left_out=count_without_research_consent(db),
        log=latest_log(db, LOG_ROWS),
        studies=studies,
        path=db.path,
    )


def _export(form: ExportForm, study: str | None) -> Response:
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
