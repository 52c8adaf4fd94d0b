"""Every exported table. The tasks describe their own. Columns may be added, but never renamed or removed."""

from fextask.results.measures import MEASURES
from fextask.results.scoring import BREAKDOWNS
from fextask.stats.device_kinds import KIND_NAMES
from fextask.studies.deviations import KINDS
from fextask.tasks.catalogue import TASKS
from fextask.tasks.columns import CHILD, CI_HIGH, CI_LOW, SEAT, SESSION, SIMULATED, Column, ExportedTable
from fextask.wording import listed

_FORM = Column("form", "text", "The form of a protocol that has several. Each has its own hash. Never pool them.")
_CLUSTER = Column(
    "cluster", "text", "The class or other cluster, as SITE/NAME. A move after allocation does not change it."
)
SESSIONS = (
    CHILD,
    SESSION,
    Column("protocol", "text", "The protocol's name."),
    Column("protocol_hash", "text", "SHA-256 of the protocol's resolved settings."),
    Column("started", "text", "Local time of the start, ISO 8601 with offset."),
    Column(
        "age_months",
        "integer",
        "Age when it was played, in completed months since the 15th of the birth month.",
    ),
    Column("status", "text", "complete, stopped or interrupted (running, crashed or killed)."),
    Column(
        "stop_reason",
        "text",
        "Who stopped it (adult, child, rest, no_assent, consent_withdrawn), "
        "or why it ended early (practice_not_passed, stop_rule).",
    ),
    Column("active_minutes", "number", "Time in the session, without the adult's pauses."),
    Column("seed", "integer", "The seed of the plan."),
    Column("version", "text", "The version of fextask that started it."),
    Column("simulated", "yes/no", "Played by a simulated child."),
    Column("device", "text", "The computer's name, or a tablet's kind and random ID; several are joined by +."),
    Column("input", "text", "How answers were given: mouse, touch, keyboard or adult; several are joined by +."),
    Column("language", "text", "The language's code."),
    Column("operator", "text", "Who gave the session, as typed. If another resumed it, they are joined by +."),
    Column("study", "text", "The study, if the session belongs to one."),
    Column("site", "text", "The study site. If clusters are allocated, that of the child's cluster."),
    Column("group", "text", "The study arm."),
    Column("visit", "text", "The study visit. Empty for a session that the plan did not call for."),
    Column("excluded_reason", "text", "Why the session is excluded, if it is: as typed, or by a study's rule."),
    SEAT,
    Column("game", "text", f"{' or '.join(TASKS)}."),
    Column("purpose", "text", "assessment, training, research, play or demo."),
    Column("accommodations", "text", "The accommodations in force, separated by spaces."),
    Column("sound", "yes/no", "Recorded speech played throughout. If not, the script was shown for the adult to read."),
    Column(
        "frame_ms",
        "number",
        "The screen's refresh interval. Empty without vertical sync: durations followed the clock.",
    ),
    Column("runs", "integer", "1, plus the number of times that the session was resumed."),
    Column(
        "phase", "text", "Familiarisation, baseline, treatment or follow-up: from the course, or as marked by hand."
    ),
    Column("trained", "yes/no", "This or an earlier session of the child's had the purpose training, and was played."),
    Column(
        "setup_changed",
        "yes/no",
        "Device, input or accommodations differ from the child's last of this protocol. "
        "Tablets of one kind count as one device.",
    ),
    Column(
        "faults",
        "text",
        "What failed during the session: sound_lost, serial_lost, lsl_lost or a single marker_lost, and play went on; "
        "window_frozen, window_covered, focus_lost, player_left or screen_turned, and it paused.",
    ),
    Column("rig_warnings", "text", "The checks of the machine that warned before the session, separated by spaces."),
    Column("answered", "yes/no", "The player gave at least one answer. Reports count only such sessions."),
    _FORM,
    Column("played", "text", "As started or, if it was resumed and played on, when that last began. Date it by this."),
    Column("sequence", "integer", "Its place among all the child's sessions here, from 1, whatever the clocks said."),
    Column("clock_suspect", "yes/no", "The clock was wrong for it or its neighbour. An impossible date gives no age."),
    Column("input_method", "text", "How presses were read: x11, windows, macos, polling or browser."),
    _CLUSTER,
    Column("device_kind", "text", f"{listed(KIND_NAMES, 'or')}. Never pool times or norms across kinds."),
    Column("unsupervised", "yes/no", "Some or all of it was played on a tablet without an adult's PIN."),
)


SCORES = (
    CHILD,
    SESSION,
    Column("measure", "text", "The measure's name."),
    Column("value", "number", "Its value. Empty when it cannot be given, and flag then says why."),
    CI_LOW,
    CI_HIGH,
    Column("n", "integer", "How many trials or decisions it rests on."),
    Column("flag", "text", "Why the value is empty or needs care; several are separated by spaces."),
    Column("calibration", "text", "The difficulty weights behind an ability score."),
    SEAT,
    Column("trimming", "text", "The trimming rule behind a Clumsy Witch RT measure."),
    Column("groups_only", "yes/no", "The measure is for groups only, being mostly noise in one child."),
)

CHANGES = (
    CHILD,
    Column("protocol", "text", "The series' protocol, whose purpose is assessment or research."),
    Column("measure", "text", "The measure's name."),
    Column("change", "number", "The mean after, less the mean before. Empty if there is nothing to compare."),
    CI_LOW,
    CI_HIGH,
    Column("verdict", "text", "rise, fall or unclear. It cannot separate treatment from practice."),
    Column("sessions_before", "integer", "Valid sessions before: complete, answered, not disengaged or excluded."),
    Column("sessions_after", "integer", "Valid sessions after."),
    Column(
        "comparison",
        "text",
        "baseline or untreated (against all since treatment or training began), halves (of the series) or none.",
    ),
    Column("mean_before", "number", "The mean of the sessions before."),
    Column("mean_after", "number", "The mean of the sessions after."),
    Column("nap", "number", "Non-overlap of all pairs, with three or more sessions in each of two phases."),
    Column("tau_u", "number", "Tau-U, for the same sessions."),
    Column("protocol_hash", "text", "SHA-256 of the protocol's resolved settings."),
    Column("calibration", "text", "The difficulty weights behind an ability score."),
    SIMULATED,
    _FORM,
)

OUTCOMES = (
    CHILD,
    Column("date", "text", "The day of the outcome, ISO 8601."),
    Column("outcome", "text", "Its name, as typed."),
    Column("value", "number", "Its value."),
    SIMULATED,
)

COVARIATES = (
    CHILD,
    Column("covariate", "text", "Its name, as typed. The table is empty unless covariates were asked for."),
    Column("value", "text", "Its value, as text."),
    Column("number", "number", "The same, if it is a number."),
    SIMULATED,
)

_STUDY = Column("study", "text", "The study.")
_SIMULATED_STUDY = Column("simulated", "yes/no", "The study's children are simulated.")

VISITS = (
    CHILD,
    _STUDY,
    Column("site", "text", "The study site. If clusters are allocated, that of the child's cluster."),
    Column("group", "text", "The study arm. Empty until allocation."),
    Column(
        "first_group", "text", "The arm first given, which differs only if the child or their cluster was reallocated."
    ),
    Column("visit", "text", "The visit's name."),
    Column("visit_number", "integer", "Its place in the schedule, from 1."),
    Column(
        "status", "text", "On the day of export: done, due, upcoming, incomplete (begun, now closed), missed or left."
    ),
    Column("opens", "text", "The first day of its window, ISO 8601."),
    Column("closes", "text", "The last day of its window."),
    Column("date", "text", "The day on which its first complete session was played, or else its first."),
    Column("repeated", "yes/no", "One of its protocols was completed twice."),
    Column("excluded", "yes/no", "It was done, but the study's rules leave one of its protocols with no session."),
    Column("assessor", "yes/no", "The plan has it given in assessor's mode."),
    Column("protocols", "text", "What the child's arm plays; several are joined by +."),
    Column("age_months", "integer", "Age on the child's day 0, in completed months since the 15th of the birth month."),
    Column(
        "allocated_by", "text", "import, the seed of the draw, or cluster for a child who joined one that had an arm."
    ),
    Column("left_reason", "text", "Why the child left the study, if they did."),
    _SIMULATED_STUDY,
    Column("played", "text", "The day on which the last of its protocols was played to its end. Empty unless done."),
    _CLUSTER,
)

DEVIATIONS = (
    _STUDY,
    Column("child", "text", "The typed ID. Empty for a deviation of the whole study."),
    SESSION,
    Column("visit", "text", "The session's visit."),
    Column("date", "text", "The day, ISO 8601."),
    Column("kind", "text", f"One of: {', '.join(KINDS)}."),
    Column("detail", "text", "What differed."),
    _SIMULATED_STUDY,
)

FLOW = (
    _STUDY,
    Column("group", "text", "The arm. Empty for the whole study, and for the progress of children with no arm."),
    Column(
        "stage",
        "text",
        "enrolled, not_allocated, allocated, erased, research_consent_withdrawn, in_analysis; and of those: "
        "left, reallocated (into the arm), began_intervention, completed_intervention (every visit of the arm's own), "
        "visit_done, visit_excluded (of those done), visit_incomplete, visit_lost (missed or left).",
    ),
    Column("detail", "text", "The reason for leaving, or the visit."),
    Column("children", "integer", "How many children."),
    _SIMULATED_STUDY,
    Column(
        "clusters",
        "integer",
        "Clusters, if they are allocated whole: for enrolled, not_allocated, allocated, in_analysis, visit_done.",
    ),
)

# Each rests on all of a child's exported sessions.
OF_CHILDREN = (
    ExportedTable("changes", "ch", CHANGES),
    *(table for task in TASKS.values() if task.scoring.of_children for table in task.scoring.of_children.exported),
)
EXPORTED = (
    ExportedTable("sessions", "ses", SESSIONS),
    *(table for task in TASKS.values() for table in task.tables.exported),
    ExportedTable("scores", "sc", SCORES),
    ExportedTable("outcomes", "out", OUTCOMES),
    ExportedTable("covariates", "cov", COVARIATES),
    ExportedTable("visits", "vis", VISITS),
    ExportedTable("deviations", "dev", DEVIATIONS),
    ExportedTable("flow", "fl", FLOW),
    *OF_CHILDREN,
    *(each.exported for each in BREAKDOWNS),
)
TABLES = {table.name: table.columns for table in EXPORTED}
CODEBOOK_HEADER = ("table", "name", "type", "meaning")


def codebook_rows() -> list[tuple[str, str, str, str]]:
    """Every column, and then every value that `measure` can take."""
    columns = [(table, each.name, str(each.kind), each.meaning) for table in TABLES for each in TABLES[table]]
    return columns + [("scores.measure", each.name, "number", each.meaning) for each in MEASURES.values()]
