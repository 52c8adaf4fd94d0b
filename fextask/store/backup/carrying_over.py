"""What a restore carries over from the database into the backup's copy, before that copy takes its place.

Say that a laptop is backed up on Monday. On Tuesday Anna is erased, Ben's family withdraws consent, and Cleo plays a
session. Restoring Monday's backup on Wednesday takes Cleo's session away, as a restore should. But Anna must stay
erased and Ben's consent withdrawn. So erasures and consents are first merged into a copy of the backup, and that copy
is what is restored.

The same goes for removed notes, for studies' plans, which must stay locked, and for the logs. Links come too, since a
linked child's erasure or withdrawal may be recorded under their other UUID. So do tickets, without whose keys the
results that are still on tablets could never be opened.
"""

from dataclasses import dataclass, field
from datetime import date, datetime

from sqlalchemy import Connection, insert, select

from fextask.store import schema
from fextask.store.database import Database, Row, rows_of
from fextask.store.laptop import (
    ASSESSOR,
    INSTITUTION,
    PLAYER,
    PRINTED_FORMS,
    SCREEN,
    SERVER,
    laptop_value,
    set_laptop_value,
)
from fextask.store.merge.facts import Changes, Facts, absorb
from fextask.store.merge.receiving import finish_erasures, take_in
from fextask.store.people.children import select_children
from fextask.store.people.consents import honour_logged_withdrawals, standing_consents
from fextask.store.people.entries import all_notes, all_removals, note_mark, note_marks
from fextask.store.people.erased_ids import REMEMBERED, remember_erased, remember_withdrawn
from fextask.store.people.erasure import erased_uuids, scrub
from fextask.store.people.identity import kept_uuids

_OUTLIVE_A_RESTORE = (
    schema.links,
    schema.erasures,
    schema.consents,
    schema.study_plans,
    schema.study_log,
    schema.erased_enrolments,
    schema.tickets,
)


@dataclass(frozen=True)
class HeldBack:
    """What the backup holds and the restore does not give back. Children are named by their IDs."""

    erased: list[str] = field(default_factory=list)
    withdrawn: list[tuple[str, str]] = field(default_factory=list)  # with the scope
    notes: list[tuple[str, date]] = field(default_factory=list)  # with the day on which the note was written


def carry_over(present: Database, incoming: Database, undoing: bool) -> HeldBack:
    """Merge what must outlive a restore from the `present` database into `incoming`, the copy of the backup."""
    with present.reading() as here, incoming.writing() as connection:
        codes = {child.uuid: child.code for child in select_children(incoming)}
        granted = [key for key, consent in standing_consents(connection).items() if consent.granted]
        notes = all_notes(connection)

        carried = {table: rows_of(here, select(table)) for table in _OUTLIVE_A_RESTORE}
        if undoing:
            carried = _only_studies_of(connection, carried)
        marks, removed_notes = _removed_notes(here, notes)
        carried[schema.removals] = [{"entry": mark} for mark in marks]
        changes = Changes()
        absorb(connection, carried, changes)
        if log := rows_of(here, select(schema.audit_log)):
            connection.execute(insert(schema.audit_log).prefix_with("OR IGNORE"), log)
        honour_logged_withdrawals(incoming)
        _carry_over_settings(present, incoming, undoing)
        _remember_dropped_withdrawals(present, incoming)

        kept = kept_uuids(connection)
        stands = standing_consents(connection)
        remaining = {child: code for child, code in codes.items() if kept.get(child, child) not in changes.erased}
        held_back = HeldBack(
            erased=sorted(code for child, code in codes.items() if child not in remaining),
            withdrawn=sorted(
                (remaining[child], scope)
                for child, scope in granted
                if child in remaining and not stands[kept.get(child, child), scope].granted
            ),
            notes=sorted(
                (remaining[note["child"]], datetime.fromisoformat(note["at"]).astimezone().date())
                for note in removed_notes
                if note["child"] in remaining
            ),
        )
    if changes.erased:
        scrub(incoming)
    return held_back


def erase_as_the_backup_did(present: Database, incoming: Database) -> None:
    """Apply the backup's erasures to the present database, before a copy of it is kept for undoing the restore.

    Say that laptop A erased Anna, and its backup is restored on laptop B, which still has her. Without this, she would
    live on in the copy that B keeps, and undoing the restore would bring her back.
    """
    with incoming.reading() as connection:
        facts = {table: rows_of(connection, select(table)) for table in (schema.links, schema.erasures)}
    with present.reading() as connection:
        known = erased_uuids(connection)
    if any(row["child"] not in known for row in facts[schema.erasures]):
        changes = Changes()
        take_in(present, facts, changes)
        finish_erasures(present)
        remember_erased(incoming, changes.erased_ids)


def _only_studies_of(copy: Connection, carried: Facts) -> Facts:
    """Keep only the studies that `copy` has. If the wrong backup was restored, undoing that takes its studies away
    again.
    """
    known = set(copy.scalars(select(schema.study_plans.c.study)))
    return {
        table: [row for row in rows if "study" not in table.c or row["study"] in known]
        for table, rows in carried.items()
    }


def _removed_notes(here: Connection, backed_up: list[Row]) -> tuple[set[str], list[Row]]:
    """Returns the marks of all the notes that were removed here, and those of the backup's notes that must stay
    removed.

    A removed note leaves a mark, by which every version of it is recognised. Up to schema 0003 it left only its UUID,
    as an edited note does. Such a note was edited, and not removed, if a note of the same time is still here. The same
    rule finds a note whose mark was made under another UUID of a linked child.
    """
    removals = all_removals(here)
    kept = kept_uuids(here)
    still_here = {note_mark(note) for note in all_notes(here)}
    marks = note_marks(removals)
    removed = []
    for note in backed_up:
        mark = note_mark(note | {"child": kept.get(note["child"], note["child"])})
        is_marked = mark in marks or note_mark(note) in marks
        left_only_its_uuid = note["uuid"] in removals and mark not in still_here
        if is_marked or left_only_its_uuid:
            marks.add(mark)
            removed.append(note)
    return marks, removed


def _carry_over_settings(present: Database, incoming: Database, undoing: bool) -> None:
    """The backup's settings stand, apart from those that belong to this computer."""
    set_laptop_value(incoming, SCREEN, laptop_value(present, SCREEN))
    # Sheets that were printed since may have been signed, so their numbers stay taken.
    set_laptop_value(
        incoming, PRINTED_FORMS, laptop_value(present, PRINTED_FORMS) or laptop_value(incoming, PRINTED_FORMS)
    )
    # An assessor's backup keeps a new laptop blind. Otherwise no restore begins or ends assessor's mode.
    if select_children(present) or laptop_value(present, ASSESSOR) is not None:
        set_laptop_value(incoming, ASSESSOR, laptop_value(present, ASSESSOR))
    if not undoing:
        for key in (INSTITUTION, PLAYER, SERVER):
            set_laptop_value(incoming, key, laptop_value(incoming, key) or laptop_value(present, key))
    with present.reading() as here:
        for key, day in here.execute(select(schema.laptop).where(schema.laptop.c.key.startswith(REMEMBERED))):
            set_laptop_value(incoming, key, max(day, laptop_value(incoming, key) or day))


def _remember_dropped_withdrawals(present: Database, incoming: Database) -> None:
    """Remember, by ID, the withdrawals of the children whom the restore takes away.

    Say that Ben was added after the backup, and then withdrew. The restore takes away his whole record. If the old list
    is imported again, its column of consent must not undo that withdrawal.
    """
    staying = {child.uuid for child in select_children(incoming)}
    dropped = {child.uuid: child for child in select_children(present) if child.uuid not in staying}
    with present.reading() as here:
        for (child, scope), consent in standing_consents(here).items():
            if child in dropped and not consent.granted:
                remember_withdrawn(incoming, dropped[child].shared_code or dropped[child].code, scope, consent.day)
