"""The trials that the process model reads, and what each one demands."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fextask.stats.grouped import Floats, Mask
from fextask.tasks.witch.data.scores.process.chances import case_of
from fextask.tasks.witch.data.scores.process.loads import ASSUMED, Loads, demands, load_on
from fextask.tasks.witch.data.scores.slip_answers import Moves
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import Rule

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
    memory_load: Floats  # without the load that is on every trial
    counting_load: Floats

    @classmethod
    def of(cls, trials: Trials, loads: Loads = ASSUMED) -> "Choices":
        played = np.flatnonzero(trials.given("pips"))  # a figure moves in checking and placing too
        follows_other = np.zeros(len(trials.groups.of_row), bool)
        same_session = np.diff(trials.groups.of_row[played]) == 0
        follows_other[played[1:]] = same_session & np.diff(trials.equals("figure", "fex")[played])

        row = np.flatnonzero(trials.equals("task", "move") & ~trials.yes("guided") & trials.given("cauldron_correct"))
        moves = Moves.of(trials).at(row)
        dice = (moves.pips, moves.arrow, moves.look)
        called = case_of(moves.fex, moves.facing, *dice, moves.chosen - moves.square)
        other = case_of(~moves.fex, moves.other_facing, *dice, moves.chosen - moves.other_square)
        demanded = {name: amounts[row] for name, amounts in demands(trials).items()}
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
            memory_load=load_on("memory", demanded, loads),
            counting_load=load_on("counting", demanded, loads),
        )

    def at(self, rows: Whole | Mask | slice) -> "Choices":
        return Choices(**{name: column[rows] for name, column in vars(self).items()})

    def testing(self, rule: Rule) -> Mask:
        """The answers that would differ if the rule were not known."""
        needs = {Rule.GREEN: self.turn, Rule.BLUE: self.hat, Rule.FEX: self.fex, Rule.ORANGE: self.switch}
        return self.answered & needs[rule]


def in_batches(group: Whole) -> Iterator[tuple[slice, Whole, Whole]]:
    """Runs of whole groups, which keep memory flat: their rows, the groups, and each row's place among those."""
    start = 0
    while start < len(group):
        end = int(np.searchsorted(group, group[min(start + ROWS_AT_ONCE, len(group)) - 1], side="right"))
        members, place = np.unique(group[start:end], return_inverse=True)
        yield slice(start, end), members, place
        start = end
