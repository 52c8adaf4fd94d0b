"""What a child can do, in words that serve both reports. `child` is how a sentence names them."""

from fextask.document.history import History
from fextask.document.wording import day_text, listed
from fextask.tasks.witch.game.rules import Rule

NAMES = {
    Rule.GREEN: "the green die's arrow",
    Rule.BLUE: "the blue die's hat",
    Rule.FEX: "Fex's back-to-front rules",
    Rule.ORANGE: "the orange die's choice of who moves",
}


def rules_that_are(history: History, status: str) -> list[str]:
    rules = history.tables["rules"]
    return [NAMES[rule] for rule in rules.loc[rules["status"] == status, "rule"]]


def not_learned(history: History, child: str) -> list[str]:
    said = []
    if names := rules_that_are(history, "not_learned"):
        said.append(f"{child} has not yet learned {listed(names)}.")
    rules = history.tables["rules"]
    failed = rules.loc[(rules["status"] != "learned") & (rules["practice_passed"] == 0), "rule"]
    if others := [NAMES[rule] for rule in failed if NAMES[rule] not in names]:
        said.append(f"{child} did not pass the practice for {listed(others)} when it was last given.")
    return said


def learned(history: History, child: str) -> list[str]:
    names = rules_that_are(history, "learned")
    return [f"{child} has learned {listed(names)}."] if names else []


def rung_reached(history: History, child: str) -> list[str]:
    """In the latest ladder that the child finished and kept trying at."""
    ladders = [each for each in history.sessions if "level_reached" in each.scores]
    valid = [each for each in ladders if each.complete and "disengaged" not in each.flags]
    if not valid:
        return []
    latest = valid[-1]
    rung = round(latest.scores["level_reached"].value)
    if not rung:
        reached = "did not pass the practice for the first rung"
    elif "ended_early" in latest.flags:
        reached = f"reached rung {rung}"
    else:
        reached = f"reached rung {rung}, the top"
    return [f"On {day_text(latest.started)}, {child.lower()} {reached} of the game's ladder of rules."]
