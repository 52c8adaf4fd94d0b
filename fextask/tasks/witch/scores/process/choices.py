"""The trials that the process model reads, and what each one demands."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fextask.stats.grouped import Floats, Mask
from fextask.tasks.witch.game.rules import Rule
from fextask.tasks.witch.scores.process.chances import case_of
from fextask.tasks.witch.scores.slip_answers import Moves
from fextask.tasks.witch.scores.trials import Trials

# What a trial adds to the log-odds of a slip. These are assumptions, and no child's data has checked them.
PER_DIE, PER_HALVED_DICE_TIME, PER_SECOND_OF_DELAY, VISIBLE = 0.2, 0.5, 0.25, -1.5
DISTRACTED, ON_A_SWITCH, PER_PIP, AIDED = 0.5, 0.8, 0.2, -1.0
ROWS_AT_ONCE = 30_000
Whole = NDArray[np.intp]


@dataclass(frozen=True)
class Choices:
    """Every unguided move that asked for a cauldron, in order. Practice counts, since it shows what was not learned."""

    row: Whole  # among the trials
    session: Whole
    answered: Mask
    called: Whole  # the answer as a move of the figure that was called (see `case_of`)...
    other: Whole  # ...and of the other one, or the same if there is none
    fex: Mask
    both: Mask  # either figure was on the board
    switch: Mask
    turn: Mask
    hat: Mask
    covered: Mask
    memory_load: Floats
    counting_load: Floats

    @classmethod
    def of(cls, trials: Trials) -> "Choices":
        played = np.flatnonzero(trials.equals("task", "move"))
        follows_other = np.zeros(len(trials.groups.of_row), bool)
        same_session = np.diff(trials.groups.of_row[played]) == 0
        follows_other[played[1:]] = same_session & np.diff(trials.equals("figure", "fex")[played])

        row = np.flatnonzero(trials.equals("task", "move") & ~trials.yes("guided") & trials.given("cauldron_correct"))
        moves = Moves.of(trials).at(row)
        dice = (moves.pips, moves.arrow, moves.look)
        called = case_of(moves.fex, moves.facing, *dice, moves.chosen - moves.square)
        other = case_of(~moves.fex, moves.other_facing, *dice, moves.chosen - moves.other_square)
        return cls(
            row=row,
            session=trials.groups.of_row[row],
            answered=trials.given("chosen_cauldron")[row],
            called=called,
            other=np.where(moves.both_figures, other, called),
            fex=moves.fex,
            both=moves.both_figures,
            switch=follows_other[row] & moves.both_figures,
            turn=trials.turns[row],
            hat=moves.look < 0,
            covered=trials.yes("covered")[row],
            memory_load=_memory_load(trials)[row],
            counting_load=PER_PIP * (moves.pips - 3.0) + AIDED * trials.yes_if_given("counting_aid")[row],
        )

    def at(self, rows: Whole | Mask | slice) -> "Choices":
        return Choices(**{name: column[rows] for name, column in vars(self).items()})

    def testing(self, rule: Rule) -> Mask:
        """The answers that would differ if the rule were not known."""
        needs = {Rule.GREEN: self.turn, Rule.BLUE: self.hat, Rule.FEX: self.fex, Rule.ORANGE: self.switch}
        return self.answered & needs[rule]


def _memory_load(trials: Trials) -> Floats:
    """Against two covered dice, shown for two seconds, with half a second's delay."""
    covered = (
        PER_DIE * (trials.dice - 2)
        - PER_HALVED_DICE_TIME * np.log2(np.fmax(trials.number("planned_dice_ms"), 100) / 2000)
        + PER_SECOND_OF_DELAY * np.clip(trials.number("planned_delay_ms") / 1000 - 0.5, 0, 8)
        + DISTRACTED * trials.yes_if_given("distractor")
    )
    return np.where(trials.yes("covered"), covered, VISIBLE)


def in_batches(group: Whole) -> Iterator[tuple[slice, Whole, Whole]]:
    """Runs of whole groups, which keep memory flat: their rows, the groups, and each row's place among those."""
    start = 0
    while start < len(group):
        end = int(np.searchsorted(group, group[min(start + ROWS_AT_ONCE, len(group)) - 1], side="right"))
        members, place = np.unique(group[start:end], return_inverse=True)
        yield slice(start, end), members, place
        start = end
