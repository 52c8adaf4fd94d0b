"""The tables as CSV, with the codebook and a loader for R."""

import csv
import io
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from fextask.exports.codebook import CODEBOOK_HEADER, TABLES, codebook_rows
from fextask.exports.source import Source
from fextask.files.formulas import as_text

_ARROW_TYPES = {"text": pa.string(), "integer": pa.int64(), "number": pa.float64(), "yes/no": pa.int8()}
_R_LOADER = r"""# Loads this export with the types of codebook.csv, so that an ID such as 007 stays text.
#   source("load.R"); tables <- load_fextask("."); head(tables$witch_trials)
load_fextask <- function(folder = ".") {
  read <- function(name, ...) {
    read.csv(file.path(folder, paste0(name, ".csv")), encoding = "UTF-8", na.strings = "", ...)
  }
  codebook <- read("codebook")
  # A seed can be too large for R's integers.
  classes <- c(text = "character", integer = "numeric", number = "numeric", "yes/no" = "integer")
  sapply(setdiff(codebook$table, "scores.measure"), simplify = FALSE, function(name) {
    table <- read(name, colClasses = unname(classes[codebook$type[codebook$table == name]]))
    # The apostrophe only keeps a spreadsheet from running the text.
    table[] <- lapply(table, function(x) if (is.character(x)) sub("^'([-=+@])", "\\1", x) else x)
    table
  })
}
"""


def arrow_table(name: str, frame: pd.DataFrame) -> Any:
    """With the codebook's types and meanings. Empty text becomes null, like any other missing value."""
    fields = [
        pa.field(each.name, _ARROW_TYPES[each.kind], metadata={"description": each.meaning}) for each in TABLES[name]
    ]
    columns = [pa.array(frame[field.name], field.type, from_pandas=True) for field in fields]
    nothing = pa.scalar(None, pa.string())
    columns = [
        pa.compute.if_else(pa.compute.equal(each, ""), nothing, each) if each.type == pa.string() else each
        for each in columns
    ]
    return pa.table(columns, pa.schema(fields))


def codebook_csv() -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([CODEBOOK_HEADER, *codebook_rows()])
    return text.getvalue()


def write(source: Source, folder: Path) -> list[str]:
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / f"{name}.csv").open("wb")) for name in TABLES}
        for name, file in files.items():
            file.write(",".join(column.name for column in TABLES[name]).encode() + b"\n")
        for name, frame in source.chunks():
            table = arrow_table(name, frame)
            columns = [_guarded(each) if each.type == pa.string() else each for each in table.columns]
            pa.csv.write_csv(pa.table(columns, table.schema), files[name], pa.csv.WriteOptions(include_header=False))
    (folder / "codebook.csv").write_text(codebook_csv(), encoding="utf-8")
    (folder / "load.R").write_text(_R_LOADER, encoding="utf-8")
    return []


def _guarded(column: Any) -> Any:
    """`as_text` for a whole column. Its distinct values are few, so they are looked at first."""
    if all(as_text(cell) == cell for cell in column.unique().to_pylist()):
        return column
    return pa.array(map(as_text, column.to_pylist()), pa.string())
