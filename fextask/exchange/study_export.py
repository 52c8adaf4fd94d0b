"""The export for a study, which holds only children with research consent."""

from dataclasses import dataclass, replace
from pathlib import Path

from fextask.casework.scoring import USUAL
from fextask.casework.study.methods import log_departures
from fextask.errors import FextaskError
from fextask.exchange import bids, csv_export, formats, redcap
from fextask.exchange.family_export import RECORD_FILE
from fextask.exchange.source import read_source
from fextask.files.staging import staged
from fextask.records import ExportFormat
from fextask.stats.method import Method
from fextask.store.audit import log_if_possible
from fextask.store.consents import count_without_research_consent
from fextask.store.database import Database
from fextask.store.selection import Selection

_WRITERS = {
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


def export_study(db: Database, selection: Selection, how: Export, folder: Path, overwrite: bool) -> list[str]:
    """Returns what the user should be told."""
    if (folder / RECORD_FILE).exists():
        raise FextaskError(
            f"{folder} holds a child's whole record, with their name. Choose another folder for a study."
        )
    chosen = replace(selection, guests=how.everything, simulated=how.everything, research_only=True)
    with staged(folder, overwrite) as new, db.reading():
        source = read_source(db, chosen, how.method, how.shift_dates)
        remarks = _WRITERS[how.style](source, new)
        left_out = count_without_research_consent(db, selection.children)
    count = source.sessions["session"].nunique()
    remarks.append(
        f"{left_out} {'child was' if left_out == 1 else 'children were'} left out for lack of research consent."
    )
    remarks += log_departures(db, chosen, how.method, "export")
    remarks += log_if_possible(db, "study export", detail=f"{how.style}, {count} sessions")
    return [f"Exported {count} session(s).", *remarks]
