"""Take in another copy's facts on a laptop: merge them, log what they changed, and wipe what they erased."""

from fextask.store.backup.kept_copies import may_hold
from fextask.store.database import Database
from fextask.store.merge.facts import Changes, Facts, absorb
from fextask.store.people import erasure
from fextask.store.people.consents import clashes, honour_logged_withdrawals, log_consent, standing_consents
from fextask.store.people.entries import wipe_removed
from fextask.store.people.erased_ids import remember_erased


def take_in(db: Database, facts: Facts, changes: Changes) -> None:
    """Merge the facts, and log erasures and changes of consent as if they were made here.

    Call `finish_erasures` afterwards, outside any transaction.
    """
    with db.writing() as connection:
        consents_before = standing_consents(connection)
        clashes_before = clashes(connection)
        erasures_before = erasure.erased_uuids(connection)
        already_logged = set(changes.erased)  # by an earlier file of the same merge

        absorb(connection, facts, changes)

        remember_erased(db, changes.erased_ids)
        for child in changes.erased - already_logged:
            erasure.log_erasure(db, child)
        # A restore may have taken a child out of the database. The copy that it kept must then be deleted too.
        erased_but_not_here = erasure.erased_uuids(connection) - erasures_before - changes.erased
        if erased_but_not_here and may_hold(db.path, erased_but_not_here):
            erasure.log_erasure(db, None)

        honour_logged_withdrawals(db, changes.children - {child for child, _ in consents_before})
        consents_after = standing_consents(connection)
        # A clash: one laptop recorded a grant and another a withdrawal, and neither had heard of the other's.
        new_clashes = {(child, scope) for child, scope, _ in clashes(connection) - clashes_before}
        changes.clashed |= {key for key in new_clashes if not consents_after[key].granted}
        for (child, scope), now in consents_after.items():
            earlier = consents_before.get((child, scope))
            was_granted = earlier.granted if earlier else True  # so a new child's grant is no news, but a withdrawal is
            if now.granted == was_granted:
                continue
            log_consent(db, child, scope, now.granted)
            if now.granted:
                changes.granted_again.add(child)
            else:
                changes.withdrawn.add(child)


def finish_erasures(db: Database) -> None:
    """Wipe the erased children and removed notes from the file's free space and from the automatic copies."""
    if erasure.scrub_is_owed(db):
        erasure.scrub(db)
    wipe_removed(db)
