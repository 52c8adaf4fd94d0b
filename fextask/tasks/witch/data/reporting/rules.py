"""Which of the game's rules a child knows, for every report."""

from fextask.document.history import History, ScoredSession
from fextask.document.parts import Chart
from fextask.document.phrases import Phrases, phrases
from fextask.tasks.witch.data.reporting.ladder import Rung, ladder_chart

ART = {
    "purple": "die_purple_3",
    "green": "die_green_cw",
    "blue": "die_blue_hat",
    "fex": "fex",
    "orange": "die_orange_star",
}
NAMES = {
    "purple": "the purple die's steps",
    "green": "the green die's arrow",
    "blue": "the blue die's hat",
    "fex": "Fex's back-to-front rules",
    "orange": "the orange die's choice of who moves",
}
RUNGS = {
    "purple": "Count the steps",
    "green": "Follow the arrow",
    "blue": "In front or behind",
    "fex": "Do it backwards",
    "orange": "Witch or Fex?",
}
MISSED = ("not_learned", "practice_failed")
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


def names(history: History, status: str) -> list[str]:
    return [NAMES[rule] for rule, found in statuses(history).items() if found == status]


def ladder(history: History) -> Chart:
    """For those who know the game."""
    rungs = [_rung(ART[rule], RUNGS[rule], status, phrases()) for rule, status in statuses(history).items()]
    return ladder_chart(rungs, "The game's rules, in the order in which we teach them.")


def everyday_ladder(history: History, say: Phrases) -> Chart:
    rungs = [_rung(None, say(f"step.{rule}"), status, say) for rule, status in statuses(history).items()]
    return ladder_chart(rungs, say("witch.ladder"))


def _rung(art: str | None, label: str, status: str, say: Phrases) -> Rung:
    shown = "not_learned" if status in MISSED else status
    return Rung(art, label, say(f"status.{shown}"), {"learned": True, "not_learned": False}.get(shown))
