"""Choose everyday games and supports for a child. Nobody has tested whether they help, and the pages say so."""

from dataclasses import dataclass
from typing import Literal

from fextask.document.everyday import Difficulty, Strengths
from fextask.document.phrases import Phrases
from fextask.reports.progress.findings import Progress
from fextask.store.people.months import completed_months
from fextask.tasks.catalogue import TASKS

MOST_DEMANDS = 2
MIDDLE_FROM_YEARS, HARD_FROM_YEARS = 7, 9  # a choice of design, and no norm
_GENERAL_GAMES = {
    Difficulty.EASY: ("memory", "inhibition"),
    Difficulty.MIDDLE: ("memory", "inhibition"),
    Difficulty.HARD: ("memory", "flexibility"),
}
# They lean to the easy side, since this is what the child finds hard.
_GAMES_FOR_ONE_DEMAND = {
    Difficulty.EASY: (Difficulty.EASY, Difficulty.MIDDLE),
    Difficulty.MIDDLE: (Difficulty.EASY, Difficulty.MIDDLE),
    Difficulty.HARD: (Difficulty.MIDDLE, Difficulty.HARD),
}


@dataclass(frozen=True)
class Choice:
    basis: Literal["matched", "by_level", "general"]
    difficulty: Difficulty
    demands: tuple[str, ...] = ()  # that the suggestions are matched to


def choose(progress: Progress) -> Choice:
    """In a study they go by age alone. The arms play different games, so anything else would differ between arms."""
    by_age = _suited_to_age(progress)
    strengths = None if progress.in_study else _strengths(progress)
    if strengths is None:
        return Choice("general", by_age or Difficulty.MIDDLE)
    difficulty = strengths.managed
    if by_age:
        # Within one step of the age, so that the ideas are neither babyish nor out of reach.
        easiest = by_age - 1 if strengths.met_a_limit else by_age
        difficulty = Difficulty(min(max(difficulty, easiest), by_age + 1))
    demands = strengths.harder[:MOST_DEMANDS]
    return Choice("matched" if demands else "by_level", difficulty, demands)


def for_home(choice: Choice, say: Phrases) -> list[str]:
    """Two games, and a support for each demand or else a general one."""
    if len(choice.demands) == 1:
        games = [(choice.demands[0], difficulty) for difficulty in _GAMES_FOR_ONE_DEMAND[choice.difficulty]]
    else:
        games = [(demand, choice.difficulty) for demand in choice.demands or _GENERAL_GAMES[choice.difficulty]]
    supports = choice.demands or [f"general_{choice.difficulty}"]
    return [*(say(f"game.{demand}_{level}") for demand, level in games), *(say(f"home.{each}") for each in supports)]


def for_class(choice: Choice, say: Phrases) -> list[str]:
    if not choice.demands:
        return [say(f"class.general_{choice.difficulty}"), say("class.general")]
    return [say(f"class.{demand}_{number}") for demand in choice.demands for number in (1, 2)]


def to_watch(choice: Choice, say: Phrases) -> list[str]:
    return [say(f"watch.{each}") for each in (*(choice.demands or ["general"]), "change")]


def _strengths(progress: Progress) -> Strengths | None:
    found = (task.reporting.strengths(progress.history) for task in TASKS.values() if task.reporting.strengths)
    return next(filter(None, found), None)


def _suited_to_age(progress: Progress) -> Difficulty | None:
    if not progress.child.born:
        return None
    years = completed_months(progress.child.born, progress.today) // 12
    if years >= HARD_FROM_YEARS:
        return Difficulty.HARD
    return Difficulty.MIDDLE if years >= MIDDLE_FROM_YEARS else Difficulty.EASY
