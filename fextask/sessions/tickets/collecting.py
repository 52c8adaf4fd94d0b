"""Take in a tablet's file of results: all of it or, if it is refused, none.

A file repeats whatever the tablet has not been told is here. So twice, late or out of order gives the same records.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from fextask import __version__
from fextask.errors import EntryError
from fextask.play.records import Scope
from fextask.play.retracing import Impossible, require
from fextask.sessions.tickets import results_file
from fextask.sessions.tickets.as_stored import KnownTicket, as_stored
from fextask.sessions.tickets.collected import Collected, OfChild
from fextask.sessions.tickets.journals import check_heading, check_start, digest, is_a_time, retraced_rows
from fextask.sessions.tickets.results_file import SEND_AGAIN, UPGRADE, Refusal, is_later_version, too_large
from fextask.sessions.tickets.rows import Columns
from fextask.stages.browser.journal import Entry, Journal, Noted, Ran, Results
from fextask.store.audit import log
from fextask.store.database import Database, utc_text
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.consents import Spell, withdrawn_spells
from fextask.store.people.tickets import select_tickets
from fextask.store.played.collected import (
    events_of_other_sessions,
    held_session,
    previous_sessions,
    task_columns,
    write_collected,
)
from fextask.tasks.games import GAMES

__all__ = ["Collected", "collect", "collect_file"]


def collect(db: Database, name: str, raw: bytes) -> Collected:
    """`name` is the file's, and is only shown."""
    try:
        with db.writing():
            return _collect(db, name, raw)
    except Refusal as refusal:
        raise EntryError(f"Nothing was collected from {name}. {refusal.problem}", "files") from refusal


def collect_file(db: Database, path: Path) -> Collected:
    try:
        with path.open("rb") as file:
            raw = file.read(results_file.LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise EntryError(f"Cannot read {path}: {error.strerror}. Name the file that the tablet sent.") from error
    return collect(db, path.name, raw)


def _collect(db: Database, name: str, raw: bytes) -> Collected:
    parts = results_file.sealed_parts(raw)
    tickets = {each.uuid: each for each in select_tickets(db)}
    ours: list[results_file.OpenedPart] = []
    for part in parts:
        if part.ticket in tickets:
            ours.append(results_file.opened(part, tickets[part.ticket].secret))
            if sum(each.size for each in ours) > results_file.LARGEST_UNPACKED_BYTES:
                raise too_large()
    if parts and not ours:
        raise Refusal(
            "None of its tickets is on this laptop: they were issued on another, or their children have been erased. "
            "Collect it on the laptop that issued them."
        )

    first_tickets = {each.child: each.uuid for each in reversed(tickets.values())}
    columns, spells = task_columns(db), withdrawn_spells(db, list(Scope))
    children: dict[str, OfChild] = {}
    for each in ours:
        known = KnownTicket.of(db, tickets[each.ticket])
        child = known.child
        tally = children.setdefault(child.uuid, OfChild(child))
        is_first = first_tickets[child.uuid] == each.ticket
        _Part(db, known, results_file.results_in(each), is_first, columns, spells[child.uuid], tally).take_in()
    for uuid, tally in children.items():
        if tally.new or tally.longer:
            log(db, "results collected", uuid, f"{tally.new} sessions new, {tally.longer} longer")
    in_order = sorted(children.values(), key=lambda tally: tally.child.code)
    return Collected(name, in_order, len(parts) - len(ours), in_assessor_mode(db))


class _Part:
    """One ticket's journals."""

    def __init__(
        self,
        db: Database,
        known: KnownTicket,
        results: Results,
        is_first_ticket: bool,
        columns: Columns,
        spells: Sequence[Spell],
        tally: OfChild,
    ) -> None:
        self._db = db
        self._known = known
        self._is_first_ticket = is_first_ticket
        self._columns = columns
        self._spells = spells
        self._tally = tally
        self._listed = results.journals
        self._journals = {journal.heading.session: journal for journal in results.journals}
        self._previous = previous_sessions(db, known.child.uuid)

    def take_in(self) -> None:
        for journal in self._listed:
            try:
                require(self._journals[journal.heading.session] is journal, "it is in the file twice")
                self._take_in(journal)
            except Impossible as impossible:
                raise self._refusal(journal, impossible.problem) from impossible

    def _take_in(self, journal: Journal) -> None:
        db, known, tally, heading = self._db, self._known, self._tally, journal.heading
        check_heading(heading, known.ticket)
        entries = self._with_consent(journal)
        held = held_session(db, heading.session)
        if held:
            require(held.child == known.child.uuid, "its UUID is that of another child's session")
            require(held.ticket == heading.ticket, "its UUID is that of another session")
        stored = (held.entries or 0) if held else 0
        if len(journal.entries) > max(len(entries), stored):
            tally.left_out += 1
        if held and len(journal.entries) >= stored:
            same = digest(heading, journal.entries[:stored]) == held.digest
            require(same, "it does not begin as the copy that was collected earlier does")
        if len(entries) <= stored:
            tally.already_here += bool(held)
            return

        check_start(journal, known.ticket, self._journals, self._is_first_ticket)
        self._previous[heading.session] = heading.previous
        require(not _in_a_circle(heading.session, self._previous), "it is said to come after itself")
        events = [entry.uuid for entry in entries if isinstance(entry, Noted)]
        require(not events_of_other_sessions(db, heading.session, events), "it has an event of another session")
        rows = retraced_rows(heading, entries, known.protocols[heading.protocol_hash], self._columns)
        write_collected(db, as_stored(known, heading, entries, rows), is_new=held is None)
        if held:
            tally.longer += 1
        else:
            tally.new += 1
        if heading.visit and known.enrolment:
            arms = {known.enrolment.arm_at(utc_text(at)) for at in (known.ticket.issued, heading.started)}
            tally.arm_changed |= len(arms) > 1

    def _with_consent(self, journal: Journal) -> Sequence[Entry]:
        """The entries before the first run that began without consent. Later runs cannot be replayed without it."""
        needed = (Scope.TABLET, *GAMES[self._known.protocols[journal.heading.protocol_hash].game].scopes)
        spells = [spell for spell in self._spells if spell.scope in needed]
        began = self._known.ticket.issued  # no run is earlier than this or the run before, whatever the clock says
        for number, entry in enumerate(journal.entries):
            if isinstance(entry, Ran):
                require(is_a_time(entry.at), "it has a date that no clock gives")
                began = max(began, entry.at)
                if withdrawn := {spell.scope for spell in spells if spell.covers(began)}:
                    self._tally.withdrawn |= withdrawn
                    return journal.entries[:number]
        return journal.entries

    def _refusal(self, journal: Journal, clause: str) -> Refusal:
        session = f'The session of "{self._known.child.code}" on {journal.heading.started.date()}'
        if any(is_later_version(entry.version) for entry in journal.entries if isinstance(entry, Ran)):
            return Refusal(f"{session} comes from a newer player than fextask {__version__}, and {clause}. {UPGRADE}")
        return Refusal(
            f"{session} cannot have been played as the file says: {clause}. {SEND_AGAIN} "
            "If that is refused too, remove that child from the tablet, so that the others' results can come in."
        )


def _in_a_circle(session: str, previous: Mapping[str, str | None]) -> bool:
    earlier = previous[session]
    for _ in previous:
        if earlier is None or earlier == session:
            break
        earlier = previous.get(earlier)
    return earlier == session
