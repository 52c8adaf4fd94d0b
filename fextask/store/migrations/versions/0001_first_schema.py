"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit_log",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=True),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_audit_log")),
    )
    op.create_index(op.f("ix_audit_log_action"), "audit_log", ["action"], unique=False)
    op.create_index(op.f("ix_audit_log_at"), "audit_log", ["at"], unique=False)
    op.create_table(
        "calibrations",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_calibrations")),
    )
    op.create_table(
        "children",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("shared_code", sa.Text(), nullable=True),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_children")),
    )
    op.create_index(op.f("ix_children_code"), "children", ["code"], unique=False)
    op.create_index(op.f("ix_children_shared_code"), "children", ["shared_code"], unique=False)
    op.create_table(
        "erased_enrolments",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=True),
        sa.Column("at", sa.Text(), nullable=True),
        sa.Column("field", sa.Text(), nullable=True),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("study", sa.String(length=36), nullable=True),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_erased_enrolments")),
    )
    op.create_table(
        "erasures",
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.PrimaryKeyConstraint("child", name=op.f("pk_erasures")),
    )
    op.create_table(
        "laptop",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_laptop")),
    )
    op.create_table(
        "links",
        sa.Column("one", sa.String(length=36), nullable=False),
        sa.Column("other", sa.String(length=36), nullable=False),
        sa.PrimaryKeyConstraint("one", "other", name=op.f("pk_links")),
    )
    op.create_table(
        "protocols",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("resolved", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_protocols")),
    )
    op.create_table(
        "study_log",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("study", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_study_log")),
    )
    op.create_table(
        "study_plans",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("study", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_study_plans")),
    )
    op.create_table(
        "child_edits",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name=op.f("fk_child_edits_children"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_child_edits")),
    )
    op.create_index(op.f("ix_child_edits_child"), "child_edits", ["child"], unique=False)
    op.create_table(
        "consents",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("granted", sa.Boolean(), nullable=False),
        sa.Column("day", sa.Text(), nullable=False),
        sa.Column("form_version", sa.Text(), nullable=False),
        sa.Column("ranked_on", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name=op.f("fk_consents_children"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_consents")),
    )
    op.create_index(op.f("ix_consents_child"), "consents", ["child"], unique=False)
    op.create_table(
        "enrolments",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("study", sa.String(length=36), nullable=False),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name=op.f("fk_enrolments_children"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_enrolments")),
    )
    op.create_index(op.f("ix_enrolments_child"), "enrolments", ["child"], unique=False)
    op.create_table(
        "outcomes",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("day", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name=op.f("fk_outcomes_children"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_outcomes")),
    )
    op.create_index(op.f("ix_outcomes_child"), "outcomes", ["child"], unique=False)
    op.create_table(
        "personal",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name=op.f("fk_personal_children"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_personal")),
    )
    op.create_index(op.f("ix_personal_child"), "personal", ["child"], unique=False)
    op.create_table(
        "sessions",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("protocol_hash", sa.String(length=64), nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("utc_offset_minutes", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("start_state", sa.JSON(), nullable=False),
        sa.Column("merged_in", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("stop_reason", sa.Text(), nullable=True),
        sa.Column("active_ms", sa.Float(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["protocol_hash"], ["protocols.hash"], name=op.f("fk_sessions_protocols")),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_sessions")),
    )
    op.create_table(
        "events",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["session"], ["sessions.uuid"], name=op.f("fk_events_sessions"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_events")),
    )
    op.create_index(op.f("ix_events_session"), "events", ["session"], unique=False)
    op.create_table(
        "runs",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("width_px", sa.Integer(), nullable=False),
        sa.Column("height_px", sa.Integer(), nullable=False),
        sa.Column("frame_ms", sa.Float(), nullable=True),
        sa.Column("sound", sa.Boolean(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("checks", sa.JSON(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["session"], ["sessions.uuid"], name=op.f("fk_runs_sessions"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("session", "run", name=op.f("pk_runs")),
    )
    op.create_table(
        "seats",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=True),
        sa.Column("age_months", sa.Integer(), nullable=True),
        sa.Column("age_from", sa.Text(), nullable=True),
        sa.Column("study", sa.String(length=36), nullable=True),
        sa.Column("visit", sa.Text(), nullable=True),
        sa.Column("plan", sa.String(length=36), nullable=True),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name=op.f("fk_seats_children")),
        sa.ForeignKeyConstraint(["session"], ["sessions.uuid"], name=op.f("fk_seats_sessions"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("session", "seat", name=op.f("pk_seats")),
    )
    op.create_index(op.f("ix_seats_child"), "seats", ["child"], unique=False)
    op.create_index(op.f("ix_seats_study"), "seats", ["study"], unique=False)
    op.create_table(
        "soup_games",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("game", sa.Integer(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("deal", sa.JSON(), nullable=False),
        sa.Column("actions", sa.JSON(), nullable=False),
        sa.Column("tells", sa.JSON(), nullable=False),
        sa.Column("witches", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session"], ["sessions.uuid"], name=op.f("fk_soup_games_sessions"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session", "game", name=op.f("pk_soup_games")),
    )
    op.create_table(
        "witch_trials",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("block_name", sa.Text(), nullable=False),
        sa.Column("rung", sa.Integer(), nullable=True),
        sa.Column("level", sa.Integer(), nullable=True),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("response", sa.Text(), nullable=False),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("guided", sa.Boolean(), nullable=False),
        sa.Column("mixed", sa.Boolean(), nullable=False),
        sa.Column("transition", sa.Text(), nullable=True),
        sa.Column("after_break", sa.Boolean(), nullable=False),
        sa.Column("figure", sa.Text(), nullable=False),
        sa.Column("start_square", sa.Integer(), nullable=True),
        sa.Column("start_facing", sa.Text(), nullable=True),
        sa.Column("other_square", sa.Integer(), nullable=True),
        sa.Column("other_facing", sa.Text(), nullable=True),
        sa.Column("pips", sa.Integer(), nullable=True),
        sa.Column("arrow", sa.Text(), nullable=True),
        sa.Column("look", sa.Text(), nullable=True),
        sa.Column("sign", sa.Text(), nullable=True),
        sa.Column("target_cauldron", sa.Integer(), nullable=False),
        sa.Column("search", sa.Text(), nullable=False),
        sa.Column("target_ingredient", sa.Integer(), nullable=False),
        sa.Column("covered", sa.Boolean(), nullable=False),
        sa.Column("figures_appear", sa.Text(), nullable=True),
        sa.Column("planned_dice_ms", sa.Integer(), nullable=True),
        sa.Column("planned_delay_ms", sa.Integer(), nullable=True),
        sa.Column("dice_ms", sa.Float(), nullable=True),
        sa.Column("slip_ms", sa.Float(), nullable=True),
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("phases", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session"], ["sessions.uuid"], name=op.f("fk_witch_trials_sessions"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session", "trial", name=op.f("pk_witch_trials")),
    )
    op.create_table(
        "assignments",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("study", sa.String(length=36), nullable=False),
        sa.Column("visit", sa.Text(), nullable=True),
        sa.Column("plan", sa.String(length=36), nullable=False),
        sa.ForeignKeyConstraint(
            ["session", "seat"], ["seats.session", "seats.seat"], name=op.f("fk_assignments_seats"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_assignments")),
    )
    op.create_index(op.f("ix_assignments_session"), "assignments", ["session"], unique=False)
    op.create_table(
        "exclusions",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["session", "seat"], ["seats.session", "seats.seat"], name=op.f("fk_exclusions_seats"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("uuid", name=op.f("pk_exclusions")),
    )
    op.create_index(op.f("ix_exclusions_session"), "exclusions", ["session"], unique=False)
    op.create_table(
        "soup_decisions",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("decision", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("game", sa.Integer(), nullable=True),
        sa.Column("turn", sa.Integer(), nullable=True),
        sa.Column("choice", sa.Text(), nullable=False),
        sa.Column("rt_ms", sa.Float(), nullable=True),
        sa.Column("input", sa.Text(), nullable=True),
        sa.Column("active_ms", sa.Float(), nullable=False),
        sa.Column("after_break", sa.Boolean(), nullable=False),
        sa.Column("spoiled", sa.Boolean(), nullable=False),
        sa.Column("about_seat", sa.Integer(), nullable=True),
        sa.Column("rolled", sa.Text(), nullable=True),
        sa.Column("own_cauldron", sa.Boolean(), nullable=True),
        sa.Column("hand_size", sa.Integer(), nullable=True),
        sa.Column("free", sa.Boolean(), nullable=True),
        sa.Column("bluff", sa.Text(), nullable=True),
        sa.Column("tell", sa.Boolean(), nullable=True),
        sa.Column("tell_validity", sa.Float(), nullable=True),
        sa.Column("thrower_bluff_rate", sa.Float(), nullable=True),
        sa.Column("table_doubt", sa.Float(), nullable=True),
        sa.Column("attempt", sa.Integer(), nullable=True),
        sa.Column("correct", sa.Boolean(), nullable=True),
        sa.Column("known", sa.JSON(), nullable=True),
        sa.Column("phases", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session", "seat"],
            ["seats.session", "seats.seat"],
            name=op.f("fk_soup_decisions_seats"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("session", "decision", "seat", name=op.f("pk_soup_decisions")),
    )
    op.create_table(
        "witch_responses",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("chosen_cauldron", sa.Integer(), nullable=True),
        sa.Column("chosen_ingredient", sa.Integer(), nullable=True),
        sa.Column("cauldron_correct", sa.Boolean(), nullable=True),
        sa.Column("correct", sa.Boolean(), nullable=True),
        sa.Column("move_rt_ms", sa.Float(), nullable=True),
        sa.Column("search_rt_ms", sa.Float(), nullable=True),
        sa.Column("found", sa.Text(), nullable=True),
        sa.Column("input", sa.Text(), nullable=True),
        sa.Column("marked_spoiled", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["session", "seat"],
            ["seats.session", "seats.seat"],
            name=op.f("fk_witch_responses_seats"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["session", "trial"],
            ["witch_trials.session", "witch_trials.trial"],
            name=op.f("fk_witch_responses_witch_trials"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("session", "trial", "seat", name=op.f("pk_witch_responses")),
    )
