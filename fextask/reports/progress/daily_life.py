"""Goals and outside outcomes in a few sentences, for the parents' page and the clinician's first."""

from collections.abc import Sequence

from fextask.children.goals import LEVELS, Goal
from fextask.document.phrases import Phrases
from fextask.reports.progress.findings import OutsideValue, Progress

MOST_POINTS = 4
MOST_GOALS = 3


def points(progress: Progress, say: Phrases) -> tuple[list[str], bool]:
    """Also says whether any were left out for lack of room."""
    goals = [_goal(goal, say) for goal in progress.goals]
    outcomes = [_outcome(ends, say) for ends in progress.outcome_ends()]
    chosen = [*goals[-MOST_GOALS:], *outcomes][:MOST_POINTS]
    return chosen, len(chosen) < len(goals) + len(outcomes)


def _goal(goal: Goal, say: Phrases) -> str:
    said = [say("life.goal", title=goal.title.rstrip("."))]
    if goal.ratings:
        first, latest = goal.ratings[0], goal.ratings[-1]
        level = dict(zip(LEVELS, say.table["life"]["levels"], strict=True))[latest.level]
        said.append(
            say("life.rated", day=say.day(latest.day), words=goal.levels[latest.level].rstrip("."), level=level)
        )
        if first.level != latest.level:
            said.append(say("life.rated_before", day=say.day(first.day), words=goal.levels[first.level].rstrip(".")))
    return " ".join(said)


def _outcome(ends: Sequence[OutsideValue], say: Phrases) -> str:
    first, latest = ends[0], ends[-1]
    said = [
        say(
            "life.two_values" if len(ends) > 1 else "life.one_value",
            name=latest.name,
            first=say.number(first.value),
            first_day=say.day(first.day),
            value=say.number(latest.value),
            day=say.day(latest.day),
        )
    ]
    if latest.better:
        said.append(say(f"life.{latest.better}"))
        if latest.value != first.value:
            went = "higher" if latest.value > first.value else "lower"
            said.append(say("life.better" if went == latest.better else "life.worse"))
    return " ".join(said)
