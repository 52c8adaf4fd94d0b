"""What a restore carries over from the database into the backup's copy, before that copy takes its place.

An old copy must not bring back an erased child, a withdrawn consent or a removed note. Nor may it unlock a study or
shorten the log. Links come too, since a linked child's erasure or withdrawal may stand under their other UUID.
"""

from dataclasses import dataclass, field
from datetime import date, datetime

from sqlalchemy import Connection, insert, select

from fextask.store import schema
from fextask.store.database import Database, Row, rows_of
from fextask.store.laptop import ASSESSOR, INSTITUTION, PRINTED_FORMS, SCREEN, SERVER, laptop_value, set_laptop_value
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
)


@dataclass(frozen=True)
class HeldBack:
    """What the backup holds and the restore does not give back. Children are named by their IDs."""

    erased: list[str] = field(default_factory=list)
    withdrawn: list[tuple[str, str]] = field(default_factory=list)  # with the scope
    notes: list[tuple[str, date]] = field(default_factory=list)  # with the day on which the note was written


def carry_over(present: Database, incoming: Database, undoing: bool) -> HeldBack:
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

        kept, stands = kept_uuids(connection), standing_consents(connection)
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
    """Another laptop's backup may know of an erasure. The copy that is kept for undoing must not hold that child."""
    with incoming.reading() as connection:
        facts = {table: rows_of(connection, select(table)) for table in (schema.links, schema.erasures)}
    with present.reading() as connection:
        known = erased_uuids(connection)
    if any(row["child"] not in known for row in facts[schema.erasures]):
        take_in(present, facts, changes := Changes())
        finish_erasures(present)
        remember_erased(incoming, changes.erased_ids)


def _only_studies_of(copy: Connection, carried: Facts) -> Facts:
    """A study that came with the wrong backup goes with it."""
    known = set(copy.scalars(select(schema.study_plans.c.study)))
    return {
        table: [row for row in rows if "study" not in table.c or row["study"] in known]
        for table, rows in carried.items()
    }


def _removed_notes(here: Connection, backed_up: list[Row]) -> tuple[set[str], list[Row]]:
    """The marks of all removed notes, and those of the backup's notes that they cover.

    Up to schema 0003 a removed note left only its UUID, as an edited one does. It was edited if a note of the same time
    is still here. The same rule finds a note whose mark was made under another UUID of a linked child.
    """
    removals, kept = all_removals(here), kept_uuids(here)
    still_here = {note_mark(note) for note in all_notes(here)}
    marks, removed = note_marks(removals), []
    for note in backed_up:
        mark = note_mark(note | {"child": kept.get(note["child"], note["child"])})
        if mark in marks or note_mark(note) in marks or (note["uuid"] in removals and mark not in still_here):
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
    for key in () if undoing else (INSTITUTION, SERVER):
        set_laptop_value(incoming, key, laptop_value(incoming, key) or laptop_value(present, key))
    with present.reading() as here:
        for key, day in here.execute(select(schema.laptop).where(schema.laptop.c.key.startswith(REMEMBERED))):
            set_laptop_value(incoming, key, max(day, laptop_value(incoming, key) or day))


def _remember_dropped_withdrawals(present: Database, incoming: Database) -> None:
    """A child who is newer than the backup goes, and may be imported again from the same old list."""
    staying = {child.uuid for child in select_children(incoming)}
    dropped = {child.uuid: child for child in select_children(present) if child.uuid not in staying}
    with present.reading() as here:
        for (child, scope), consent in standing_consents(here).items():
            if child in dropped and not consent.granted:
                remember_withdrawn(incoming, dropped[child].shared_code or dropped[child].code, scope, consent.day)
