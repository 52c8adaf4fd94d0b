"""Use a file that was sent with a form."""

import secrets
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from flask import current_app, flash
from werkzeug.datastructures import FileStorage
from werkzeug.utils import secure_filename

from fextask.console.state import console, require_own_database
from fextask.console.web.forms import Form
from fextask.errors import FextaskError, PassphraseError
from fextask.files.scratch import scratch_folder
from fextask.files.tables.grid import TableFile
from fextask.files.tables.rows import MAX_BYTES

MOST_HELD = 5
HELD_S = 3600


class HeldTables:
    """Tables between their preview and its confirmation. They name children, so they are kept in memory alone."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[float, TableFile]] = {}

    def hold(self, file: TableFile) -> str:
        """Returns a key, so that each tab has its own."""
        key = secrets.token_urlsafe()
        self._held[key] = (console().clock() + HELD_S, file)
        if len(self._held) > MOST_HELD:
            oldest = next(iter(self._held))
            del self._held[oldest]
        return key

    def get(self, key: str) -> TableFile | None:
        self._held = {each: (until, file) for each, (until, file) in self._held.items() if until > console().clock()}
        return self._held[key][1] if key in self._held else None

    def drop(self, key: str) -> None:
        self._held.pop(key, None)


def held_tables() -> HeldTables:
    held: HeldTables = current_app.extensions.setdefault("fextask tables", HeldTables())
    return held


def uploaded_table(upload: FileStorage | None) -> TableFile:
    upload = _chosen(upload)
    return TableFile(Path(PureWindowsPath(upload.filename or "").name[-80:]), upload.read(MAX_BYTES + 1))


def _chosen(upload: FileStorage | None) -> FileStorage:
    require_own_database()
    if not (isinstance(upload, FileStorage) and upload.filename):
        raise FextaskError("Choose a file.")
    return upload


def with_upload(form: Form, field: str, use: Callable[[Path], list[str]]) -> bool:
    """Give `use` a temporary copy of the file, and show the sentences that it returns. Returns whether that worked.

    A refusal is shown beside the field, or beside the passphrase if that is at fault.
    """
    with scratch_folder() as scratch:
        prefix = str(Path(scratch, "file-"))
        try:
            upload = _chosen(form[field].data)
            path = Path(prefix + secure_filename(upload.filename or "")[-80:])
            upload.save(path)
            flash(" ".join(use(path))[:1000])
        except FextaskError as error:
            problem = error.problem.replace(prefix, "")  # the user knows the file by its own name
            if isinstance(error, PassphraseError):
                form.refuse(error.field, f"{problem} To try again, choose the file once more.")
            else:
                form.refuse(field, problem)
    return not form.errors
