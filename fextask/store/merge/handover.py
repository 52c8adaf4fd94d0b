"""Hand one child over to a colleague, in a sealed file that `merge` takes in.

The file is a database that holds that child and nothing of any other. So it has no erasures, no log, and no game that
somebody else played in. `store/people/handovers.py` keeps track of who has been handed over.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection, select, update

from fextask.errors import StoreError
from fextask.play.records import SeatKind, Status
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.backup.writing import CopyKind, write_copy
from fextask.store.database import Database, Row, rows_of, scratch_database, utc_text
from fextask.store.laptop import in_assessor_mode
from fextask.store.merge.facts import Changes, Facts, absorb
from fextask.store.merge.filters import latest_only
from fextask.store.merge.kept_back import stand_ins
from fextask.store.merge.sessions import SessionMerge
from fextask.store.ownership import MARKS, OF_A_CHILD
from fextask.store.people import erasure, handovers
from fextask.store.people.children import Child
from fextask.store.people.entries import all_removals
from fextask.store.people.identity import kept_uuids
from fextask.store.played.sessions import require_no_session

RESUMABLE_DAYS = 90
_SEATS = schema.seats.c
_SESSIONS = schema.sessions.c
_ONLY_THE_LATEST = ("code", "name", "born")  # what was corrected may have been another child's


@dataclass(frozen=True)
class _Parcel:
    """What a handover of one child would hold now."""

    facts: Facts
    sessions: set[str]
    shared_games: int  # which stay behind
    digest: str  # it changes with anything that is recorded on the child


def write_handover(db: Database, child: Child, destination: Path, passphrase: str) -> handovers.Holdings:
    require_no_session(db.path, "hand the child over")
    if in_assessor_mode(db):
        raise StoreError("This laptop is in assessor's mode, and a handover holds arms and scores. End the mode first.")
    with scratch_database() as packed:
        with db.reading() as reading, packed.writing() as connection:
            parcel = _parcel(reading, child.uuid)
            receipt = handovers.new_receipt(
                child.uuid, parcel.facts[schema.personal], parcel.digest, parcel.shared_games
            )
            absorb(connection, parcel.facts | {schema.personal: [*parcel.facts[schema.personal], receipt]}, Changes())
            SessionMerge(db, packed, lambda seats: seats[0]["session"] in parcel.sessions).run(Changes())
            resumable = _SESSIONS.uuid.in_(_resumable(reading, parcel.sessions))
            connection.execute(update(schema.sessions).where(resumable).values(merged_in=False))
        holdings = handovers.holdings(packed)
        write_copy(packed, destination, CopyKind.HANDOVER, {}, passphrase)
    with db.writing() as connection:
        connection.execute(schema.personal.insert(), receipt)
        log(db, handovers.GIVEN, child.uuid)
    return holdings


def staying_behind(db: Database, child: Child) -> tuple[int, bool]:
    """How many shared games a handover would leave out, and whether a study needs this laptop to keep the child."""
    with db.reading() as connection:
        parcel = _parcel(connection, child.uuid)
    return parcel.shared_games, bool(parcel.facts[schema.enrolments])


def remove_own_copy(db: Database, child: Child) -> None:
    """Delete a child who has been handed over, without the mark by which an erasure spreads to other laptops."""
    with db.writing() as connection:
        parcel = _parcel(connection, child.uuid)
        digests = {receipt.digest for receipt in handovers.receipts(connection, child.uuid)}
        if not digests:
            raise StoreError(f'"{child.code}" has not been handed over, so nothing was removed. Hand them over first.')
        if parcel.facts[schema.enrolments]:
            raise StoreError(
                f'"{child.code}" is in a study, which must go on counting them, so nothing was removed. '
                "Archive them instead."
            )
        if parcel.digest not in digests:
            raise StoreError(
                f'Something has been recorded on "{child.code}" that is in no handover, so nothing was removed. '
                "Hand them over again, and have your colleague take in the new file."
            )
        erasure.delete_here(db, child.uuid)
        log(db, handovers.REMOVED, child.uuid)
    erasure.scrub(db)


def _parcel(connection: Connection, child: str) -> _Parcel:
    theirs = select(_SEATS.session).where(_SEATS.child == child)
    with_others = select(_SEATS.session).where(
        _SEATS.session.in_(theirs), _SEATS.kind != SeatKind.COMPUTER, _SEATS.child.is_distinct_from(child)
    )
    alone = theirs.where(_SEATS.session.not_in(with_others))
    revisions = connection.execute(select(_SESSIONS.uuid, _SESSIONS.revision).where(_SESSIONS.uuid.in_(alone))).all()
    facts = _facts(connection, child)

    recorded = [f"{uuid} {revision}" for uuid, revision in revisions]
    recorded += [row["uuid"] for table in OF_A_CHILD for row in facts[table] if row.get("field") != handovers.FIELD]
    for table in MARKS:
        recorded += connection.scalars(select(table.c.uuid).where(table.c.session.in_(alone)))
    shared_games = len(set(connection.scalars(with_others)))
    return _Parcel(facts, {uuid for uuid, _ in revisions}, shared_games, handovers.digest(recorded))


def _facts(connection: Connection, child: str) -> Facts:
    facts = {table: rows_of(connection, select(table).where(table.c.child == child)) for table in OF_A_CHILD}
    facts[schema.children] = rows_of(connection, select(schema.children).filter_by(uuid=child))
    facts[schema.personal] = _without_corrected(facts[schema.personal])
    # Archiving says whose caseload the child is on, which is the very thing that a handover changes.
    edits = [row for row in facts[schema.child_edits] if row["field"] != "archived"]
    facts[schema.child_edits] = _without_corrected(edits)

    aliases = [each for each, kept in kept_uuids(connection).items() if kept == child]
    facts[schema.links] = rows_of(connection, select(schema.links).where(schema.links.c.one.in_(aliases)))
    sent_before = {entry for receipt in handovers.receipts(connection, child) for entry in receipt.entries}
    facts[schema.removals] = [{"entry": entry} for entry in sent_before & all_removals(connection)]
    # `absorb` keeps only the directions of the outcomes that the child has.
    facts[schema.outcome_directions] = rows_of(connection, select(schema.outcome_directions))

    studies = {row["study"] for row in facts[schema.enrolments]}
    plans = select(schema.study_plans).where(schema.study_plans.c.study.in_(studies))
    facts[schema.study_plans] = rows_of(connection, plans)
    facts[schema.enrolments] += stand_ins(connection, {child})
    return facts


def _without_corrected(rows: list[Row]) -> list[Row]:
    latest = latest_only(row for row in rows if row["field"] in _ONLY_THE_LATEST)
    return latest + [row for row in rows if row["field"] not in _ONLY_THE_LATEST]


def _resumable(connection: Connection, sessions: set[str]) -> set[str]:
    """The recently stopped sessions that this laptop may resume. The colleague's then may too."""
    since = utc_text(datetime.now(UTC) - timedelta(days=RESUMABLE_DAYS))
    stopped = select(_SESSIONS.uuid).where(
        _SESSIONS.status != Status.COMPLETE, ~_SESSIONS.merged_in, since <= schema.PLAYED_AT
    )
    return sessions.intersection(connection.scalars(stopped))
