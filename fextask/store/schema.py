"""The tables, built to be merged and erased from.

Keys are UUIDs, or a session's UUID with a counter. Times are ISO 8601 text in UTC, which sorts. Edits, consent,
exclusions and events are append-only, and the latest row by (at, uuid) wins. Erasing a child leaves a row in
`erasures`, and an empty seat in any game that they shared. PostgreSQL holds the same tables.

Each task declares its own tables with `task_table`. `ownership` tells from a table's columns how to merge and erase it.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    func,
)
from sqlalchemy.schema import SchemaItem

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)
task_metadata = MetaData(naming_convention=metadata.naming_convention)
UUID = String(36)
_LOCAL = {"local": True}  # marks a table that describes this copy alone, and is never merged


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _of_session() -> Column[str]:
    return Column("session", UUID, ForeignKey("sessions.uuid", ondelete="CASCADE"), primary_key=True)


def _edits(name: str, *more: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("uuid", UUID, primary_key=True),
        Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
        required("at", Text),
        required("field", Text),
        Column("value", Text),
        *more,
    )


children = Table(
    "children",
    metadata,
    Column("uuid", UUID, primary_key=True),
    # The typed ID as last edited. A merge keeps two children who were given the same one: it is then in `shared_code`,
    # and `code` has the start of the UUID added, so that nothing can take the two for one.
    required("code", Text, index=True),
    Column("shared_code", Text, index=True),
    required("simulated", Boolean),
    required("archived", Boolean),
    required("created_at", Text),
)
child_edits = _edits("child_edits")
personal = _edits("personal")  # name, birth date, class, notes, goals and covariates: all that could identify a child
# The rows of `personal` that were replaced or removed, so that no merge brings their text back. See `entries`.
removals = Table("removals", metadata, Column("entry", UUID, primary_key=True))
erasures = Table("erasures", metadata, Column("child", UUID, primary_key=True))
# Two UUIDs that a person said are one child. The child's rows are kept under the lowest.
links = Table("links", metadata, Column("one", UUID, primary_key=True), Column("other", UUID, primary_key=True))
# Settings such as assessor's mode, the latest imports, and fingerprints of erased IDs.
laptop = Table("laptop", metadata, Column("key", Text, primary_key=True), required("value", Text), info=_LOCAL)

# A study's latest locked plan stands or, until there is one, its latest draft.
study_plans = Table(
    "study_plans",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("study", UUID),
    required("at", Text),
    required("locked", Boolean),
    Column("reason", Text),  # of an amendment
    required("content", JSON),
    required("name", Text),
)
enrolments = _edits("enrolments", required("study", UUID))
# An erased child's rows of enrolment that say only that they took part and in which arm, for the participant flow.
erased_enrolments = Table(
    "erased_enrolments",
    metadata,
    *(Column(each.name, each.type, primary_key=each.primary_key) for each in enrolments.c),
)
# Deviations that can be told from no other row.
study_log = Table(
    "study_log",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("study", UUID),
    required("at", Text),
    required("kind", Text),
    required("detail", Text),
)

# Results from outside fextask. Append-only: the latest row for a child, day and name wins, and no value withdraws it.
outcomes = Table(
    "outcomes",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
    required("at", Text),
    required("day", Text),
    required("name", Text),
    Column("value", Float),
)
# Whether "higher" or "lower" is better. The latest row for a name, in lower case, wins, and no value withdraws it.
outcome_directions = Table(
    "outcome_directions",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("at", Text),
    required("name", Text),
    Column("better", Text),
)

consents = Table(
    "consents",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
    required("at", Text),
    required("scope", Text),
    required("granted", Boolean),
    required("day", Text),
    required("form_version", Text),
    required("ranked_on", Text),  # it orders the history, and decides among rows that lack `knew`
    # For a grant, the UUIDs of this scope's withdrawals that its laptop had, and the reverse. Null before schema 0002.
    Column("knew", Text),
)

# What lets a child play on a tablet. It has a secret key, so it goes only into backups and handovers.
tickets = Table(
    "tickets",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
    required("at", Text),
    required("secret", Text),  # the age identity that opens its results
    required("content", JSON),  # all that the tablet is told
    required("titles", JSON),  # of its protocols, by hash. The tablet is not told them.
    Column("plan", UUID),  # of the child's study, as it stood
    required("blind", Boolean),  # issued in assessor's mode
)

# What was done to this copy. It outlives an erasure, so it holds a child's random UUID and nothing else about them.
audit_log = Table(
    "audit_log",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("at", Text, index=True),
    required("action", Text, index=True),
    Column("child", UUID),
    required("detail", Text),
    info=_LOCAL,
)

calibrations = Table(
    "calibrations",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("name", Text),
    required("at", Text),
    required("settings", JSON),
)

protocols = Table(
    "protocols",
    metadata,
    Column("hash", String(64), primary_key=True),
    required("name", Text),
    required("game", Text),
    required("purpose", Text),
    required("resolved", JSON),
)

sessions = Table(
    "sessions",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("protocol_hash", String(64), ForeignKey("protocols.hash"), nullable=False),
    required("seed", BigInteger),
    required("version", Text),
    required("simulated", Boolean),
    required("started_at", Text),
    required("utc_offset_minutes", Integer),
    required("settings", JSON),
    required("start_state", JSON),
    # It came from another copy. Only the copy that recorded a session may resume it, so that it has one history.
    # A handover passes that right on.
    required("merged_in", Boolean),
    # The rest changes as the session goes on; of two copies, the one with the higher `revision` is the later.
    required("revision", Integer),
    required("status", Text),
    Column("stop_reason", Text),
    required("active_ms", Float),
    required("state", JSON),
    Column("played_at", Text),  # the start of the last resumed run that recorded anything
)

PLAYED_AT = func.coalesce(sessions.c.played_at, sessions.c.started_at)
LOCAL_DAY = func.date(PLAYED_AT, func.printf("%d minutes", sessions.c.utc_offset_minutes))

seats = Table(
    "seats",
    metadata,
    _of_session(),
    Column("seat", Integer, primary_key=True),
    required("kind", Text),
    Column("child", UUID, ForeignKey("children.uuid"), index=True),
    Column("age_months", Integer),
    Column("age_from", Text),  # the time and UUID of the birth date behind the age, so that a merge keeps the later
    Column("study", UUID, index=True),
    Column("visit", Text),
    Column("plan", UUID),  # the study's plan as that laptop knew it
    Column("previous", UUID),  # the child's latest session that the laptop had, whatever the clocks say
)

exclusions = Table(
    "exclusions",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("session", UUID, index=True),
    required("seat", Integer),
    required("at", Text),
    Column("reason", Text),  # none lets the session count again
    ForeignKeyConstraint(["session", "seat"], ["seats.session", "seats.seat"], ondelete="CASCADE"),
)

# A session that a person put with a visit afterwards. The latest is copied to the seat.
assignments = Table(
    "assignments",
    metadata,
    Column("uuid", UUID, primary_key=True),
    required("session", UUID, index=True),
    required("seat", Integer),
    required("at", Text),
    required("study", UUID),
    Column("visit", Text),
    required("plan", UUID),
    ForeignKeyConstraint(["session", "seat"], ["seats.session", "seats.seat"], ondelete="CASCADE"),
)

# One for each time a session is started or resumed. Onsets are comparable only within a run.
runs = Table(
    "runs",
    metadata,
    _of_session(),
    Column("run", Integer, primary_key=True),
    required("started_at", Text),
    required("version", Text),
    required("device", Text),
    required("width_px", Integer),
    required("height_px", Integer),
    Column("frame_ms", Float),
    required("sound", Boolean),
    required("details", JSON),
    required("checks", JSON),
    required("blind", Boolean),  # given in assessor's mode
)

events = Table(
    "events",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("session", UUID, ForeignKey("sessions.uuid", ondelete="CASCADE"), nullable=False, index=True),
    required("at", Text),
    required("kind", Text),
    required("trial", Integer),
)

# For a session from a tablet: how much of its journal is here, so that a longer copy can be told from an altered one.
journals = Table(
    "journals",
    metadata,
    _of_session(),
    required("ticket", UUID),
    required("entries", Integer),
    required("digest", String(64)),
)


def task_table(name: str, *parts: SchemaItem) -> Table:
    """A task's table. Its key begins with `session`, and `parts` give the rest."""
    return Table(name, task_metadata, Column("session", UUID, primary_key=True), *parts)


def belongs_to_session() -> ForeignKeyConstraint:
    """For a task's table of what all the players were shown."""
    return ForeignKeyConstraint(["session"], [sessions.c.uuid], ondelete="CASCADE")


def belongs_to_seat() -> ForeignKeyConstraint:
    """For a task's table of one player's answers, which has the column `seat`."""
    return ForeignKeyConstraint(["session", "seat"], [seats.c.session, seats.c.seat], ondelete="CASCADE")
