"""Clumsy Witch's activities, and the choices that a child makes in training."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("witch_trials", sa.Column("activity", sa.Text))
    op.add_column("witch_trials", sa.Column("flag_cauldron", sa.Integer))
    op.add_column("witch_trials", sa.Column("offered_squares", sa.Text))
    op.add_column("witch_responses", sa.Column("agreed", sa.Boolean))
    op.add_column("witch_responses", sa.Column("chosen_square", sa.Integer))
    op.create_table(
        "witch_choices",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("after_trial", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("options", sa.Text, nullable=False),
        sa.Column("choice", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["session"], ["sessions.uuid"], name="fk_witch_choices_sessions", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("session", "number", name="pk_witch_choices"),
    )
