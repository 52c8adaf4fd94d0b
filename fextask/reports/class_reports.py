"""The progress reports of several children: one PDF to print, or a zip with a PDF for each child to send."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from pypdf import PdfWriter

from fextask.children.details import usual_settings
from fextask.document.phrases import LANGUAGES
from fextask.errors import FextaskError
from fextask.files.staging import write_whole
from fextask.reports.progress import NO_FONT, Audience, as_pdf, child_progress
from fextask.reports.progress.formats import lacks_letters
from fextask.results.loading import load_results
from fextask.results.norms.files import NormsFile
from fextask.store.audit import log_if_possible
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.wording import listed

MOST_CHILDREN = 100


def write_class_reports(
    db: Database,
    children: Sequence[Child],
    audience: Audience,
    path: Path,
    overwrite: bool = False,
    language: str | None = None,
    norms: Sequence[NormsFile] = (),
) -> list[str]:
    """The name's ending gives the format. Each report is logged. Returns what the user should be told.

    Without a `language`, parents get their child's own, and everybody else English.
    """
    ending = path.suffix.lower()
    if ending not in (".pdf", ".zip"):
        raise FextaskError(f'Cannot tell the format of "{path}". End its name in .pdf to print, or in .zip to send.')
    require_few_enough(children)
    reports, with_boxes = {}, []
    for child in children:
        written_in = language or (parents_language(child) if audience == "parents" else "en")
        progress = child_progress(db, child, load_results(db, Selection([child.uuid])), date.today(), norms)
        reports[child] = as_pdf(progress, audience, written_in)
        if lacks_letters(progress, audience, written_in):
            with_boxes.append(child.code)
    write_whole(path, _to_print(reports) if ending == ".pdf" else _to_send(reports, audience), overwrite)
    remarks = [f"{listed(with_boxes)}: {NO_FONT}"] if with_boxes else []
    if audience == "teacher":
        remarks.append("Pass each page on only if that family agrees. The consent form does not cover the teacher.")
    for child in children:
        if not_logged := log_if_possible(db, "report", child.uuid, audience):
            return remarks + not_logged
    return remarks


def require_few_enough(children: Sequence[Child]) -> None:
    if not 1 <= len(children) <= MOST_CHILDREN:
        raise FextaskError(f"That is {len(children)} children. Choose from 1 to {MOST_CHILDREN} at a time.")


def parents_language(child: Child) -> str:
    """The language of the child's games if the parents' page has it too, and otherwise English."""
    language = usual_settings(child).language
    return language if language in LANGUAGES else "en"


def _to_print(reports: Mapping[Child, bytes]) -> bytes:
    """Each report is filled up to an even number of pages, so that no child is printed on the back of another."""
    whole = PdfWriter()
    for child, pdf in reports.items():
        whole.append(io.BytesIO(pdf), outline_item=child.code, import_outline=False)
        if len(whole.pages) % 2:
            whole.add_blank_page()
    content = io.BytesIO()
    whole.write(content)
    return content.getvalue()


def _to_send(reports: Mapping[Child, bytes], audience: Audience) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for child, stem in _file_stems(list(reports)).items():
            archive.writestr(f"{stem}-report-{audience}-{date.today()}.pdf", reports[child])
    return content.getvalue()


def _file_stems(children: Sequence[Child]) -> dict[Child, str]:
    """From the IDs. Those that Windows would take for one, such as "a/1" and "A 1", each get their UUID's start."""
    stems = {child: file_stem(child.code) for child in children}
    uses = Counter(stem.casefold() for stem in stems.values())
    return {child: stem if uses[stem.casefold()] == 1 else f"{stem}-{child.uuid[:8]}" for child, stem in stems.items()}


def file_stem(text: str) -> str:
    """An ID or a class, as the start of a file's name."""
    return re.sub(r"\W+", "-", text).strip("-") or "child"
