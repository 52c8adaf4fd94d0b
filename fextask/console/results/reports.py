"""The downloads about one child: the reports, and the whole record for the family."""

from datetime import date
from functools import partial

from flask import Blueprint, Response, request

from fextask.console.state import child_or_404, database
from fextask.console.web.downloads import named_for, written, zipped
from fextask.document.phrases import phrases
from fextask.exports.family_export import export_record
from fextask.reports.progress import Audience, write_report
from fextask.results.norms.files import installed

pages = Blueprint("reports", __name__, url_prefix="/children/<uuid>")


@pages.get("/report-<any(clinician,parents,teacher):audience>.<any(pdf,html):ending>")
def report(uuid: str, audience: Audience, ending: str) -> Response:
    db, child = database(), child_or_404(uuid)
    language = request.args.get("language", "en")
    which = audience if language == "en" else f"{audience}-{phrases(language).code}"
    name = f"{named_for(child)}-report-{which}-{date.today()}.{ending}"
    return written(name, partial(write_report, db, child, audience, language=language, norms=installed()))


@pages.post("/record")
def record(uuid: str) -> Response:
    child = child_or_404(uuid)
    return zipped(
        f"{named_for(child)}-record", lambda folder: export_record(database(), child, folder, overwrite=False)
    )
