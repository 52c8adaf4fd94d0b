"""What a tablet keeps of a session, and later sends: the facts that the runner gave its Recorder, in order.

A journal only ever grows. So of two copies the longer is the later, and the shorter is its beginning.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import uuid4

from pydantic import AwareDatetime, Field, TypeAdapter

from fextask import __version__
from fextask.play.log import Add, Amend, Change, Replace, State
from fextask.play.records import Ending, Rig, Settings, Status
from fextask.play.session import SoFar
from fextask.stages.browser.ticket import Part, Uuid

RESULTS_FORMAT = 1


class Heading(Part):
    """What was settled when the session began."""

    session: Uuid
    ticket: Uuid
    protocol_hash: str
    seed: Annotated[int, Field(ge=0, lt=2**31)]
    start: dict[str, Any]
    settings: Settings
    started: AwareDatetime  # in the tablet's time zone
    previous: Uuid | None  # the child's latest session that the tablet knew of
    visit: str | None


class Ran(Part):
    """The session was started or resumed."""

    kind: Literal["ran"] = "ran"
    at: AwareDatetime
    version: str
    rig: Rig
    supervised: bool  # an adult gave the PIN


class RowChange(Part):
    how: Literal["add", "replace", "amend"]
    table: str
    values: dict[str, Any]
    where: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(cls, change: Change) -> "RowChange":
        if isinstance(change, Amend):
            return cls(how="amend", table=change.table, values=dict(change.values), where=dict(change.where))
        return cls(how="replace" if isinstance(change, Replace) else "add", table=change.table, values=dict(change.row))

    def change(self) -> Change:
        if self.how == "amend":
            return Amend(self.table, self.where, self.values)
        return Replace(self.table, self.values) if self.how == "replace" else Add(self.table, self.values)


class Wrote(Part):
    kind: Literal["wrote"] = "wrote"
    changes: tuple[RowChange, ...]
    active_ms: float | None
    state: dict[str, Any] | None


class Noted(Part):
    kind: Literal["noted"] = "noted"
    uuid: Uuid
    at: AwareDatetime
    what: Annotated[str, Field(pattern=r"^[a-z_]{1,40}$")]
    trial: Annotated[int, Field(ge=0, le=1_000_000)]


class Finished(Part):
    kind: Literal["finished"] = "finished"
    status: Status
    reason: Annotated[str, Field(pattern=r"^[a-z_]{1,40}$")] | None
    active_ms: float


Entry = Annotated[Ran | Wrote | Noted | Finished, Field(discriminator="kind")]
ENTRIES: TypeAdapter[list[Entry]] = TypeAdapter(list[Entry])


class Journal(Part):
    heading: Heading
    entries: list[Entry]


class Results(Part):
    """One ticket's part of a file of results, before it is compressed and sealed."""

    format: Literal[1]
    ticket: Uuid
    journals: list[Journal]


class Played(Part):
    """Where a session stands. A tablet keeps this beside the journal, and decides from it what is due."""

    heading: Heading
    protocol: str  # its name, under which a child's state is carried
    entries: int = 0
    status: Status = Status.INTERRUPTED
    state: dict[str, Any]
    last_run: AwareDatetime  # in which a trial was played
    resumable: bool = True  # not if a later version of the player plans it differently


def so_far(entries: Sequence[Entry]) -> SoFar:
    """What replaying needs. Courses replay the rows that were added; nothing is planned from a later change."""
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    active_ms = 0.0
    for entry in entries:
        if isinstance(entry, Wrote | Finished) and entry.active_ms is not None:
            active_ms = entry.active_ms
        if isinstance(entry, Wrote):
            for change in entry.changes:
                if change.how == "add":
                    rows[change.table].append(change.values)
    return SoFar(rows, active_ms)


class JournalRecorder:
    """One run of a session. `keep` must not return until the entry, and where the session then stands, are safe."""

    def __init__(
        self,
        played: Played,
        rig: Rig,
        supervised: bool,
        now: Callable[[], datetime],
        keep: Callable[[Entry, Played], None],
    ) -> None:
        self._played = played
        self._now = now
        self._keep = keep
        self._began = now()
        self._add(Ran(at=self._began, version=__version__, rig=rig, supervised=supervised), status=Status.INTERRUPTED)

    def write(self, *changes: Change, active_ms: float | None = None, state: State | None = None) -> None:
        carried = None if state is None else dict(state)
        entry = Wrote(changes=tuple(map(RowChange.of, changes)), active_ms=active_ms, state=carried)
        answered = any("input" in change.values for change in entry.changes)
        last_run = self._began if answered else self._played.last_run
        self._add(entry, state=self._played.state if carried is None else carried, last_run=last_run)

    def note(self, kind: str, trial: int) -> None:
        self._add(Noted(uuid=str(uuid4()), at=self._now(), what=kind, trial=trial))

    def finish(self, ending: Ending, active_ms: float) -> None:
        self._add(Finished(**asdict(ending), active_ms=active_ms), status=ending.status)

    def _add(self, entry: Entry, **changed: Any) -> None:
        self._played = self._played.model_copy(update={"entries": self._played.entries + 1, **changed})
        self._keep(entry, self._played)
