"""A study's progress in words for the terminal and the console."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from fextask.studies.plan.amendments import amendments
from fextask.studies.plan.stored import Study
from fextask.studies.queries import Enrolment
from fextask.studies.schedule import Appointment, VisitStatus
from fextask.studies.tables import Rows
from fextask.wording import counted

MARKS = {
    VisitStatus.DONE: "✓",
    VisitStatus.DUE: "○",
    VisitStatus.UPCOMING: "·",
    VisitStatus.INCOMPLETE: "½",
    VisitStatus.MISSED: "✗",
    VisitStatus.LEFT: "\u2013",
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
_OF_CLUSTERS = {
    "allocated": "Clusters allocated",
    "in_analysis": "Clusters in the analysis",
    "visit_done": "{}: done, in clusters",
}


def state(study: Study) -> str:
    if not study.locks:
        return "Not locked yet."
    times = len(amendments(study))
    amended = f", and amended {counted(times, 'time')}" if times else ""
    return f"Locked on {study.locks[0].at[:10]}{amended}."


def marks(study: Study, diary: Sequence[Appointment], today: date) -> list[str]:
    """One for each of the study's visits, and a space where the child's arm has none."""
    found = {each.visit.name: TWICE if each.repeated else MARKS[each.standing(today)] for each in diary}
    return [found.get(name, " ") for name in study.visits]


def flow_by_arm(flow: Rows) -> tuple[str, list[str], dict[str, list[int]]]:
    """A sentence, the arms, and for each stage a count in each arm."""
    totals = {row["stage"]: _children_and_clusters(row) for row in flow if not row["group"]}
    by_arm: Rows = [row | {"group": row["group"] or "(no arm)"} for row in flow if row["stage"] in _STAGES]
    arms = list(dict.fromkeys(row["group"] for row in by_arm))
    order = list(_STAGES)
    stages: dict[str, list[int]] = {}
    # The stages of visits all rank alike, so that each visit's rows stay together.
    for row in sorted(by_arm, key=lambda row: min(order.index(row["stage"]), order.index("visit_done"))):
        label = _STAGES[row["stage"]].format(row["detail"])
        stages.setdefault(label, [0] * len(arms))[arms.index(row["group"])] = row["children"]
        if row["clusters"] is not None:
            label = _OF_CLUSTERS[row["stage"]].format(row["detail"])
            stages.setdefault(label, [0] * len(arms))[arms.index(row["group"])] = row["clusters"]
    return f"Enrolled: {totals['enrolled']}. Not allocated: {totals['not_allocated']}.", arms, stages


def _children_and_clusters(row: Mapping[str, Any]) -> str:
    return f"{row['children']}, in {counted(row['clusters'], 'cluster')}" if row["clusters"] else str(row["children"])


def cluster_of(child: Enrolment) -> str:
    """Beside the site, as in "1a", or "1b (allocated in north/1a)" after a move."""
    moved = child.allocated_in not in (None, child.cluster, child.site)
    return f"{child.cluster_in_site} (allocated in {child.allocated_in})".strip() if moved else child.cluster_in_site
