"""Data in and out: exports, imports, backup and restore."""

from datetime import date
from pathlib import Path

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fextask.assets import shipped_folder
from fextask.casework.children import find_child
from fextask.casework.study.analysing import choose_method
from fextask.console import forms
from fextask.console.downloads import written, zipped
from fextask.console.state import console, database, in_example
from fextask.console.uploads import with_upload
from fextask.errors import FextaskError
from fextask.exchange.cells import DATE_ORDERS, DECIMAL_MARKS
from fextask.exchange.outcome_import import import_outcomes
from fextask.exchange.roster_import import import_roster
from fextask.exchange.study_export import Export, export_study
from fextask.records import ExportFormat
from fextask.store import restoring
from fextask.store.consents import count_without_research_consent, latest_log
from fextask.store.studies import study_names
from fextask.store.tables import Selection, protocol_names

pages = Blueprint("transfers", __name__)
LOG_ROWS = 50


@pages.route("/data", methods=["GET", "POST"])
def data() -> ResponseReturnValue:
    db = database()
    if forms.posted("export") and (download := _export()):
        return download
    if forms.posted("backup"):
        if in_example():
            raise FextaskError("That would back up only the simulated example. Leave it first.")
        return written(f"fextask-backup-{date.today()}.db", lambda path: restoring.back_up(db, path))
    if forms.posted("import") and with_upload("table", _import):
        return redirect(url_for("caseload.index"))
    return render_template(
        "data.html",
        left_out=count_without_research_consent(db),
        log=latest_log(db, LOG_ROWS),
        templates=sorted(path.name for path in shipped_folder("ethics").glob("*.*") if path.stem != "README"),
        protocols=protocol_names(db),
        studies=list(study_names(db).items()),
        path=db.path,
    )


@pages.route("/restore", methods=["GET", "POST"])
def restore() -> ResponseReturnValue:
    """A page of its own, which opens no database, so that it works when the database is damaged."""
    if forms.posted() and with_upload(
        "backup", lambda path: " ".join(restoring.restore(console().database, path)[1:]) + " Restored."
    ):
        return redirect(url_for("caseload.index"))
    return render_template("restore.html")


def _export() -> Response | None:
    db = database()
    style = forms.read("style", forms.one_of(list(ExportFormat)))
    child = forms.read("child", forms.optional(lambda typed: find_child(db, typed).uuid))
    protocol = forms.read("protocol", forms.optional(forms.one_of(protocol_names(db))))
    study = forms.read("study", forms.optional(forms.one_of(study_names(db))))
    since, until = (forms.read(name, forms.optional(forms.day)) for name in ("since", "until"))
    if since and until and since > until:
        forms.faults()["until"] = "This is before the first day."
    if forms.faults() or not style:
        return None
    chosen = Selection([child] if child else [], [protocol] if protocol else [], since, until, study=study)
    how = Export(
        ExportFormat(style), forms.ticked("all") or in_example(), forms.ticked("shift"), choose_method(db, study)
    )

    def write(folder: Path) -> None:
        remarks = export_study(db, chosen, how, folder, overwrite=False)
        if style != ExportFormat.BIDS:  # which allows no other files
            (folder / "about this export.txt").write_text("\n".join(remarks), encoding="utf-8")

    return zipped(f"export-{style}", write)


def _import(path: Path) -> str:
    dates, decimal = (
        forms.read(name, forms.optional(forms.one_of(known)))
        for name, known in (("dates", DATE_ORDERS), ("decimal", DECIMAL_MARKS))
    )
    if request.form.get("kind") != "outcomes":
        return str(import_roster(database(), path, dates))
    tally, _ = import_outcomes(database(), path, dates, decimal)
    return f"Added {tally.added} outcomes and changed {tally.changed}."
