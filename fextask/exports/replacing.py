"""Put an export in a folder, in place of an earlier one and of nothing else.

Each export lists its files in a hidden manifest, and only a file that is listed there is ever deleted. A folder can
hold exports in several formats, so the manifest has a list for each: {"csv": ["changes.csv", ...], ...}.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from fextask.errors import FextaskError
from fextask.exports import bids
from fextask.exports.formats import WORKBOOK
from fextask.exports.kinds import ExportFormat
from fextask.files.scratch import scratch_folder
from fextask.files.staging import cause_and_remedy, files_in, swapped_in
from fextask.wording import listed_up_to

MANIFEST = ".fextask-export.json"
Manifest = dict[str, list[str]]  # by format, the paths within the folder, with / between their parts

# A file that each format has always had. It only prompts a remark, so that an export with no manifest gets one too.
_MARKS = {
    "csv": "load.R",
    "xlsx": WORKBOOK,
    "parquet": "sessions.parquet",
    "spss": "sessions.sav",
    "bids": bids.DERIVED,
    "redcap": "data_sessions.csv",
}
_NAMES_SHOWN = 8
_START_AFRESH = (
    "Export to a new folder. Then move your own files there and delete the old export, "
    "which may hold a child who has since withdrawn."
)


@contextmanager
def staged(folder: Path, style: ExportFormat, overwrite: bool) -> Iterator[Path]:
    """Gives a hidden folder to fill. Its files move into `folder` only if the block ends without an error."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as draft:
            yield draft
            manifest, new = _read_manifest(folder), files_in(draft)
            earlier = _earlier_export(folder, manifest.get(style, []))
            _refuse_unlisted(folder, new, earlier)
            if earlier and not overwrite:
                held = listed_up_to(_NAMES_SHOWN, earlier)
                raise FextaskError(f"{folder} already holds {held}. Choose another folder, or add --overwrite.")
            manifest[style] = sorted(name.as_posix() for name in new)
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
            if os.path.lexists(folder / MANIFEST):
                earlier.append(Path(MANIFEST))
            with swapped_in(draft, folder, earlier):
                pass
    except OSError as error:
        raise FextaskError(f"Cannot write the export to {folder}: {cause_and_remedy(error)}") from error


def left_behind(folder: Path, style: ExportFormat) -> list[str]:
    """Remarks on what is still in the folder after an export, and may hold a child who has since withdrawn."""
    manifest = _read_manifest(folder)
    remarks = [
        f"{folder} also holds an export as {other}, which was left as it is."
        for other, mark in _MARKS.items()
        if other != style and (other in manifest or (folder / mark).exists())
    ]
    if style is ExportFormat.BIDS:
        remarks += _former_subjects(folder, manifest[style])
    return remarks


def _former_subjects(folder: Path, exported: list[str]) -> list[str]:
    present = {name.partition("/")[0] for name in exported}
    former = [name for name in bids.subject_folders(folder) if name not in present]
    # A table of sessions is left only if the manifest never listed it.
    unlisted = [name for name in former if (folder / name / f"{name}_sessions.tsv").exists()]
    remarks = []
    if kept := [name for name in former if name not in unlisted]:
        names = listed_up_to(_NAMES_SHOWN, kept)
        remarks.append(f"No longer in the export, but kept for files that fextask did not write: {names}.")
    if unlisted:
        remarks.append(
            f"Left from an older export, which did not list its files: {listed_up_to(_NAMES_SHOWN, unlisted)}. "
            "Delete them yourself, as they may hold a child who has since withdrawn."
        )
    return remarks


def _read_manifest(folder: Path) -> Manifest:
    """Without the files that are no longer there, and the formats that have none left."""
    path = folder / MANIFEST
    if not os.path.lexists(path):
        return {}
    try:
        written = json.loads(path.read_bytes())
    except ValueError:
        written = None
    if not _is_manifest(written):
        raise FextaskError(f"{path}, the list of the earlier export's files, is damaged. {_START_AFRESH}")
    manifest = {}
    for style, names in written.items():
        if remaining := [name for name in names if (folder / name).is_file()]:
            manifest[style] = remaining
    return manifest


def _is_manifest(written: object) -> bool:
    if not isinstance(written, dict):
        return False
    return all(isinstance(names, list) and all(map(_is_plain_path, names)) for names in written.values())


def _is_plain_path(name: object) -> bool:
    """Whether it can only lead further into the folder, on any system."""
    if not isinstance(name, str) or name == MANIFEST:
        return False
    path = PureWindowsPath(name)  # which takes both kinds of slash, and knows drives
    return not path.anchor and ".." not in path.parts and path.as_posix() == name


def _earlier_export(folder: Path, listed: list[str]) -> list[Path]:
    """The files to delete. It refuses if one lies behind a link, since that may lead out of the folder."""
    names = sorted({Path(name) for name in listed})
    for parent in sorted({name.parent for name in names}):
        if (folder / parent).resolve() != folder.resolve() / parent:
            raise FextaskError(
                f"{folder / parent} is reached through a link, so --overwrite deletes nothing there. {_START_AFRESH}"
            )
    return names


def _refuse_unlisted(folder: Path, new: list[Path], earlier: list[Path]) -> None:
    """Refuse to take the place of a file that is not known to be an earlier export's."""
    taken = [name for name in sorted(set(new) - set(earlier)) if os.path.lexists(folder / name)]
    if not taken:
        return
    problem = f"{folder} holds {listed_up_to(_NAMES_SHOWN, taken)}, which the export would replace."
    if earlier:
        raise FextaskError(
            f"{problem} --overwrite replaces only an earlier export, so move what is yours or choose another folder."
        )
    raise FextaskError(
        f"{problem} --overwrite replaces only files that an export has listed as its own, and older versions of "
        "fextask made no such list. Move what is yours or choose another folder. If this one holds an older export, "
        "delete all of that export yourself, as it may hold a child who has since withdrawn."
    )
