"""How Span is stored and exported."""

from fextask.tasks.solo_table import Field, solo_tables
from fextask.tasks.span.play.game import TABLE

TABLES = solo_tables(
    TABLE,
    Field("direction", "text", "forward or backward.", heading="Direction"),
    Field("length", "integer", "How many lanterns lit up."),
    Field(
        "shown", "text", "The lanterns, 1 to 9, in the order in which they lit, with spaces between.", heading="Shown"
    ),
    Field(
        "tapped", "text", "The lanterns in the order tapped. Fewer after a time-out.", optional=True, heading="Tapped"
    ),
    Field("last_tap_ms", "number", "From the question's onset to the last tap.", optional=True),
    Field("slip_ms", "number", "The largest error in the length of a light or of the dark after it.", optional=True),
    redcap_prefix="sn",
    rt_heading="First tap (ms)",
)
