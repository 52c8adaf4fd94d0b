"""A tablet's journal as an ordinary session. Nothing here depends on when it is collected."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from functools import cached_property

from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Seat, SeatKind, Status
from fextask.sessions.tickets.journals import digest
from fextask.stages.browser.journal import Entry, Finished, Heading, Noted, Ran, Wrote
from fextask.stages.browser.ticket import Ticket
from fextask.store.database import Database, Row, utc_text
from fextask.store.people.children import Child, child_by_uuid
from fextask.store.people.months import age_months
from fextask.store.people.tickets import StoredTicket
from fextask.store.played.collected import CollectedSession
from fextask.store.played.sessions import StoredSession
from fextask.studies.plan.stored import Study, study_by_uuid
from fextask.studies.queries import Enrolment, select_enrolments


@dataclass(frozen=True)
class KnownTicket:
    """A ticket, with all that the laptop knows and the tablet does not."""

    stored: StoredTicket
    ticket: Ticket
    child: Child
    study: Study | None  # with the plan as it stood when the ticket was issued
    enrolment: Enrolment | None

    @classmethod
    def of(cls, db: Database, stored: StoredTicket) -> "KnownTicket":
        child = child_by_uuid(db, stored.child)
        assert child
        ticket = Ticket.model_validate(stored.content)
        for enrolment in select_enrolments(db, child=child.uuid) if stored.plan else ():
            if study := study_by_uuid(db, enrolment.study).versions.get(stored.plan):
                return cls(stored, ticket, child, study, enrolment)
        return cls(stored, ticket, child, None, None)

    @cached_property
    def protocols(self) -> dict[str, AnyProtocol]:
        """By hash."""
        return {
            each.hash: each.protocol().model_copy(update={"title": self.stored.titles[each.hash]})
            for each in self.ticket.protocols
        }


def as_stored(
    known: KnownTicket, heading: Heading, entries: Sequence[Entry], rows: Mapping[str, Sequence[Row]]
) -> CollectedSession:
    protocol = known.protocols[heading.protocol_hash]
    session = StoredSession(
        uuid=heading.session,
        protocol=protocol.resolved(),
        protocol_hash=heading.protocol_hash,
        seed=heading.seed,
        seats=[_seat(known, heading.started.date(), heading.visit), *[Seat(SeatKind.COMPUTER)] * protocol.computers],
        settings=heading.settings,
        start_state=heading.start,
    )
    runs = [each for each in entries if isinstance(each, Ran)]
    return CollectedSession(
        session=session,
        started=heading.started,
        previous=heading.previous,
        standing=_standing(heading, entries) | {"version": runs[0].version, "revision": len(entries)},
        journal={"ticket": heading.ticket, "entries": len(entries), "digest": digest(heading, entries)},
        runs=[_run(known, heading, number, run) for number, run in enumerate(runs, 1)],
        events=[
            {"uuid": each.uuid, "at": utc_text(each.at), "kind": each.what, "trial": each.trial}
            for each in entries
            if isinstance(each, Noted)
        ],
        rows=rows,
    )


def _seat(known: KnownTicket, day: date, visit: str | None) -> Seat:
    child, study, enrolment = known.child, known.study, known.enrolment
    age = age_months(child.born, day) if child.born else None
    if study and enrolment and (visit or day <= enrolment.start + timedelta(study.last_day)):
        return Seat(SeatKind.CHILD, child.uuid, age, study.uuid, visit, study.stored.uuid)
    return Seat(SeatKind.CHILD, child.uuid, age)


def _standing(heading: Heading, entries: Sequence[Entry]) -> Row:
    """Where the entries leave the session, as `SessionRecorder` would have it."""
    row: Row = {"active_ms": 0.0, "state": heading.start, "played_at": None}
    resumed_at = None
    for number, entry in enumerate(entries):
        if isinstance(entry, Ran):
            row |= {"status": Status.INTERRUPTED, "stop_reason": None}
            resumed_at = utc_text(entry.at) if number else None
        elif isinstance(entry, Wrote):
            written = {"active_ms": entry.active_ms, "state": entry.state, "played_at": resumed_at}
            row |= {name: value for name, value in written.items() if value is not None}
        elif isinstance(entry, Finished):
            row |= {"status": entry.status, "stop_reason": entry.reason, "active_ms": entry.active_ms}
    return row


def _run(known: KnownTicket, heading: Heading, number: int, run: Ran) -> Row:
    """A run is blind only if the adult had the PIN of a ticket that was issued in assessor's mode."""
    return asdict(run.rig) | {
        "run": number,
        "started_at": utc_text(run.at),
        "version": run.version,
        "details": run.rig.details | {"supervised": run.supervised},
        "blind": run.supervised and known.stored.blind and heading.visit is not None,
    }
