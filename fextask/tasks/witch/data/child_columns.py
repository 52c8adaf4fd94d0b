"""The exported tables that describe a child over all their sessions."""

from fextask.tasks.columns import CHILD, CI_HIGH, CI_LOW, SIMULATED, Column, ExportedTable

_PROFILE = (
    Column("process", "text", "memory, inhibition, flexibility, counting or lapses."),
    Column("value", "number", "The log-odds against a slip, so higher is better. Empty with too few trials."),
    CI_LOW,
    CI_HIGH,
    Column("n", "integer", "The answered trials that could show this slip."),
    Column("stands_out", "yes/no", "A clear weakness: credibly worse than the child's other processes."),
    Column("needed", "integer", "How many more such trials a value needs."),
    SIMULATED,
    Column("calibration", "text", "The calibration whose loads the profile rests on."),
)
_PERIOD = (
    Column("period", "integer", "A run of the child's sessions, from 1. There are rows only if there are two or more."),
    Column("first_session", "text", "The UUID of its first session."),
    Column("last_session", "text", "The UUID of its last session."),
)
_RULES = (
    CHILD,
    Column("rule", "text", "green, blue, fex or orange."),
    Column("status", "text", "After the last session that tested it: learned, not_learned, unclear or not_tested."),
    Column("probability_learned", "number", "By the process model."),
    Column("n", "integer", "The answered trials that tested it, without disengaged sessions."),
    Column("practice_passed", "yes/no", "The latest practice of its rung on a ladder. Empty if there was none."),
    SIMULATED,
)
CHILD_TABLES = (
    ExportedTable("profiles", "pr", (CHILD, *_PROFILE)),
    ExportedTable("profile_periods", "pp", (CHILD, *_PERIOD, *_PROFILE)),
    ExportedTable("rules", "ru", _RULES),
)
