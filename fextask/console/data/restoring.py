"""Restore a backup after seeing what it replaces, and undo that. These pages work when the database is damaged."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from flask import Blueprint, current_app, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import FileField

from fextask.console.state import console, require_own_database
from fextask.console.web.passphrases import OpeningForm
from fextask.console.web.uploads import with_upload
from fextask.errors import FextaskError, StoreError
from fextask.files.scratch import scratch_folder
from fextask.store.backup.contents import is_damaged
from fextask.store.backup.restoring import Preview, lost_by_undoing, preview_restore, restore_backup, undo_restore
from fextask.store.backup.swapping import last_restore

pages = Blueprint("restoring", __name__, url_prefix="/restore")
_WAITING = "fextask backup to confirm"


class RestoreForm(OpeningForm):
    backup = FileField("Backup file")


@dataclass(frozen=True)
class Waiting:
    """An uploaded backup, until it is confirmed. It is held in memory, so that none is left on disk."""

    name: str
    content: bytes = field(repr=False)
    passphrase: str = field(repr=False)
    preview: Preview
    token: str = field(default_factory=secrets.token_urlsafe)  # so that an older tab cannot confirm a newer file


@pages.before_request
def let_go_of_the_database() -> None:
    """The guard has opened it, and Windows cannot move a file that is open."""
    if opened := g.pop("database", None):
        opened.close()


@pages.get("")
def index() -> str:
    return _page(RestoreForm())


@pages.post("/check")
def check() -> ResponseReturnValue:
    form = RestoreForm()

    def hold(path: Path) -> list[str]:
        passphrase = form.passphrase.data or ""
        preview = preview_restore(console().database, path, passphrase)
        current_app.extensions[_WAITING] = Waiting(form.backup.data.filename, path.read_bytes(), passphrase, preview)
        return ["The file was read. Nothing has changed yet."]

    current_app.extensions.pop(_WAITING, None)
    return _back() if with_upload(form, "backup", hold) else _page(form)


@pages.post("/confirm")
def confirm() -> ResponseReturnValue:
    require_own_database()
    waiting = _waiting()
    if waiting is None or waiting.token != request.form.get("token"):
        return _back("That file was already restored, cancelled or replaced by another, so nothing more was done.")
    with scratch_folder() as scratch:
        backup = scratch / "backup.db"
        backup.write_bytes(waiting.content)
        preview = preview_restore(console().database, backup, waiting.passphrase)
        if preview != waiting.preview:
            current_app.extensions[_WAITING] = replace(waiting, preview=preview, token=secrets.token_urlsafe())
            return _back("The records have changed since you looked, so nothing was restored. Check this again.")
        outcome = restore_backup(console().database, backup, anyway=True, passphrase=waiting.passphrase)
    del current_app.extensions[_WAITING]
    flash(" ".join(["Restored.", *outcome.remarks]))
    return _back()


@pages.post("/cancel")
def cancel() -> ResponseReturnValue:
    if (waiting := _waiting()) and waiting.token == request.form.get("token"):
        del current_app.extensions[_WAITING]
    return _back()


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    require_own_database()
    try:
        outcome = undo_restore(console().database, request.form.get("kept", ""))
    except FextaskError as error:
        return _back(error.problem)
    flash(" ".join(["The restore is undone.", *outcome.remarks]))
    return _back()


def _waiting() -> Waiting | None:
    waiting: Waiting | None = current_app.extensions.get(_WAITING)
    return waiting


def _back(warning: str | None = None) -> ResponseReturnValue:
    if warning:
        flash(warning, "warning")
    return redirect(url_for("restoring.index"))


def _page(form: RestoreForm) -> str:
    path, waiting = console().database, _waiting()
    damaged = is_damaged(path)
    last, lost = None, ""
    with suppress(StoreError):  # the page must open whatever state the database is in
        if not (damaged or waiting) and (last := last_restore(path)):
            lost = lost_by_undoing(path, last)
    return render_template(
        "data/restore.html", form=form, waiting=waiting, last=last, lost=lost, damaged=damaged, path=path
    )
