"""Merge other laptops' files, and write the file that carries a study to them."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType

from fextask.errors import FextaskError, PassphraseError, StoreError
from fextask.store import schema
from fextask.store.address import is_address
from fextask.store.audit import log
from fextask.store.backup.contents import kind_of
from fextask.store.backup.writing import CopyKind, keep_aside, prune_kept, write_copy
from fextask.store.database import Database, Row, scratch_database
from fextask.store.laptop import in_assessor_mode
from fextask.store.merge.facts import Changes, absorb, read_facts
from fextask.store.merge.filters import latest_only, only_about, without_arms, without_unconsented, without_unowned
from fextask.store.merge.kept_back import stand_ins
from fextask.store.merge.receiving import finish_erasures, take_in
from fextask.store.merge.sessions import SessionMerge, all_registered
from fextask.store.merge.taking_over import Arrival, refuse_to_erase_taken_over, take_over
from fextask.store.people.ages import settle_ages
from fextask.store.people.consents import studied_children
from fextask.store.played.sessions import require_no_session
from fextask.store.read_only_copy import checked_copy


@dataclass
class Merged(Changes):
    arrivals: list[Arrival] = field(default_factory=list)  # one for each file that was a handover


def merge_files(
    db: Database,
    files: Sequence[Path],
    passphrases: Mapping[Path, str] = MappingProxyType({}),
    only_handovers: bool = False,
) -> Merged:
    """Merge all of the files or, if one fails, none. The files are only read. Each sealed one needs its passphrase."""
    for file in files:
        if is_address(str(file)):
            raise StoreError("merge takes files.", command="To pool with a server, run: fextask sync URL")
        if not file.is_file() or not file.stat().st_size:
            raise StoreError(
                f"{file} is missing or empty. Name a study file, a handover, a backup or another database."
            )
        if file.samefile(db.path):
            raise StoreError(f"{file} is this database itself. Name another laptop's file.")
    require_no_session(db.path, "merge")
    changes = Merged()
    before = keep_aside(db, "merge")
    try:
        with db.writing() as connection:
            for file in files:
                with checked_copy(file, db.path.parent, passphrases.get(file, "")) as source:
                    if kind_of(source) is CopyKind.HANDOVER:
                        changes.arrivals.append(take_over(db, source, changes))
                    elif only_handovers:
                        raise StoreError(f"{file} is a backup or a study file, not a handover. Merge it under Study.")
                    else:
                        _merge_whole(db, source, changes)
            settle_ages(connection)
            if changes:
                log(db, "merge", detail=f"{len(changes.children)} children, {changes.sessions} sessions")
    except PassphraseError:
        before.unlink()
        raise
    except (OSError, sqlite3.Error, FextaskError) as error:
        before.unlink()
        raise StoreError(f"Nothing was merged. {error}") from error
    if not changes:
        before.unlink()
    prune_kept(db.path, "merge")
    finish_erasures(db)
    return changes


def _merge_whole(db: Database, source: Database, changes: Changes) -> None:
    with source.reading() as reading:
        facts = read_facts(reading, with_tickets=True)
        refuse_to_erase_taken_over(db, facts)
        take_in(db, facts, changes)
        SessionMerge(source, db, lambda seats: True).run(changes)


def write_study_file(
    db: Database, study: str, sessions: Collection[str], destination: Path, names: bool, passphrase: str | None = None
) -> Changes:
    """Write a database that holds one study, with no notes. Of a child who has withdrawn, see `without_unconsented`."""

    def wanted(seats: list[Row]) -> bool:
        return seats[0]["session"] in sessions and all_registered(seats)

    changes = Changes()
    with scratch_database() as packed:
        with db.reading() as reading, packed.writing() as connection:
            facts = read_facts(reading)
            enrolled = {row["child"] for row in facts[schema.enrolments] if row["study"] == study}
            studied = studied_children(reading)
            facts = only_about(facts, lambda child: child in enrolled, [study])
            facts = without_unconsented(facts, lambda child: child in studied)
            if in_assessor_mode(db):
                facts = without_arms(facts)
            facts = without_unowned(facts)
            standing_in = stand_ins(reading, enrolled & studied, sessions)
            facts[schema.enrolments] += [row for row in standing_in if row["study"] == study]
            carried = ("name", "born") if names else ()
            facts[schema.personal] = latest_only(row for row in facts[schema.personal] if row["field"] in carried)
            facts[schema.child_edits] = latest_only(facts[schema.child_edits])
            absorb(connection, facts, changes)
            changes.children &= studied
            SessionMerge(db, packed, wanted, research_only=True).run(changes)
        write_copy(packed, destination, CopyKind.STUDY_FILE, {}, passphrase)
    log(db, "study file", detail="with names" if names else "without names")
    return changes
