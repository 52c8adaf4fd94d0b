"""The parents' page. Every part has a bounded length, so that it stays one page."""

from collections.abc import Iterator

from fextask.reports.progress import charts
from fextask.reports.progress.document import (
    Block,
    Bullets,
    Paragraph,
    Section,
    day_text,
    duration,
    listed,
    outside_value,
)
from fextask.reports.progress.findings import Progress
from fextask.reports.wording import counted
from fextask.scoring.change import Change

MOST_OUTCOMES, MOST_SLIPS = 3, 2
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
Blocks = Iterator[Block]


def sections(progress: Progress) -> list[Section]:
    parts = [
        ("What we have done", _done),
        ("How it is going", _going),
        ("What is still tricky", _tricky),
        ("The bluffing game", _soup),
        ("Outside the games", _outcomes),
        ("What this page can and cannot tell you", _limits),
    ]
    return [Section(heading, blocks) for heading, part in parts if (blocks := list(part(progress)))]


def _done(progress: Progress) -> Blocks:
    said = ["There are no games to tell you about yet. Once your child has played, this page will show how it went."]
    if visits := progress.visits:
        times = "once, on" if len(visits) == 1 else f"{_times(len(visits))} since"
        said = [
            f"Your child has played {times} {day_text(visits[0].started)}, for "
            f"{duration(sum(visit.minutes for visit in visits))} in all. Thank you for making time for it."
        ]
    if progress.excluded:
        said.append(f"We have left out {counted(progress.excluded, 'visit')} that we could not use.")
    if any(visit.game == "witch" for visit in visits):
        said.append("In Clumsy Witch, children keep dice in mind, stop and think, and switch between rules.")
    if training := progress.training:
        said.append(f"Practice games made up {duration(sum(visit.minutes for visit in training))} of the time.")
        levelled = [visit for visit in training if "training_level" in visit.scores]
        levels = [
            round(visit.scores["training_level"].value)
            for visit in levelled
            if visit.protocol_hash == levelled[-1].protocol_hash
        ]
        if levels:
            began = f"began at level {levels[0]} and " if len(levels) > 1 else ""
            said.append(f"They get harder or easier to suit your child, who {began}last played at level {levels[-1]}.")
    yield Paragraph(" ".join(said))


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def _going(progress: Progress) -> Blocks:
    if not progress.visits:
        return
    series = progress.series[0] if progress.series else None
    if not series or not series.change:
        yield Paragraph("It is too early to say whether anything has changed. We need more check-up games.", "finding")
        return
    verdict = _verdict(series.change)
    if set(series.visits[-1].flags) - _HARMLESS_FLAGS:
        verdict += " That check-up did not go quite as usual, so please ask us about it."
    yield Paragraph(verdict, "finding")
    yield charts.over_time(
        [(visit.started, visit.scores["ability"]) for visit in series.visits],
        [],
        "Higher is better",
        f"Scores in {len(series.visits)} check-up games. {verdict}",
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


def _tricky(progress: Progress) -> Blocks:
    if not progress.errors:
        return
    if hard := [HARD_PARTS[name] for name in progress.errors.standing_out[:MOST_SLIPS]]:
        yield Paragraph(f"Your child had most trouble with {listed(hard)}. The game is meant to be a challenge.")
    else:
        yield Paragraph("No one rule stood out as harder for your child than the others.")


def _soup(progress: Progress) -> Blocks:
    if visits := len(progress.soup):
        yield Paragraph(
            f"Your child played Witches' Soup {_times(visits)}. In it, players practise "
            "bluffing and spotting a bluff, as the rules allow. It says nothing about how honest your child is."
        )


def _outcomes(progress: Progress) -> Blocks:
    names = list(dict.fromkeys(each.name for each in reversed(progress.outcomes)))
    points = []
    for name in names[:MOST_OUTCOMES]:
        values = [each for each in progress.outcomes if each.name == name]
        ends = values[:1] + values[1:][-1:]
        points.append(f"{name}: " + ", then ".join(f"{outside_value(e.value)} on {day_text(e.day)}" for e in ends))
    if points:
        yield Bullets(points)
        others = (
            f" We have {counted(len(names) - MOST_OUTCOMES, 'other measure')} too."
            if len(names) > MOST_OUTCOMES
            else ""
        )
        yield Paragraph(f"Please ask us what these numbers mean.{others}", "note")


def _limits(progress: Progress) -> Blocks:
    yield Paragraph(
        "This page is only about the games. They have not yet been tested as a way to measure children's skills. They "
        "cannot diagnose anything, or compare your child with other children. Children get better at games that they "
        "practise, and that may not carry over to home or school. You know your child best: "
        "please tell us what you see."
    )
