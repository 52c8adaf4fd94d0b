"""Clumsy Witch on the parents' page."""

from collections.abc import Iterator

from fextask.document import charts
from fextask.document.history import History, Series, time_played
from fextask.document.parts import Chapter, Paragraph, Part
from fextask.document.wording import counted, listed
from fextask.stats.change import Comparison, Role, Verdict
from fextask.tasks.witch.reporting import rules
from fextask.tasks.witch.reporting.profile import can_be_compared, standing_out

HARD_PARTS = {
    "memory": "keeping the dice in mind",
    "inhibition": "doing the opposite when a rule calls for it",
    "flexibility": "switching between the witch and Fex",
    "counting": "counting the steps",
}
_VERDICTS = {
    Verdict.RISE: "Your child did better in the later check-up games than in the earlier ones. We cannot tell how much "
    "of that comes from getting used to the game.",
    Verdict.FALL: "Your child did less well in the later check-up games than in the earlier ones. There can be many "
    "reasons, so let us talk it over.",
    Verdict.UNCLEAR: "We cannot tell yet whether your child's check-up games have changed. The usual ups and downs "
    "could explain the difference so far.",
}
_HARMLESS_FLAGS = {"trained_task", "ended_early", "mixed_input", "rule_not_learned"}


def introduction(history: History) -> list[str]:
    said = []
    if history.sessions_of("witch"):
        said.append("In Clumsy Witch, children keep dice in mind, stop and think, and switch between rules.")
    if history.training:
        said.append(f"Practice games made up {time_played(history.training)} of the time.")
    levelled = [each for each in history.training if "training_level" in each.scores]
    if levelled:
        same_protocol = [each for each in levelled if each.protocol_hash == levelled[-1].protocol_hash]
        levels = [round(each.scores["training_level"].value) for each in same_protocol]
        began = f"began at level {levels[0]} and " if len(levels) > 1 else ""
        said.append(f"They get harder or easier to suit your child, who {began}last played at level {levels[-1]}.")
    return said


def chapters(history: History) -> list[Chapter]:
    if not history.sessions_of("witch"):
        return []
    return [
        Chapter("What your child can do", list(_can_do(history))),
        Chapter("What is still tricky", list(_tricky(history))),
        Chapter("How it is going", list(_going(history))),
    ]


def _can_do(history: History) -> Iterator[Part]:
    if said := [*rules.learned(history, "Your child"), *rules.rung_reached(history, "Your child")]:
        yield Paragraph(" ".join(said))


def _tricky(history: History) -> Iterator[Part]:
    said, weak = rules.not_learned(history, "Your child"), standing_out(history)
    if hard := [HARD_PARTS[name] for name in weak if name in HARD_PARTS]:
        said.append(f"Over all the games, {listed(hard)} gave more trouble than the other parts.")
    if "lapses" in weak:
        said.append("Quite a few answers looked like guesses, as when attention drifts.")
    if said:
        said.append("The game is meant to be a challenge.")
    elif can_be_compared(history):
        said.append("So far we have not found one part of the game that is clearly harder than the others.")
    else:
        said.append("We need more games before we can say.")
    yield Paragraph(" ".join(said))


def _going(history: History) -> Iterator[Part]:
    series = next(iter(history.series_of("witch")), None)
    if not series or series.change.comparison is Comparison.NONE:
        early = "It is too early to say whether anything has changed. We need more check-up games."
        yield Paragraph(" ".join([early, *(_not_counted(series) if series else ())]), "finding")
        return
    said = [_VERDICTS[series.change.verdict], *_not_counted(series)]
    if any(set(each.flags) - _HARMLESS_FLAGS for each in series.deciding):
        said.append("Not every check-up that we counted went as usual, so please ask us about that.")
    yield Paragraph(" ".join(said), "finding")
    yield charts.over_time(
        [(each.started, each.scores["ability"]) for each in series.deciding],
        [],
        "Higher is better",
        f"Scores in {len(series.deciding)} check-up games. {said[0]}",
        "Each dot is a check-up game. No score is exact, so the bar through it shows how far off it could be.",
        height=140,
        numbered=False,
    )


def _not_counted(series: Series) -> Iterator[str]:
    reasons = {
        Role.STOPPED: "that stopped early",
        Role.DISENGAGED: "in which your child seemed to lose interest",
        Role.UNDATED: "whose date we are not sure of",
    }
    counts = {reason: series.change.roles.count(role) for role, reason in reasons.items()}
    if games := [f"{counted(number, 'check-up game')} {reason}" for reason, number in counts.items() if number]:
        yield f"We have not counted {listed(games)}."
