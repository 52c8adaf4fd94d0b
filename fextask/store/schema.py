"""The tables, built to be merged and erased from.

Keys are UUIDs, or a session's UUID with a counter. Times are ISO 8601 text in UTC, which sorts. Edits, consent,
exclusions and events are append-only, and the latest row by (at, uuid) wins. Erasing a child leaves a row in
`erasures`, and an empty seat in any game that they shared. PostgreSQL holds the same tables.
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

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(referred_table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)
UUID = String(36)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _of_session() -> Column[str]:
    return Column("session", UUID, ForeignKey("sessions.uuid", ondelete="CASCADE"), primary_key=True)


def _edits(name: str, *more: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("uuid", UUID, primary_key=True),
        Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
        _required("at", Text),
        _required("field", Text),
        Column("value", Text),
        *more,
    )


children = Table(
    "children",
    metadata,
    Column("uuid", UUID, primary_key=True),
    # The typed ID as last edited. A merge keeps two children who were given the same one: it is then in `shared_code`,
    # and `code` has the start of the UUID added, so that nothing can take the two for one.
    _required("code", Text, index=True),
    Column("shared_code", Text, index=True),
    _required("simulated", Boolean),
    _required("archived", Boolean),
    _required("created_at", Text),
)
child_edits = _edits("child_edits")
personal = _edits("personal")  # name, birth date and notes: all that identifies a child, and never exported
erasures = Table("erasures", metadata, Column("child", UUID, primary_key=True))
# Two UUIDs that a person said are one child. The child's rows are kept under the lowest.
links = Table("links", metadata, Column("one", UUID, primary_key=True), Column("other", UUID, primary_key=True))
# What holds for this copy alone, and is never merged: assessor's mode, and the last server's address.
laptop = Table("laptop", metadata, Column("key", Text, primary_key=True), _required("value", Text))

# A study's latest locked plan stands or, until there is one, its latest draft.
study_plans = Table(
    "study_plans",
    metadata,
    Column("uuid", UUID, primary_key=True),
    _required("study", UUID),
    _required("at", Text),
    _required("locked", Boolean),
    Column("reason", Text),  # of an amendment
    _required("content", JSON),
    _required("name", Text),
)
enrolments = _edits("enrolments", _required("study", UUID))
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
    _required("study", UUID),
    _required("at", Text),
    _required("kind", Text),
    _required("detail", Text),
)

# Results from outside fextask. Append-only: the latest row for a child, day and name wins, and no value withdraws it.
outcomes = Table(
    "outcomes",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
    _required("at", Text),
    _required("day", Text),
    _required("name", Text),
    Column("value", Float),
)

consents = Table(
    "consents",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("child", UUID, ForeignKey("children.uuid", ondelete="CASCADE"), nullable=False, index=True),
    _required("at", Text),
    _required("scope", Text),
    _required("granted", Boolean),
    _required("day", Text),
    _required("form_version", Text),
    # Rows are ranked by this day first. It is never before that of a row that the laptop knew of, and else is the day
    # on a grant's form, or the day on which a withdrawal was entered. So an old form typed in late on another laptop
    # does not undo a withdrawal.
    _required("ranked_on", Text),
)

# What was done to this copy. It outlives an erasure, so it holds a child's random UUID and nothing else about them.
audit_log = Table(
    "audit_log",
    metadata,
    Column("uuid", UUID, primary_key=True),
    _required("at", Text, index=True),
    _required("action", Text, index=True),
    Column("child", UUID),
    _required("detail", Text),
)

calibrations = Table(
    "calibrations",
    metadata,
    Column("uuid", UUID, primary_key=True),
    _required("name", Text),
    _required("at", Text),
    _required("settings", JSON),
)

protocols = Table(
    "protocols",
    metadata,
    Column("hash", String(64), primary_key=True),
    _required("name", Text),
    _required("game", Text),
    _required("purpose", Text),
    _required("resolved", JSON),
)

sessions = Table(
    "sessions",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("protocol_hash", String(64), ForeignKey("protocols.hash"), nullable=False),
    _required("seed", BigInteger),
    _required("version", Text),
    _required("simulated", Boolean),
    _required("started_at", Text),
    _required("utc_offset_minutes", Integer),
    _required("settings", JSON),
    _required("start_state", JSON),
    # It came from another copy. Only the copy that recorded a session may resume it, so that it has one history.
    _required("merged_in", Boolean),
    # The rest changes as the session goes on; of two copies, the one with the higher `revision` is the later.
    _required("revision", Integer),
    _required("status", Text),
    Column("stop_reason", Text),
    _required("active_ms", Float),
    _required("state", JSON),
)

LOCAL_DAY = func.date(sessions.c.started_at, func.printf("%d minutes", sessions.c.utc_offset_minutes))

seats = Table(
    "seats",
    metadata,
    _of_session(),
    Column("seat", Integer, primary_key=True),
    _required("kind", Text),
    Column("child", UUID, ForeignKey("children.uuid"), index=True),
    Column("age_months", Integer),
    Column("age_from", Text),  # the time and UUID of the birth date behind the age, so that a merge keeps the later
    Column("study", UUID, index=True),
    Column("visit", Text),
    Column("plan", UUID),  # the study's plan as that laptop knew it
)

exclusions = Table(
    "exclusions",
    metadata,
    Column("uuid", UUID, primary_key=True),
    _required("session", UUID, index=True),
    _required("seat", Integer),
    _required("at", Text),
    Column("reason", Text),  # none lets the session count again
    ForeignKeyConstraint(["session", "seat"], ["seats.session", "seats.seat"], ondelete="CASCADE"),
)

# A session that a person put with a visit afterwards. The latest is copied to the seat.
assignments = Table(
    "assignments",
    metadata,
    Column("uuid", UUID, primary_key=True),
    _required("session", UUID, index=True),
    _required("seat", Integer),
    _required("at", Text),
    _required("study", UUID),
    Column("visit", Text),
    _required("plan", UUID),
    ForeignKeyConstraint(["session", "seat"], ["seats.session", "seats.seat"], ondelete="CASCADE"),
)

# One for each time a session is started or resumed. Onsets are comparable only within a run.
runs = Table(
    "runs",
    metadata,
    _of_session(),
    Column("run", Integer, primary_key=True),
    _required("started_at", Text),
    _required("version", Text),
    _required("device", Text),
    _required("width_px", Integer),
    _required("height_px", Integer),
    Column("frame_ms", Float),
    _required("sound", Boolean),
    _required("details", JSON),
    _required("checks", JSON),
    _required("blind", Boolean),  # given in assessor's mode
)

events = Table(
    "events",
    metadata,
    Column("uuid", UUID, primary_key=True),
    Column("session", UUID, ForeignKey("sessions.uuid", ondelete="CASCADE"), nullable=False, index=True),
    _required("at", Text),
    _required("kind", Text),
    _required("trial", Integer),
)

witch_trials = Table(
    "witch_trials",
    metadata,
    _of_session(),
    Column("trial", Integer, primary_key=True),
    _required("run", Integer),
    _required("block", Integer),
    _required("block_name", Text),
    Column("rung", Integer),
    Column("level", Integer),
    _required("task", Text),
    _required("response", Text),
    _required("practice", Boolean),
    _required("guided", Boolean),
    _required("mixed", Boolean),
    Column("transition", Text),
    _required("after_break", Boolean),
    _required("figure", Text),
    Column("start_square", Integer),
    Column("start_facing", Text),
    Column("other_square", Integer),
    Column("other_facing", Text),
    Column("pips", Integer),
    Column("arrow", Text),
    Column("look", Text),
    Column("sign", Text),
    _required("target_cauldron", Integer),
    _required("search", Text),
    _required("target_ingredient", Integer),
    _required("covered", Boolean),
    Column("figures_appear", Text),
    Column("planned_dice_ms", Integer),
    Column("planned_delay_ms", Integer),
    Column("dice_ms", Float),
    Column("slip_ms", Float),
    _required("board", Text),
    _required("phases", JSON),
)

witch_responses = Table(
    "witch_responses",
    metadata,
    Column("session", UUID, primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("seat", Integer, primary_key=True),
    _required("outcome", Text),
    Column("chosen_cauldron", Integer),
    Column("chosen_ingredient", Integer),
    Column("cauldron_correct", Boolean),
    Column("correct", Boolean),
    Column("move_rt_ms", Float),
    Column("search_rt_ms", Float),
    Column("found", Text),
    Column("input", Text),
    # Set when the adult spoils a trial after it has ended. The rest stays, so that a resume replays the same course.
    _required("marked_spoiled", Boolean),
    ForeignKeyConstraint(["session", "trial"], ["witch_trials.session", "witch_trials.trial"], ondelete="CASCADE"),
    ForeignKeyConstraint(["session", "seat"], ["seats.session", "seats.seat"], ondelete="CASCADE"),
)

soup_games = Table(
    "soup_games",
    metadata,
    _of_session(),
    Column("game", Integer, primary_key=True),
    _required("block", Integer),
    _required("deal", JSON),
    _required("actions", JSON),
    _required("tells", JSON),
    _required("witches", JSON),
)

soup_decisions = Table(
    "soup_decisions",
    metadata,
    Column("session", UUID, primary_key=True),
    Column("decision", Integer, primary_key=True),
    Column("seat", Integer, primary_key=True),
    _required("run", Integer),
    _required("kind", Text),
    Column("game", Integer),
    Column("turn", Integer),
    _required("choice", Text),
    Column("rt_ms", Float),
    Column("input", Text),
    _required("active_ms", Float),
    _required("after_break", Boolean),
    _required("spoiled", Boolean),
    Column("about_seat", Integer),
    Column("rolled", Text),
    Column("own_cauldron", Boolean),
    Column("hand_size", Integer),
    Column("free", Boolean),
    Column("bluff", Text),
    Column("tell", Boolean),
    Column("tell_validity", Float),
    Column("thrower_bluff_rate", Float),
    Column("table_doubt", Float),
    Column("attempt", Integer),
    Column("correct", Boolean),
    Column("known", JSON),
    _required("phases", JSON),
    ForeignKeyConstraint(["session", "seat"], ["seats.session", "seats.seat"], ondelete="CASCADE"),
)
