"""Merge files or sync with a server, and say in sentences what changed."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from fextask.store.database import Database
from fextask.store.merge.facts import Changes
from fextask.store.merge.files import merge_files
from fextask.store.merge.handover_words import arrival_in_words
from fextask.store.merge.pool import Pool
from fextask.store.merge.sync import shared_ids, sync
from fextask.store.people.children import child_by_uuid
from fextask.store.people.consents import count_without_research_consent
from fextask.wording import counted


def merge_records(
    db: Database, files: Sequence[Path], passphrases: Mapping[Path, str] = MappingProxyType({})
) -> list[str]:
    merged = merge_files(db, files, passphrases)
    arrivals = [sentence for arrival in merged.arrivals for sentence in arrival_in_words(arrival)]
    return [*_in_words(db, merged, "Merged"), *arrivals]


def sync_records(db: Database, pool: Pool) -> list[str]:
    received, sent = sync(db, pool)
    said = [*_in_words(db, sent, "Sent"), *_in_words(db, received, "Received")]
    if kept := count_without_research_consent(db):
        said.append(f"{_children(kept)} without research consent stayed on this computer.")
    said += [
        f'On the server, another laptop\'s child also has the ID "{code}". They are kept apart. Rename one.'
        for code in shared_ids(db, pool)
    ]
    return list(dict.fromkeys(said))


def _children(number: int) -> str:
    return counted(number, "child", "children")


def _in_words(db: Database, changes: Changes, verb: str) -> Iterator[str]:
    if not changes:
        yield f"{verb} nothing new."
    else:
        others = ", and other changes" if changes.rows and not (changes.children or changes.sessions) else ""
        children = counted(len(changes.children), "new child", "new children")
        yield f"{verb} {children} and {counted(changes.sessions, 'session')}{others}."
    yield from consequences(db, changes)


def consequences(db: Database, changes: Changes) -> Iterator[str]:
    """What the user must know, or act on."""
    if changes.withdrawn:
        yield f"Consent is withdrawn for {_children(len(changes.withdrawn))}."
    for child in (child_by_uuid(db, each) for each in changes.granted_again):
        if child:
            yield f'"{child.code}" had withdrawn, and another laptop recorded consent again. Check the signed form.'
    for uuid, scope in sorted(changes.clashed):
        if child := child_by_uuid(db, uuid):
            yield (
                f'One laptop recorded {scope} consent for "{child.code or child.uuid[:8]}" while another withdrew it. '
                "The withdrawal stands. Ask the family, and record consent again only if they give it."
            )
    if changes.erased:
        yield f"{_children(len(changes.erased))} erased. Delete older study files and backups, which still hold them."
    for session in changes.diverged:
        yield (
            f"Session {session} was resumed in two copies of one database. The copy that got further stands. "
            "The other is in the laptop's automatic backups, or in the file that you merged."
        )
