"""One child's whole record, for their family. Unlike a study export, it has their name, birth date and notes."""

import json
from pathlib import Path

from fextask.children.whole_record import whole_record
from fextask.exports import csv_export
from fextask.exports.kinds import ExportFormat
from fextask.exports.replacing import staged
from fextask.exports.source import read_source
from fextask.results.scoring import USUAL
from fextask.store.audit import log
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection

RECORD_FILE = "record.json"
_READ_ME = """This is all that fextask holds on one child.

record.json has every stored fact, including name, birth date, class, notes and consent.
The .csv files have the same sessions, answers and scores as tables, which a spreadsheet can open.
The scores have no norms and diagnose nothing.
"""


def export_record(db: Database, child: Child, folder: Path, overwrite: bool) -> None:
    with staged(folder, ExportFormat.CSV, overwrite) as new, db.reading():
        csv_export.write(read_source(db, Selection([child.uuid]), USUAL, covariates=True), new)
        record = json.dumps(whole_record(db, child.uuid), indent=1, ensure_ascii=False)
        (new / RECORD_FILE).write_text(record, encoding="utf-8")
        (new / "READ ME.txt").write_text(_READ_ME, encoding="utf-8")
    log(db, "family export", child.uuid)
