"""What a laptop does, beyond the rules of the merge, when records arrive."""

from fextask.store.backup.kept_copies import may_hold
from fextask.store.database import Database
from fextask.store.merge.facts import Changes, Facts, absorb
from fextask.store.people import erasure
from fextask.store.people.consents import clashes, honour_logged_withdrawals, log_consent, standing_consents
from fextask.store.people.entries import wipe_removed
from fextask.store.people.erased_ids import remember_erased


def take_in(db: Database, facts: Facts, changes: Changes) -> None:
    """Erasures and changes of consent are logged as if they were made here. Follow it with `finish_erasures`."""
    with db.writing() as connection:
        before, erased = standing_consents(connection), set(changes.erased)
        clashed, known = clashes(connection), erasure.erased_uuids(connection)
        absorb(connection, facts, changes)
        remember_erased(db, changes.erased_ids)
        for child in changes.erased - erased:
            erasure.log_erasure(db, child)
        not_here = erasure.erased_uuids(connection) - known - changes.erased
        if not_here and may_hold(db.path, not_here):  # a restore took them out of the database, but kept a copy
            erasure.log_erasure(db, None)
        honour_logged_withdrawals(db, changes.children - {child for child, _ in before})
        after = standing_consents(connection)
        new_clashes = {(child, scope) for child, scope, _ in clashes(connection) - clashed}
        changes.clashed |= {key for key in new_clashes if not after[key].granted}
        for (child, scope), now in after.items():
            earlier = before.get((child, scope))
            if now.granted != (earlier.granted if earlier else True):
                log_consent(db, child, scope, now.granted)
                (changes.granted_again if now.granted else changes.withdrawn).add(child)


def finish_erasures(db: Database) -> None:
    if erasure.scrub_is_owed(db):
        erasure.scrub(db)
    wipe_removed(db)
