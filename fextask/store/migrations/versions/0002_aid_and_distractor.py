"""Clumsy Witch trials may have a counting aid, a distractor, and a process that they exercise."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("witch_trials", sa.Column("counting_aid", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("witch_trials", sa.Column("distractor", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("witch_trials", sa.Column("focus", sa.Text(), nullable=True))
    op.add_column("witch_responses", sa.Column("distractor_taps", sa.Integer(), nullable=True))
