"""How Witches' Soup is stored. Change these only together with a migration."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    Integer,
    Text,
)

from fextask.store.schema import belongs_to_seat, belongs_to_session, required, task_table
from fextask.tasks.soup.play.records import DECISIONS, GAMES

soup_games = task_table(
    GAMES,
    Column("game", Integer, primary_key=True),
    required("block", Integer),
    required("deal", JSON),
    required("actions", JSON),
    required("tells", JSON),
    required("witches", JSON),
    belongs_to_session(),
)
soup_decisions = task_table(
    DECISIONS,
    Column("decision", Integer, primary_key=True),
    Column("seat", Integer, primary_key=True),
    required("run", Integer),
    required("kind", Text),
    Column("game", Integer),
    Column("turn", Integer),
    required("choice", Text),
    Column("rt_ms", Float),
    Column("input", Text),
    required("active_ms", Float),
    required("after_break", Boolean),
    required("spoiled", Boolean),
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
    required("phases", JSON),
    belongs_to_seat(),
)
