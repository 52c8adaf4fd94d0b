"""The trials of Sides and of Span."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _create(name: str, *own: sa.Column[Any]) -> None:
    op.create_table(
        name,
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("practice_failed", sa.Boolean(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("correct", sa.Boolean(), nullable=True),
        sa.Column("rt_ms", sa.Float(), nullable=True),
        sa.Column("input", sa.Text(), nullable=True),
        sa.Column("after_break", sa.Boolean(), nullable=False),
        sa.Column("marked_spoiled", sa.Boolean(), nullable=False),
        sa.Column("phases", sa.JSON(), nullable=False),
        *own,
        sa.ForeignKeyConstraint(
            ["session", "seat"], ["seats.session", "seats.seat"], name=f"fk_{name}_seats", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("session", "trial", "seat", name=f"pk_{name}"),
    )


def upgrade() -> None:
    _create(
        "sides_trials",
        sa.Column("mixed", sa.Boolean(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("side", sa.Text(), nullable=False),
        sa.Column("transition", sa.Text(), nullable=True),
        sa.Column("response", sa.Text(), nullable=True),
    )
    _create(
        "span_trials",
        sa.Column("direction", sa.Text(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("shown", sa.Text(), nullable=False),
        sa.Column("tapped", sa.Text(), nullable=True),
        sa.Column("last_tap_ms", sa.Float(), nullable=True),
        sa.Column("slip_ms", sa.Float(), nullable=True),
    )
