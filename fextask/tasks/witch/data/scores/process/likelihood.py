"""How well six log-odds explain the answers: the four of slipping, of drifting off, and of a stray guess.

Attention is a hidden Markov chain that starts afresh in each session. While it has drifted, every answer is a guess.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from fextask.stats.grouped import Floats, Mask
from fextask.tasks.witch.data.scores.process import picking
from fextask.tasks.witch.data.scores.process.chances import DICE, REVERSALS, coefficients, terms
from fextask.tasks.witch.data.scores.process.choices import Choices, Whole
from fextask.tasks.witch.data.scores.process.engagement import DRIFT_ENDS
from fextask.tasks.witch.data.scores.process.loads import SLIPS, Loads, on_every_trial
from fextask.tasks.witch.data.scores.process.readings import Readings
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import RING

PARAMETERS = (*SLIPS, "drifting", "guessing")


@dataclass(frozen=True)
class Evidence:
    """Trials, each with the rules that were known in its session. Missing an unlearned rule is not a slip."""

    choices: Choices
    reversals: Whole  # a row of UNLEARNED
    way: Whole  # of picking.WAYS
    gain: Floats  # how much lower than the child's usual the four log-odds of slipping then were
    standing_loads: Floats  # by process, not by trial: the load that is on every one

    @classmethod
    def of(cls, trials: Trials, readings: Readings, loads: Loads) -> "Evidence":
        choices = Choices.of(trials, loads)
        known = readings.reversals[choices.session], readings.way[choices.session]
        return cls(choices, *known, gain=np.zeros(len(choices.row)), standing_loads=on_every_trial(loads))

    def at(self, rows: Whole | Mask | slice) -> "Evidence":
        choices = self.choices.at(rows)
        return replace(self, choices=choices, reversals=self.reversals[rows], way=self.way[rows], gain=self.gain[rows])

    def chances(self, logits: Floats) -> Floats:
        """Of each answer, without regard to the answers round it. `logits` are by parameter, and then by trial."""
        drifting, guessing = special.expit(logits[-2:])
        trying = (1 - guessing) * DRIFT_ENDS / (drifting + DRIFT_ENDS)
        return np.asarray(trying * self._if_trying(logits)[0] + (1 - trying) / RING)

    def slopes(self, logits: Floats) -> Floats:
        """Each trial's share in the slope of the log-likelihood. Both arrays are by parameter, and then by trial."""
        drifting, guessing = special.expit(logits[-2:])
        chance, slopes = self._if_trying(logits)
        attentive = np.where(self.choices.answered, (1 - guessing) * chance + guessing / RING, 1 / RING)
        drifted, of_drifting = self._attention(attentive, drifting)
        weight = self.choices.answered * (1 - drifted) * (1 - guessing) / attentive
        return np.vstack([weight * slopes, of_drifting, weight * guessing * (1 / RING - chance)])

    def _if_trying(self, logits: Floats) -> tuple[Floats, Floats]:
        """The chance of each answer, and its slopes in the four log-odds of slipping."""
        choices, heeds = self.choices, np.isnan(picking.WITCH_SHARE[self.way])
        logits = logits[:4] + self.standing_loads[:, None] - self.gain
        forgetting = special.expit(logits[0] + choices.memory_load)
        own_rate = special.expit(logits[2])
        on_a_switch = np.where(picking.LEARNED[self.way], own_rate, picking.PERSEVERATION[self.way])
        perseverating = np.where(choices.switch, on_a_switch, 0.0)
        picked = picking.picks_called(forgetting, perseverating, picking.WITCH_SHARE[self.way], choices.fex)

        forgotten, by_memory = terms(forgetting, DICE)
        missed, by_inhibition = terms(special.expit(logits[1]), len(REVERSALS))
        miscounted, by_counting = terms(special.expit(logits[3] + choices.counting_load), 1)

        def total(table: Floats, last: Floats) -> Floats:
            """For each trial n, the sum over the number k of one kind of slip of table[..., k, n] * last[k, n]."""
            return np.asarray(np.einsum("...kn,kn->...n", table, last))

        other, difference = self._tables
        table = other + picked * difference
        counted = total(table, miscounted)
        reversed_ = total(counted, missed)
        by_picking = heeds * total(total(total(difference, miscounted), missed), forgotten)
        slopes = [
            total(reversed_, by_memory) - by_picking * (1 - perseverating) * forgetting * (1 - forgetting) / 2,
            total(total(counted, by_inhibition), forgotten),
            -by_picking * picked * perseverating,
            total(total(total(table, by_counting), missed), forgotten),
        ]
        return total(reversed_, forgotten), np.stack(slopes)

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        """The coefficients if the other figure is moved, and what moving the called one adds."""
        flat, cases = coefficients().reshape(*coefficients().shape[:3], -1), coefficients().shape[-1]
        other = flat.take(self.reversals * cases + self.choices.other, axis=-1)
        return other, flat.take(self.reversals * cases + self.choices.called, axis=-1) - other

    def _attention(self, attentive: Floats, drifting: Floats) -> tuple[Floats, Floats]:
        """By the forward-backward algorithm: the probability that each trial was in a drift, and the slope."""
        expected, so_far, earlier = np.zeros((3, len(attentive)))
        for place, rows in enumerate(self._by_place):
            earlier[rows] = so_far[rows - 1] if place else 0
            expected[rows] = chance = drifting[rows] * (1 - earlier[rows]) + (1 - DRIFT_ENDS) * earlier[rows]
            so_far[rows] = chance / (chance + (1 - chance) * RING * attentive[rows])
        drifted, was_drifted = so_far.copy(), np.zeros(len(attentive))
        for rows in reversed(self._by_place[1:]):
            went_on = (1 - DRIFT_ENDS) * drifted[rows] / expected[rows]
            ended = DRIFT_ENDS * (1 - drifted[rows]) / (1 - expected[rows])
            drifted[rows - 1] = was_drifted[rows] = earlier[rows] * (went_on + ended)
        began = drifted * drifting * (1 - earlier) / expected
        return drifted, began - drifting * (1 - was_drifted)

    @cached_property
    def _by_place(self) -> list[Whole]:
        """The rows of every session's first trial, of every second one, and so on."""
        starts = np.flatnonzero(np.diff(self.choices.session, prepend=-1))
        lengths = np.diff(starts, append=len(self.choices.session))
        return [starts[lengths > place] + place for place in range(lengths.max())]
