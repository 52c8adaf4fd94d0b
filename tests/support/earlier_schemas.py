"""Statements that pass a database or a pool off as one from before a migration."""

_ADDED = {
    "witch_trials": ("activity", "flag_cauldron", "offered_squares"),
    "witch_responses": ("agreed", "chosen_square"),
}
BACK_TO_0005 = (  # 0006 changed no table
    "DROP TABLE witch_choices",
    *(f"ALTER TABLE {table} DROP COLUMN {column}" for table, columns in _ADDED.items() for column in columns),
    "UPDATE alembic_version SET version_num = '0005'",
)
BACK_TO_0003 = (
    *BACK_TO_0005,
    "DROP TABLE journals",
    "DROP TABLE tickets",
    "UPDATE alembic_version SET version_num = '0003'",
)
