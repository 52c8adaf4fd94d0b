"""Put an export in a folder, in place of an earlier one and of nothing else.

An export carries no list of its files, so they are known by their names and by the columns of its tables.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from fextask.errors import FextaskError
from fextask.exports import bids
from fextask.exports.codebook import TABLES
from fextask.exports.formats import WORKBOOK, spss_file_label
from fextask.files.scratch import scratch_folder
from fextask.files.staging import cause_and_remedy, files_in, swapped_in
from fextask.wording import listed_up_to

# Every version has written these. A file that is named after any other table may be the user's, even in an export.
_FIRST_TABLES = (
    *("sessions", "witch_trials", "soup_turns", "soup_players", "soup_decisions"),
    *("scores", "outcomes", "visits", "deviations", "flow"),
)
_MARKS = {
    "csv": "load.R",
    "xlsx": WORKBOOK,
    "parquet": "sessions.parquet",
    "spss": "sessions.sav",
    "bids": bids.DERIVED,
    "redcap": "data_sessions.csv",
}
_HEAD_BYTES = 2**16
_NAMES_SHOWN = 8


@contextmanager
def staged(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Gives a hidden folder to fill. Its files move into `folder` only if the block ends without an error."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as draft:
            yield draft
            earlier = _earlier_export(folder, draft)
            if earlier and not overwrite:
                held = listed_up_to(_NAMES_SHOWN, earlier)
                raise FextaskError(f"{folder} already holds {held}. Choose another folder, or add --overwrite.")
            with swapped_in(draft, folder, earlier):
                pass
    except OSError as error:
        raise FextaskError(f"Cannot write the export to {folder}: {cause_and_remedy(error)}") from error


def left_behind(folder: Path, style: str) -> list[str]:
    """Remarks on what is still in the folder after an export, and may hold a child who has since withdrawn."""
    remarks = [
        f"{folder} also holds an export as {other}, which was left as it is."
        for other, mark in _MARKS.items()
        if other != style and (folder / mark).exists()
    ]
    if style == "bids" and (former := bids.former_subjects(folder)):
        kept = listed_up_to(_NAMES_SHOWN, former)
        remarks.append(f"No longer in the export, but kept for files that fextask did not write: {kept}.")
    return remarks


def _earlier_export(folder: Path, draft: Path) -> list[Path]:
    """The files to replace. It refuses if the draft would take the place of any other."""
    taken = [name for name in files_in(draft) if (folder / name).exists()]
    files = [name for name in taken if (folder / name).is_file()]
    ours = {name for name in files if _is_our_table(folder / name, draft / name)}
    if ours:  # so this is an export, and the rest of its files need not show it
        ours |= {name for name in files if _table_of(name) in (None, *_FIRST_TABLES)}
    if (draft / bids.DERIVED).exists():
        ours |= set(bids.files_of_sessions(folder))
    if foreign := [name for name in taken if name not in ours]:
        raise FextaskError(
            f"{folder} holds {listed_up_to(_NAMES_SHOWN, foreign)}, which the export would replace. "
            "--overwrite replaces only an earlier export, so move what is yours or choose another folder."
        )
    return sorted(ours)


def _table_of(path: Path) -> str | None:
    name = path.stem.removeprefix("data_")
    return name if name in TABLES and path.suffix != ".json" else None


def _is_our_table(old: Path, new: Path) -> bool:
    if old.name == WORKBOOK:
        return True
    if not _table_of(old):
        return False
    if old.suffix == ".sav":  # a full disk could leave an earlier version's empty
        return not _head(old) or spss_file_label(old.stem).encode() in _head(old)
    columns = _columns(old)
    return len(columns) > 1 and columns <= _columns(new)  # later versions only add columns


def _columns(path: Path) -> set[str]:
    if path.suffix != ".parquet":
        heading = _head(path).decode("utf-8-sig", "replace").partition("\n")[0]
        return set(heading.strip().split("\t" if path.suffix == ".tsv" else ","))
    from pyarrow import parquet

    try:
        return set(parquet.read_schema(path).names)
    except pa.ArrowInvalid:
        return set()


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)
