"""Write a child's report to a file."""

from datetime import date
from pathlib import Path

from fextask.casework.results import load_results
from fextask.errors import FextaskError
from fextask.files.staging import write_whole
from fextask.reports.progress.findings import child_progress
from fextask.reports.progress.formats import Audience, as_html, as_pdf
from fextask.store.audit import log_if_possible
from fextask.store.children import Child
from fextask.store.database import Database
from fextask.store.selection import Selection


def write_report(db: Database, child: Child, audience: Audience, path: Path, overwrite: bool = False) -> list[str]:
    """The name's ending gives the format. The report is logged. Returns what the user should be told."""
    ending = path.suffix.lower()
    if ending not in (".pdf", ".html"):
        raise FextaskError(f'Cannot tell the format of "{path}". End its name in .pdf or .html.')
    progress = child_progress(child, load_results(db, Selection([child.uuid])), date.today())
    content = as_pdf(progress, audience) if ending == ".pdf" else as_html(progress, audience).encode()
    write_whole(path, content, overwrite)
    return log_if_possible(db, "report", child.uuid, audience)
