"""How Sides is stored and exported."""

from fextask.tasks.sides.play.game import TABLE
from fextask.tasks.solo_table import Field, solo_tables

TABLES = solo_tables(
    TABLE,
    Field("mixed", "yes/no", "Its block mixes the two rules."),
    Field("rule", "text", "same (the squirrel) or opposite (the mole).", heading="Rule"),
    Field("side", "text", "Where the creature came: left or right.", heading="Side"),
    Field(
        "transition", "text", "In a mixed block: repeat or switch, against the rule of the trial before.", optional=True
    ),
    Field("response", "text", "left or right.", optional=True, heading="Pressed"),
    redcap_prefix="si",
    rt_heading="Time (ms)",
)
