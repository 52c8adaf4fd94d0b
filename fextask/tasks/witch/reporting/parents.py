"""Clumsy Witch on the parents' page."""

from collections.abc import Iterator

from fextask.document import charts
from fextask.document.history import History, time_played
from fextask.document.parts import Chapter, Paragraph, Part
from fextask.document.wording import listed
from fextask.stats.change import Change
from fextask.tasks.witch.reporting.error_profile import error_profile

MOST_SLIPS = 2
HARD_PARTS = {
    "slip_wrong_figure": "remembering whose turn it is to move",
    "slip_other_rules": "switching between the witch's rules and Fex's",
    "slip_direction": "working out which way to go",
    "slip_side": "choosing the cauldron on the correct side",
    "slip_count": "counting the steps",
    "slip_search_rule": "remembering what to look for in the cauldron",
    "slip_last_dice": "letting go of the turn before",
    "slip_guess": "keeping the dice in mind",
}
_HARMLESS_FLAGS = {"trained_task", "ended_early", "mixed_input"}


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
    return [
        Chapter("How it is going", list(_going(history))),
        Chapter("What is still tricky", list(_tricky(history))),
    ]


def _going(history: History) -> Iterator[Part]:
    series = next(iter(history.series_of("witch")), None)
    if not series or not series.change:
        yield Paragraph("It is too early to say whether anything has changed. We need more check-up games.", "finding")
        return
    verdict = _verdict(series.change)
    if set(series.latest.flags) - _HARMLESS_FLAGS:
        verdict += " That check-up did not go quite as usual, so please ask us about it."
    yield Paragraph(verdict, "finding")
    yield charts.over_time(
        [(each.started, each.scores["ability"]) for each in series.sessions],
        [],
        "Higher is better",
        f"Scores in {len(series.sessions)} check-up games. {verdict}",
        "Each dot is a check-up game. No score is exact, so the bar through it shows how far off it could be.",
        height=160,
        numbered=False,
    )


def _verdict(change: Change) -> str:
    latest = "In the latest check-up game, your child"
    if not change.reliable:
        usual = "the usual ups and downs" + (" and getting used to the game" if change.retest else "")
        return f"So far, any change in your child's check-up games is small enough to come from {usual}."
    if change.beyond_practice > 0 and change.after > change.before:
        if change.retest:
            return (
                f"{latest} did better than at the start, by more than luck or getting used to the game would explain."
            )
        return f"{latest} did better than at the start. A good day, or knowing the game better, may be the reason."
    if change.beyond_practice < 0 and change.after < change.before:
        return f"{latest} found it harder than at the start. One hard day can do this, so let us talk it over."
    compared = "better" if change.beyond_practice > 0 else "less well"
    return f"{latest} did {compared} than we would expect from simply playing it again. Let us talk it over."


def _tricky(history: History) -> Iterator[Part]:
    profile = error_profile(history)
    if profile is None:
        return
    if hard := [HARD_PARTS[name] for name in profile.standing_out[:MOST_SLIPS]]:
        yield Paragraph(f"Your child had most trouble with {listed(hard)}. The game is meant to be a challenge.")
    else:
        yield Paragraph("No one rule stood out as harder for your child than the others.")
