"""Sync a laptop with a PostgreSQL pool, and read a pool.

The pool holds no names, birth dates or notes, and only children with research consent. Say that laptop A sends Anna's
withdrawal. The pool then deletes her sessions and entries, but keeps her UUID and her history of consent. So when
laptop B, which has not heard of it, syncs next week, it cannot send her again. The pool also keeps her arm and the mark
of her cluster, so that the study can count her.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, select

from fextask.errors import StoreError
from fextask.play.records import Scope
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.backup.writing import keep_aside
from fextask.store.database import Database, rows_of, scratch_database
from fextask.store.merge.facts import Changes, Facts, absorb, read_facts
from fextask.store.merge.filters import latest_only, only_about, without_unconsented, without_unowned
from fextask.store.merge.kept_back import stand_ins
from fextask.store.merge.pool import Pool
from fextask.store.merge.receiving import finish_erasures, take_in
from fextask.store.merge.sessions import SessionMerge, all_registered
from fextask.store.merge.taking_over import refuse_to_erase_taken_over
from fextask.store.ownership import OF_A_CHILD
from fextask.store.people.ages import settle_ages
from fextask.store.people.consents import may_be_studied, studied_children
from fextask.store.people.enrolments import COUNTED_FIELDS
from fextask.store.people.erasure import delete_unused_directions, delete_unused_protocols
from fextask.store.people.identity import kept_uuids, settle_children
from fextask.store.played.sessions import require_no_session

_CHILDREN = schema.children.c


def sync(db: Database, pool: Pool) -> tuple[Changes, Changes]:
    """Returns what was received and what was sent. The laptop is never locked while it waits for the network."""
    require_no_session(db.path, "sync")
    received, sent = Changes(), Changes()
    facts = _facts_for_this_laptop(db, pool)
    refuse_to_erase_taken_over(db, facts)
    take_in(db, facts, received)
    finish_erasures(db)
    _send_facts(db, pool, sent)
    incoming = SessionMerge(pool, db, all_registered)
    if incoming.diverged:
        keep_aside(db, "sync")
    incoming.run(received)
    with db.writing() as connection:
        settle_ages(connection)
    SessionMerge(db, pool, all_registered, research_only=True).run(sent)
    log(db, "sync", detail=f"{sent.sessions} sessions sent, {received.sessions} received")
    return received, sent


def shared_ids(db: Database, pool: Pool) -> list[str]:
    """IDs of this laptop's children that, in the pool, another laptop's child has too."""
    with db.reading() as connection:
        ours = set(connection.scalars(select(_CHILDREN.uuid).where(_CHILDREN.shared_code.is_(None))))
    with pool.reading() as connection:
        sharing = connection.execute(select(schema.children).where(_CHILDREN.shared_code.is_not(None)))
        return sorted({row.shared_code for row in sharing if row.uuid in ours})


@contextmanager
def pooled_copy(pool: Pool, tell: Callable[[str], object]) -> Iterator[Database]:
    """One moment of the pool in a temporary SQLite file, so that the same queries score both.

    Deviations that are logged in the copy go back to the pool.
    """
    with scratch_database() as db:
        with pool.reading() as reading, db.writing() as connection:
            facts = read_facts(reading)
            absorb(connection, facts, Changes())
            SessionMerge(pool, db, all_registered).run(Changes())
        yield db
        with db.reading() as connection:
            entries = rows_of(connection, select(schema.study_log))
        if len(entries) > len(facts[schema.study_log]):
            try:
                with pool.writing() as connection:
                    absorb(connection, {schema.study_log: entries}, Changes())
            except StoreError as error:
                tell(f"The deviation could not be logged on the server, so record it yourself. {error}")


def _facts_for_this_laptop(db: Database, pool: Pool) -> Facts:
    """The pool's rows on this laptop's children and studies. Other people's stay on the server."""
    with pool.reading() as connection:
        theirs = read_facts(connection)
        kept = kept_uuids(connection)
    with db.reading() as connection:
        held = {*connection.scalars(select(_CHILDREN.uuid)), *kept_uuids(connection)}
        studies = set(connection.scalars(select(schema.study_plans.c.study)))
    held |= {kept.get(child, child) for child in held}
    enrolments = theirs[schema.enrolments]
    studies |= {row["study"] for row in enrolments if row["child"] in held}
    held |= {row["child"] for row in enrolments if row["study"] in studies}
    return without_unowned(only_about(theirs, lambda child: child in held, studies))


def _send_facts(db: Database, pool: Pool, sent: Changes) -> None:
    with db.reading() as connection:
        facts = read_facts(connection)
        facts[schema.enrolments] += stand_ins(connection, studied_children(connection))
    facts[schema.personal] = []
    facts[schema.child_edits] = latest_only(facts[schema.child_edits])
    consented = {row["child"] for row in facts[schema.consents] if row["scope"] == Scope.RESEARCH and row["granted"]}
    consented |= {row["uuid"] for row in facts[schema.children] if row["simulated"]}
    joined = (row for row in facts[schema.enrolments] if row["child"] in consented)
    studies = {row["study"] for row in (*joined, *facts[schema.erased_enrolments])}
    facts = only_about(facts, lambda child: child in consented, studies)
    with pool.writing() as connection:
        # Consent goes first, since another laptop may have sent a withdrawal that this one has not heard of.
        absorb(connection, without_unconsented(facts, lambda child: False), sent)
        studied = studied_children(connection)
        kept = kept_uuids(connection)
        absorb(connection, only_about(facts, lambda child: kept.get(child, child) in studied), sent)
        sent.children &= studied
        _delete_replaced_and_withdrawn(connection)


def _delete_replaced_and_withdrawn(connection: Connection) -> None:
    """Drop replaced edits, and what was sent of children who have since withdrawn."""
    edits = rows_of(connection, select(schema.child_edits))
    for replaced in {row["uuid"] for row in edits} - {row["uuid"] for row in latest_only(edits)}:
        connection.execute(delete(schema.child_edits).where(schema.child_edits.c.uuid == replaced))
    withdrawn = select(_CHILDREN.uuid).where(~may_be_studied())
    theirs = select(schema.seats.c.session).where(schema.seats.c.child.in_(withdrawn))
    connection.execute(delete(schema.sessions).where(schema.sessions.c.uuid.in_(theirs)))
    for table in OF_A_CHILD:
        if table not in (schema.consents, schema.enrolments):
            connection.execute(delete(table).where(table.c.child.in_(withdrawn)))
    enrolments = schema.enrolments.c
    connection.execute(
        delete(schema.enrolments).where(enrolments.child.in_(withdrawn), enrolments.field.not_in(COUNTED_FIELDS))
    )
    delete_unused_protocols(connection)
    delete_unused_directions(connection)
    settle_children(connection)
