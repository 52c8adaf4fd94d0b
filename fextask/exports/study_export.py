"""The export for a study, which holds only children with research consent."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from fextask.errors import EntryError, FextaskError
from fextask.exports import bids, csv_export, formats, redcap
from fextask.exports.family_export import RECORD_FILE
from fextask.exports.kinds import ExportFormat
from fextask.exports.redcap_records import Project, find_records
from fextask.exports.replacing import left_behind, staged
from fextask.exports.source import Source, read_source
from fextask.results.scoring import USUAL
from fextask.stats.method import Method
from fextask.store.audit import log_if_possible
from fextask.store.database import Database
from fextask.store.people.consents import count_without_research_consent
from fextask.store.played.selection import Selection
from fextask.studies.scoring_method import log_departures
from fextask.wording import counted

_WRITERS: dict[ExportFormat, Callable[[Source, Path], list[str]]] = {
    ExportFormat.CSV: csv_export.write,
    ExportFormat.XLSX: formats.write_xlsx,
    ExportFormat.PARQUET: formats.write_parquet,
    ExportFormat.SPSS: formats.write_spss,
    ExportFormat.BIDS: bids.write,
    ExportFormat.REDCAP: redcap.write,
}


@dataclass(frozen=True)
class Export:
    style: ExportFormat = ExportFormat.CSV
    everything: bool = False  # guests' and simulated sessions too
    shift_dates: bool = False
    method: Method = USUAL
    refuse_empty: bool = False  # for a download, whose remarks nobody may read
    covariates: bool = False
    project: Project | None = None  # an existing REDCap project, whose records the data goes to


def export_study(db: Database, selection: Selection, how: Export, folder: Path, overwrite: bool) -> list[str]:
    """Returns what the user should be told."""
    if (folder / RECORD_FILE).exists():
        raise FextaskError(
            f"{folder} holds a child's whole record, with their name. Choose another folder for a study."
        )
    if how.project and how.style is not ExportFormat.REDCAP:
        raise EntryError(
            "A list of REDCap records is only for the REDCap format. Choose that format, or give no list.", "style"
        )
    chosen = replace(selection, guests=how.everything, simulated=how.everything, research_only=True)
    with staged(folder, how.style, overwrite) as new, db.reading():
        source = read_source(db, chosen, how.method, how.shift_dates, how.covariates, every_core=True)
        left_out = _left_out(count_without_research_consent(db, selection.children))
        if how.refuse_empty and _is_empty(source, how.style):
            guests = "" if how.everything else ", add guests' and simulated sessions"
            raise EntryError(
                f"There is nothing to export, so no file was made. {left_out} "
                f"Choose other filters{guests}, or record research consent.",
                field="style",
            )
        sessions = source.sessions
        if how.project:
            records = find_records(how.project, {child for child in bids.typed_ids(source).values() if child})
            sessions = sessions[sessions["child"].isin(list(records.of_child))]
            remarks = redcap.write(source, new, records)
        else:
            remarks = _WRITERS[how.style](source, new)
    count = sessions["session"].nunique()
    remarks += [left_out, *left_behind(folder, how.style)]
    if how.covariates:
        remarks.append("Covariates are included. A rare one, such as a diagnosis, can tell who a child is.")
    remarks += log_departures(db, chosen, how.method, "export")
    detail = f"{how.style}, {count} sessions"
    if how.covariates:
        detail += ", covariates"
    remarks += log_if_possible(db, "study export", detail=detail)
    if not how.project and (outcomes := len(source.outcomes)):
        remarks.insert(0, f"Exported {counted(outcomes, 'outside outcome')}.")
    return [f"Exported {counted(count, 'session')}.", *remarks]


def _left_out(children: int) -> str:
    return f"{children} {'child was' if children == 1 else 'children were'} left out for lack of research consent."


def _is_empty(source: Source, style: ExportFormat) -> bool:
    """A child may have only outcomes or missed visits, but BIDS is not valid without a session."""
    return source.sessions.empty and (style is ExportFormat.BIDS or not bids.typed_ids(source))
