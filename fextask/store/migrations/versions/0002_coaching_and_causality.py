"""A trial's aid, distractor, focus, condition and cue; order without a clock; removed notes; outcomes' directions."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("witch_trials", sa.Column("counting_aid", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("witch_trials", sa.Column("distractor", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("witch_trials", sa.Column("focus", sa.Text(), nullable=True))
    op.add_column("witch_trials", sa.Column("condition", sa.Text(), nullable=True))
    for name in ("planned_cue_ms", "planned_ready_ms", "planned_gap_ms"):
        op.add_column("witch_trials", sa.Column(name, sa.Integer(), nullable=True))
    op.add_column("witch_trials", sa.Column("cue_ms", sa.Float(), nullable=True))
    op.add_column("witch_responses", sa.Column("distractor_taps", sa.Integer(), nullable=True))
    op.add_column("consents", sa.Column("knew", sa.Text(), nullable=True))
    op.add_column("seats", sa.Column("previous", sa.String(length=36), nullable=True))
    op.add_column("sessions", sa.Column("played_at", sa.Text(), nullable=True))
    op.create_table(
        "removals",
        sa.Column("entry", sa.String(length=36), nullable=False),
        sa.PrimaryKeyConstraint("entry", name="pk_removals"),
    )
    op.create_table(
        "outcome_directions",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("better", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("uuid", name="pk_outcome_directions"),
    )
    op.execute(
        """
        UPDATE sessions SET played_at = (
            SELECT started_at FROM runs
            WHERE runs.session = sessions.uuid AND runs.run > 1 AND (
                EXISTS (SELECT 1 FROM witch_trials AS t WHERE t.session = runs.session AND t.run = runs.run)
                OR EXISTS (SELECT 1 FROM soup_decisions AS d WHERE d.session = runs.session AND d.run = runs.run)
            )
            ORDER BY runs.run DESC LIMIT 1
        )
        """
    )
