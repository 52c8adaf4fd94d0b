"""Take in a handover, and keep a later merge from erasing that child unannounced."""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from fextask.errors import StoreError
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.store.merge.facts import Changes, Facts, read_facts
from fextask.store.merge.receiving import take_in
from fextask.store.merge.sessions import SessionMerge
from fextask.store.people import handovers
from fextask.store.people.children import child_by_uuid, codes_by_uuid, edit_child
from fextask.store.people.identity import kept_uuids
from fextask.wording import listed

_SESSIONS = schema.sessions.c


@dataclass(frozen=True)
class Arrival:
    holdings: handovers.Holdings
    child: str | None  # their UUID here, or None if they have been erased here
    is_repeat: bool  # this very handover was here already


def take_over(db: Database, handover: Database, changes: Changes) -> Arrival:
    if in_assessor_mode(db):
        raise StoreError("This laptop is in assessor's mode, and a handover holds arms and scores. End the mode first.")
    holdings = handovers.holdings(handover)
    with handover.reading() as reading, db.writing() as connection:
        uuid = holdings.child.uuid
        facts = read_facts(reading, with_tickets=True)
        aliases = {uuid, *kept_uuids(reading)}
        if connection.scalar(select(schema.erasures).where(schema.erasures.c.child.in_(aliases))):
            take_in(db, {schema.links: facts[schema.links]}, changes)
            return Arrival(holdings, None, is_repeat=False)

        is_repeat = connection.scalar(select(schema.personal.c.uuid).filter_by(uuid=holdings.receipt.uuid)) is not None
        # Whether higher is better holds for a whole caseload, so one child's handover does not turn it round.
        decided = set(connection.scalars(select(schema.outcome_directions.c.name)))
        directions = [row for row in facts[schema.outcome_directions] if row["name"] not in decided]
        take_in(db, facts | {schema.outcome_directions: directions}, changes)
        SessionMerge(handover, db, lambda seats: True).run(changes)

        child = child_by_uuid(db, kept_uuids(connection).get(uuid, uuid))
        assert child
        if not is_repeat:
            _allow_resuming(reading, connection)
            if child.archived:
                edit_child(db, child.uuid, {"archived": False})
            log(db, handovers.TAKEN_IN, child.uuid)
    return Arrival(holdings, child.uuid, is_repeat)


def _allow_resuming(handover: Connection, here: Connection) -> None:
    """Unless the copy that is here has got further."""
    for uuid, revision in handover.execute(select(_SESSIONS.uuid, _SESSIONS.revision).where(~_SESSIONS.merged_in)):
        here.execute(update(schema.sessions).filter_by(uuid=uuid, revision=revision).values(merged_in=False))


def refuse_to_erase_taken_over(db: Database, facts: Facts) -> None:
    """The colleague who handed a child over may have erased them only to tidy up, and an erasure cannot be undone."""
    with db.reading() as connection:
        kept = kept_uuids(connection)
        erased = {kept.get(row["child"], row["child"]) for row in facts[schema.erasures]}
        at_stake = erased & handovers.taken_over(connection)
    if codes := sorted(f'"{code}"' for uuid, code in codes_by_uuid(db).items() if uuid in at_stake):
        raise StoreError(
            f"Another laptop has erased {listed(codes)}, whom you took over from a colleague, and going on would erase "
            "them here too. Ask your colleague why. If the family asked for it, erase them here, then try again. "
            "If it was a mistake, keep the child by not merging or syncing with that laptop."
        )
