"""Write a child's report to a file."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from fextask.errors import FextaskError
from fextask.files.staging import write_whole
from fextask.reports.progress.findings import child_progress
from fextask.reports.progress.formats import Audience, as_html, as_pdf, lacks_letters
from fextask.results.loading import load_results
from fextask.results.norms.files import NormsFile
from fextask.store.audit import log_if_possible
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection

NO_FONT = (
    "This computer has no font for some letters in the child's name or in other typed text, so a PDF shows boxes in "
    "their place. Install a font for that script, or use the HTML report."
)
ASK_THE_FAMILY = (
    "Show it to the family, and pass it on only if they agree. The consent form does not cover the teacher."
)


def write_report(
    db: Database,
    child: Child,
    audience: Audience,
    path: Path,
    overwrite: bool = False,
    language: str = "en",
    norms: Sequence[NormsFile] = (),
) -> list[str]:
    """The name's ending gives the format. The report is logged. Returns what the user should be told."""
    ending = path.suffix.lower()
    if ending not in (".pdf", ".html"):
        raise FextaskError(f'Cannot tell the format of "{path}". End its name in .pdf or .html.')
    progress = child_progress(db, child, load_results(db, Selection([child.uuid])), date.today(), norms)
    content = (
        as_pdf(progress, audience, language) if ending == ".pdf" else as_html(progress, audience, language).encode()
    )
    write_whole(path, content, overwrite)
    remarks = [NO_FONT] if ending == ".pdf" and lacks_letters(progress, audience, language) else []
    if audience == "teacher":
        remarks.append(ASK_THE_FAMILY)
    if norms and audience != "clinician":
        whose = "parents'" if audience == "parents" else "teacher's"
        remarks.append(f"There are no percentiles in it. The {whose} page never has any.")
    elif norms and not progress.standings:
        remarks.append("There are no percentiles in it. The sample took none of these protocols.")
    return remarks + log_if_possible(db, "report", child.uuid, audience)
