"""The page Data and ethics: exports, imports, backups and the log of what was done."""

from datetime import date, datetime
from functools import partial

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from fextask.console.data.export import ExportForm, download_export
from fextask.console.data.importing import ImportForm
from fextask.console.state import database, in_example
from fextask.console.web import forms
from fextask.console.web.passphrases import SealUnlessDeclinedForm
from fextask.errors import FextaskError
from fextask.store.audit import latest_log
from fextask.store.backup.writing import back_up
from fextask.store.people.consents import count_without_research_consent
from fextask.store.people.enrolments import study_names
from fextask.store.played.selection import protocol_names

pages = Blueprint("data", __name__)
LOG_ROWS = 50


@pages.app_template_filter()
def local_time(stored: str) -> str:
    return f"{datetime.fromisoformat(stored).astimezone():%Y-%m-%d %H:%M}"


@pages.route("/data", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    db, studies = database(), study_names(database())
    export, importing = ExportForm("export"), ImportForm("import")
    backup = SealUnlessDeclinedForm("backup")
    export.protocol.choices = {"": "All"} | forms.choices(protocol_names(db))
    planned = {uuid: f"{name}, scored as its plan says" for uuid, name in studies.items()}
    export.study.choices = planned | {"": "Everything"}
    if not export.sent:
        export.study.data = next(iter(studies), "")

    if export.accepted():
        with export.refusals():
            return download_export(export, studies.get(export.study.data))
    if backup.sent:
        if in_example():
            raise FextaskError("That would back up only the simulated example. Leave it first.")
        if download := backup.download(f"fextask-backup-{date.today()}", partial(back_up, db)):
            return download
    return render_template(
        "data/overview.html",
        export=export,
        importing=importing,
        backup=backup,
        left_out=count_without_research_consent(db),
        log=latest_log(db, LOG_ROWS),
        studies=studies,
        path=db.path,
    )
