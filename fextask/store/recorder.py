"""Write a running session down as it happens, and read it back for a resume."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from fextask import __version__
from fextask.records import (
    Ending,
    Phase,
    Rig,
    SoupDecisionRecord,
    SoupGameRecord,
    Status,
    WitchResponse,
    WitchTrialRecord,
)
from fextask.store import schema
from fextask.store.database import Database, new_uuid, utc_text
from fextask.store.laptop import in_assessor_mode

_SESSIONS, _TRIALS, _RESPONSES = schema.sessions, schema.witch_trials, schema.witch_responses
_DECISIONS = schema.soup_decisions
_REPLACE_GAME = insert(schema.soup_games).prefix_with("OR REPLACE")
_UPDATE_SESSION = (
    update(_SESSIONS).where(_SESSIONS.c.uuid == bindparam("key")).values(revision=_SESSIONS.c.revision + 1)
)
_UPDATE_TRIAL = update(_TRIALS).where(_TRIALS.c.session == bindparam("key"), _TRIALS.c.trial == bindparam("number"))


class StoreRecorder:
    """Every method commits before it returns."""

    def __init__(self, db: Database, session: str, rig: Rig) -> None:
        self._db = db
        self._session = session
        with db.writing() as connection:
            earlier = connection.execute(select(func.count()).where(schema.runs.c.session == session)).scalar_one()
            self._run = earlier + 1
            run = {"session": session, "run": self._run, "started_at": utc_text(), "version": __version__}
            connection.execute(insert(schema.runs), run | asdict(rig) | {"blind": in_assessor_mode(db)})
            self._update(connection, status=Status.INTERRUPTED, stop_reason=None)

    def witch_trial(self, record: WitchTrialRecord, state: Mapping[str, Any], active_ms: float) -> None:
        key = {"session": self._session, "trial": record.trial}
        measured = {"after_break": record.after_break, "dice_ms": record.dice_ms, "slip_ms": record.slip_ms}
        trial = _rounded(key | record.facts | measured) | {"run": self._run, "phases": _phases(record.phases)}
        responses = [_rounded(key | vars(response)) | {"marked_spoiled": False} for response in record.responses]
        with self._db.writing() as connection:
            connection.execute(insert(_TRIALS), trial)
            connection.execute(insert(_RESPONSES), responses)
            self._update(connection, state=state, active_ms=active_ms)

    def amend_phases(self, trial: int, phases: Sequence[Phase]) -> None:
        with self._db.writing() as connection:
            connection.execute(_UPDATE_TRIAL, {"key": self._session, "number": trial, "phases": _phases(phases)})
            self._update(connection)

    def soup_decisions(self, records: Sequence[SoupDecisionRecord], game: SoupGameRecord | None) -> None:
        with self._db.writing() as connection:
            for record in records:
                row = {"session": self._session, "decision": record.number, "run": self._run, "spoiled": False}
                row |= {"after_break": record.after_break, "phases": _phases(record.phases)}
                row |= vars(record.decision) | _rounded({"rt_ms": record.decision.rt_ms})
                connection.execute(insert(_DECISIONS), row | record.facts)
            if game:
                self.soup_game(game)
            self._update(connection, active_ms=records[0].decision.active_ms)

    def soup_game(self, game: SoupGameRecord) -> None:
        with self._db.writing() as connection:
            connection.execute(_REPLACE_GAME, {"session": self._session} | vars(game))
            self._update(connection)

    def spoil(self, trial: int) -> None:
        rows = _RESPONSES.c
        with self._db.writing() as connection:
            connection.execute(
                update(_RESPONSES).where(rows.session == self._session, rows.trial == trial).values(marked_spoiled=True)
            )
            decision = (_DECISIONS.c.session == self._session, _DECISIONS.c.decision == trial)
            connection.execute(update(_DECISIONS).where(*decision).values(spoiled=True))
            self._update(connection)

    def note(self, kind: str, trial: int) -> None:
        row = {"uuid": new_uuid(), "session": self._session, "at": utc_text(), "kind": kind, "trial": trial}
        with self._db.writing() as connection:
            connection.execute(insert(schema.events), row)

    def finish(self, ending: Ending, active_ms: float) -> None:
        with self._db.writing() as connection:
            self._update(connection, status=ending.status, stop_reason=ending.reason, active_ms=active_ms)

    def _update(self, connection: Connection, **values: Any) -> None:
        connection.execute(_UPDATE_SESSION, {"key": self._session, **values})


def _rounded(row: Mapping[str, Any]) -> dict[str, Any]:
    """Times to the microsecond; further digits would only be noise."""
    return {name: round(value, 3) if isinstance(value, float) else value for name, value in row.items()}


def _phases(phases: Sequence[Phase]) -> list[dict[str, Any]]:
    def plain(record: Any) -> dict[str, Any]:
        return _rounded({name: value for name in record.__slots__ if (value := getattr(record, name)) is not None})

    return [plain(phase) | {"presses": [plain(press) for press in phase.presses]} for phase in phases]


def stored_witch_trials(db: Database, session: str) -> list[tuple[Mapping[str, Any], dict[int, WitchResponse]]]:
    """Each trial's row and its result by seat, in order."""
    results: dict[int, dict[int, WitchResponse]] = defaultdict(dict)
    with db.reading() as connection:
        for response in connection.execute(select(_RESPONSES).where(_RESPONSES.c.session == session)):
            results[response.trial][response.seat] = WitchResponse(
                *(getattr(response, field.name) for field in fields(WitchResponse))
            )
        trials = connection.execute(select(_TRIALS).where(_TRIALS.c.session == session).order_by("trial"))
        return [(trial._asdict(), results[trial.trial]) for trial in trials]
