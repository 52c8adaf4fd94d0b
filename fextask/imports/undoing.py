"""Undo the latest import of a class list, outcomes or covariates. Whatever was recorded since stays."""

from fextask.children.covariate_queries import remove_stamped
from fextask.errors import FextaskError
from fextask.imports.writing import ImportKind, last_import, set_last_import, undo_outcomes, undo_roster
from fextask.store.database import Database
from fextask.store.people.entries import wipe_removed
from fextask.wording import counted, listed_up_to

_MOST_IDS = 20


def undo_import(db: Database, kind: ImportKind, stamp: str | None = None) -> str:
    """`stamp` is that of the import which the user was shown, so that an old page cannot undo a newer one."""
    with db.writing():
        latest = last_import(db, kind)
        if latest is None:
            raise FextaskError("There is no import to undo. Only the latest can be undone, and only once.")
        if stamp not in (None, latest):
            raise FextaskError("Nothing was undone, since that is no longer the latest import. Load the page again.")
        set_last_import(db, kind, None)
        if kind == ImportKind.ROSTER:
            said = _undo_roster(db, latest)
        elif kind == ImportKind.OUTCOMES:
            said = _undo_outcomes(db, latest)
        else:
            said = _undo_covariates(db, latest)
    wipe_removed(db)
    return said


def _undo_covariates(db: Database, stamp: str) -> str:
    return f"Removed {counted(remove_stamped(db, stamp), 'value')}. Any that they replaced stand again."


def _undo_roster(db: Database, stamp: str) -> str:
    undone = undo_roster(db, stamp)
    said = f"Removed {counted(undone.removed, 'child', 'children')}."
    if undone.details_cleared:
        said += f" Cleared {counted(undone.details_cleared, 'name or birth date', 'names or birth dates')}."
    if undone.classes_put_back:
        said += f" Put the class back as it was for {counted(undone.classes_put_back, 'child', 'children')}."
    if undone.kept:
        ids = listed_up_to(_MOST_IDS, undone.kept)
        said += f" Kept {counted(len(undone.kept), 'child', 'children')} with records made since the import: {ids}."
    return said


def _undo_outcomes(db: Database, stamp: str) -> str:
    undone = undo_outcomes(db, stamp)
    said = f"Removed {counted(undone.withdrawn, 'value')}, and put back {counted(undone.put_back, 'earlier one')}."
    if undone.changed_since:
        said += f" Kept {undone.changed_since} that changed after the import."
    return said
