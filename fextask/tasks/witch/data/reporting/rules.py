"""Which of the game's rules a child knows, for both reports."""

from fextask.document.history import History, ScoredSession
from fextask.document.parts import Chart
from fextask.document.phrases import Phrases
from fextask.tasks.witch.data.reporting.ladder import Rung, ladder_chart

ART = {
    "purple": "die_purple_3",
    "green": "die_green_cw",
    "blue": "die_blue_hat",
    "fex": "fex",
    "orange": "die_orange_star",
}
LATELY = 2  # sessions
COUNTS_FROM = 0.5  # an accuracy whose whole interval is above this cannot be had without counting the steps


def statuses(history: History) -> dict[str, str]:
    """Of each rung, from the lowest: learned, not_learned, practice_failed, unclear or not_tested."""
    found = {"purple": _counting(history)}
    ladders = [each for each in history.sessions if "level_reached" in each.scores]
    kept_trying = not ladders or "disengaged" not in ladders[-1].flags
    for rule in history.tables["rules"].to_dict("records"):
        status, passed = rule["status"], rule["practice_passed"]
        if status in ("unclear", "not_tested") and passed in (0, 1):
            status = "practice_failed" if kept_trying and not passed else "unclear"
        found[rule["rule"]] = status
    return found


def gave_up_lately(history: History) -> bool:
    return any("disengaged" in each.flags for each in history.sessions_of("witch")[-LATELY:])


def _counting(history: History) -> str:
    """Every trial needs the purple die, so the model of rules has no place for it."""
    tried = [each for each in history.sessions_of("witch") if "disengaged" not in each.flags]
    if (history.tables["rules"]["status"] == "learned").any() or any(map(_shows_counting, tried)):
        return "learned"
    return "practice_failed" if any("floor" in each.flags for each in tried) else "unclear"


def _shows_counting(session: ScoredSession) -> bool:
    rung, accuracy = session.scores.get("level_reached"), session.scores.get("accuracy")
    return bool(rung and rung.value >= 1) or bool(accuracy and accuracy.low > COUNTS_FROM)


def names(history: History, status: str, say: Phrases) -> list[str]:
    return [say(f"rule.{rule}") for rule, found in statuses(history).items() if found == status]


def ladder(history: History, say: Phrases) -> Chart:
    rungs = []
    for rule, status in statuses(history).items():
        shown = "not_learned" if status == "practice_failed" else status
        reached = {"learned": True, "not_learned": False}.get(shown)
        rungs.append(Rung(ART[rule], say(f"rung.{rule}"), say(f"status.{shown}"), reached))
    return ladder_chart(rungs, say("witch.ladder"))
