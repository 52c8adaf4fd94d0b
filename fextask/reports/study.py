"""A study's progress in words for the terminal and the console."""

from collections.abc import Sequence
from datetime import date

from fextask.casework.study.plans import Study
from fextask.casework.study.schedule import Appointment, Standing
from fextask.casework.study.tables import Rows

MARKS = {
    Standing.DONE: "✓",
    Standing.DUE: "○",
    Standing.UPCOMING: "·",
    Standing.INCOMPLETE: "½",
    Standing.MISSED: "✗",
    Standing.LEFT: "\u2013",
}
TWICE = "2"
LEGEND = {mark: standing.value for standing, mark in MARKS.items()} | {TWICE: "done twice"}
_STAGES = {
    "allocated": "Allocated",
    "erased": "Erased",
    "research_consent_withdrawn": "Research consent withdrawn",
    "in_analysis": "In the analysis",
    "left": "Left: {}",
    "reallocated": "Moved here from another arm",
    "began_intervention": "Began the intervention",
    "completed_intervention": "Completed the intervention",
    "visit_done": "{}: done",
    "visit_excluded": "{}: done, but excluded by rule",
    "visit_incomplete": "{}: incomplete",
    "visit_lost": "{}: missed or left",
}


def state(study: Study) -> str:
    if not study.locks:
        return "Not locked yet."
    amendments = len(study.locks) - 1
    amended = f", and amended {amendments} time(s)" if amendments else ""
    return f"Locked on {study.locks[0].at[:10]}{amended}."


def marks(study: Study, diary: Sequence[Appointment], today: date) -> list[str]:
    """One for each of the study's visits, and a space where the child's arm has none."""
    found = {each.visit.name: TWICE if each.repeated else MARKS[each.standing(today)] for each in diary}
    return [found.get(name, " ") for name in study.visits]


def when(appointment: Appointment, today: date) -> str:
    if today > appointment.closes:
        return f"late, closed on {appointment.closes}"
    return "last day" if today == appointment.closes else f"until {appointment.closes}"


def flow_by_arm(flow: Rows) -> tuple[str, list[str], dict[str, list[int]]]:
    """A sentence, the arms, and for each stage a count in each arm."""
    totals = {row["stage"]: row["children"] for row in flow if not row["group"]}
    by_arm: Rows = [row | {"group": row["group"] or "(no arm)"} for row in flow if row["stage"] in _STAGES]
    arms = list(dict.fromkeys(row["group"] for row in by_arm))
    order = list(_STAGES)
    stages: dict[str, list[int]] = {}
    for row in sorted(by_arm, key=lambda row: min(order.index(row["stage"]), order.index("visit_done"))):
        label = _STAGES[row["stage"]].format(row["detail"])
        stages.setdefault(label, [0] * len(arms))[arms.index(row["group"])] = row["children"]
    return f"Enrolled: {totals['enrolled']}. Not allocated: {totals['not_allocated']}.", arms, stages
