"""Tickets for tablets, and how much of each tablet's session has been collected."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "tickets",
        sa.Column("uuid", sa.String(length=36), nullable=False),
        sa.Column("child", sa.String(length=36), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("titles", sa.JSON(), nullable=False),
        sa.Column("plan", sa.String(length=36), nullable=True),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["child"], ["children.uuid"], name="fk_tickets_children", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("uuid", name="pk_tickets"),
    )
    op.create_index("ix_tickets_child", "tickets", ["child"])
    op.create_table(
        "journals",
        sa.Column("session", sa.String(length=36), nullable=False),
        sa.Column("ticket", sa.String(length=36), nullable=False),
        sa.Column("entries", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(["session"], ["sessions.uuid"], name="fk_journals_sessions", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("session", name="pk_journals"),
    )
