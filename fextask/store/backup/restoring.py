"""Preview a restore, make it or undo it, and put what it changes into words."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from fextask.errors import EntryError, StoreError
from fextask.store.backup import swapping
from fextask.store.backup.carrying_over import HeldBack
from fextask.store.backup.contents import Contents
from fextask.store.backup.swapping import LastRestore, Replacement, Restored
from fextask.wording import counted, day_text, listed, listed_up_to

_NAMES_SHOWN = 10
_KINDS = {
    "note": "note",
    "took_part": "note",
    "goal": "goal",
    "rating": "rating",
    "covariate": "covariate",
    "phase": "phase",
    "level": "level",
    "course": "course",
    "decision": "end-of-term decision",
    "handover": "handover",
    "outcomes": "outcome",
    "exclusions": "exclusion",
}
_REPEAT = "repeat any erasure or withdrawal of consent that is newer than the backup"


@dataclass(frozen=True)
class Preview:
    facts: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class RestoreSummary:
    remarks: list[str]  # these name no child, since the console keeps them in a cookie
    held_back: list[str]  # these do name children
    can_be_undone: bool


def preview_restore(database: Path, backup: Path, passphrase: str = "") -> Preview:
    return _in_words(swapping.preview(database, backup, passphrase=passphrase))


def preview_undo(database: Path) -> Preview:
    return _in_words(swapping.preview(database, _last_restore(database).kept, undoing=True))


def _in_words(change: Replacement) -> Preview:
    facts = [f"After the restore: {_holdings(change.after)}."]
    warnings = []
    if change.may_be_study_file:
        warnings.append("This file holds little but a study's plan. It may be a study file, which is for merging.")
    if change.before is None:
        warnings.append(f"What is here now is damaged, and cannot be compared. Afterwards, {_REPEAT}.")
    else:
        facts.insert(0, f"Here now: {_holdings(change.before)}.")
        if lost := _lost(change):
            warnings.append(f"Not in the backup, and so taken away: {lost}.")
        else:
            facts.append("The backup has every child, session, note and outcome that is here now.")
        if codes := sorted({code for code, _ in _lost_entries(change)}):
            warnings.append(f"Children whose entries would go back: {listed_up_to(_NAMES_SHOWN, codes)}.")
        if codes := _lost_children(change):
            warnings.append(f"Children who would go: {listed_up_to(_NAMES_SHOWN, codes)}.")
    warnings += _held_back(change.held_back)
    if change.files_added:
        facts.append(f"Files to add: {listed_up_to(_NAMES_SHOWN, change.files_added)}.")
    if change.files_replaced:
        warnings.append(f"Files to replace with the backup's: {listed_up_to(_NAMES_SHOWN, change.files_replaced)}.")
    if change.files_removed:
        warnings.append(f"Files to remove or move: {listed_up_to(_NAMES_SHOWN, change.files_removed)}.")
    return Preview(facts, warnings)


def restore_backup(database: Path, backup: Path, anyway: bool = False, passphrase: str = "") -> RestoreSummary:
    return _outcome(swapping.restore(database, backup, anyway, passphrase))


def lost_by_undoing(database: Path, last: LastRestore) -> str:
    """What undoing the restore would take away, in words. Empty if nothing."""
    return _lost(swapping.preview(database, last.kept, undoing=True))


def undo_restore(database: Path, expected: str | None = None, confirmed: bool = True) -> RestoreSummary:
    """`expected` names the kept copy of the restore that the user was shown, in case there has been another since.

    Unless it is `confirmed`, it refuses to take away work that was done after the restore.
    """
    last = _last_restore(database)
    if expected not in (None, last.kept.name):
        raise StoreError("There has been another restore since, so nothing was undone. Check it, then try again.")
    if last.worked_since and not confirmed and (lost := lost_by_undoing(database, last)):
        raise EntryError(
            "Work has been recorded since the restore, so nothing was changed. "
            f"Undoing takes away that work and what the backup brought. Together, it would take away: {lost}.",
            command="To see more, add --dry-run. To go ahead, add --yes.",
        )
    return _outcome(swapping.undo(database, last))


def _last_restore(database: Path) -> LastRestore:
    if last := swapping.last_restore(database):
        return last
    raise StoreError(
        "There is no restore to undo. Only the latest can be undone, once, and not after an erasure "
        "or over a damaged database."
    )


def _held_back(held: HeldBack) -> list[str]:
    kinds = {
        "Erased since the backup, and not brought back": held.erased,
        "Consent that was withdrawn since, and stays withdrawn": [
            f"{code} ({scope})" for code, scope in held.withdrawn
        ],
        "Notes that were removed since, and stay removed": [f"{code} ({day_text(day)})" for code, day in held.notes],
    }
    return [f"{kind}: {listed(names)}." for kind, names in kinds.items() if names]


def _outcome(done: Restored) -> RestoreSummary:
    change = done.replacement
    remarks = [f"Here now: {_holdings(change.after)}."]
    if lost := _lost(change):
        remarks.append(f"Taken away: {lost}.")
    files = {"added": change.files_added, "replaced": change.files_replaced, "removed": change.files_removed}
    if counts := [f"{len(names)} {verb}" for verb, names in files.items() if names]:
        remarks.append(f"Files of protocols, norms and languages: {listed(counts)}.")
    if done.kept:
        remarks.append(f"What was there before is kept as {done.kept}, until the next erasure.")
    if done.kept_files.exists():
        remarks.append(f"The files that were replaced are in {done.kept_files}, until the next erasure.")
    if change.before is None:
        remarks.append(f"It was damaged, so {_REPEAT}.")
    return RestoreSummary(remarks, _held_back(change.held_back), done.can_be_undone)


def _holdings(contents: Contents) -> str:
    latest = f", the latest on {day_text(date.fromisoformat(contents.last_day))}" if contents.last_day else ""
    children = counted(len(contents.children), "child", "children")
    return f"{children} and {counted(len(contents.sessions), 'session')}{latest}"


def _lost(change: Replacement) -> str:
    """What the restore takes away, in words. Empty if nothing."""
    before = change.before or Contents()
    after = change.after
    lost = []
    if children := _lost_children(change):
        lost.append(counted(len(children), "child", "children"))
    if tickets := [
        uuid for uuid, (_, kind) in before.entries.items() if kind == "tickets" and uuid not in after.entries
    ]:
        lost.append(f"{counted(len(tickets), 'ticket')}, whose results can then no longer be opened")
    if sessions := before.sessions.keys() - after.sessions.keys():
        lost.append(counted(len(sessions), "session"))
    if cut_short := [uuid for uuid, revision in after.sessions.items() if revision < before.sessions.get(uuid, 0)]:
        lost.append(counted(len(cut_short), "session's later part", "sessions' later parts"))
    entries = Counter(kind for _, kind in _lost_entries(change))
    for kind, number in sorted(entries.items()):
        lost.append(counted(number, f"new or changed {kind}"))
    return "; ".join(lost)


def _lost_entries(change: Replacement) -> list[tuple[str, str]]:
    """The child's ID and the kind of each, for the children who stay."""
    before, after = change.before or Contents(), change.after
    return [
        (before.children[child], _KINDS.get(kind, "detail"))
        for uuid, (child, kind) in before.entries.items()
        if child in after.children and uuid not in after.entries
    ]


def _lost_children(change: Replacement) -> list[str]:
    before = change.before or Contents()
    return sorted(code for uuid, code in before.children.items() if uuid not in change.after.children)
