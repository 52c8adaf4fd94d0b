"""Clumsy Witch trials as arrays, with the selections of rows that the measures share."""

import math
from copy import copy
from functools import cached_property

import numpy as np

from fextask.errors import DataError, near_match
from fextask.play.records import Input
from fextask.stats.grouped import Floats, Mask
from fextask.stats.rows import Rows
from fextask.stats.trimming import DEFAULT_TRIMMING, RULES, kept

SCORED_COLUMNS = (
    "session",
    "seat",
    "trial",
    "block",
    "rung",
    "level",
    "task",
    "response",
    "practice",
    "guided",
    "mixed",
    "transition",
    "after_break",
    "figure",
    "start_square",
    "start_facing",
    "other_square",
    "other_facing",
    "pips",
    "arrow",
    "look",
    "sign",
    "covered",
    "planned_delay_ms",
    "slip_ms",
    "target_cauldron",
    "outcome",
    "chosen_cauldron",
    "chosen_ingredient",
    "cauldron_correct",
    "correct",
    "move_rt_ms",
    "search_rt_ms",
    "input",
    "found",
    "planned_dice_ms",
    "counting_aid",
    "distractor",
    "condition",
)


class Trials(Rows):
    trimming = DEFAULT_TRIMMING
    _chosen: Mask | bool = True
    _share = 1.0

    def using(self, trimming: str, chosen: Mask | bool = True, share: float = 1.0) -> "Trials":
        """The same trials with only the `chosen` ones scored. The others still count as what came before and after.

        `share` scales the fewest trials that a measure needs, so that a half of a session is held to half of it.
        """
        if trimming not in RULES:
            raise DataError(f'Unknown trimming rule "{trimming}". {near_match(trimming, RULES)}')
        other = copy(self)
        for name in ("scored", "moves", "in_sequence", "failed_practice"):
            vars(other).pop(name, None)
        other.trimming, other._chosen, other._share = trimming, chosen, share
        return other

    def fewest(self, in_whole_session: int) -> int:
        return math.ceil(in_whole_session * self._share)

    def previous(self, rows: Mask) -> Mask:
        """Whether the trial just before, in the same block and with no break between, is one of these."""
        return self.follows & np.roll(rows, 1)

    @cached_property
    def follows(self) -> Mask:
        same = [each == np.roll(each, 1) for each in (self.groups.of_row, self.number("block"), self.yes("practice"))]
        next_in_line = self.number("trial") == np.roll(self.number("trial"), 1) + 1
        return np.asarray(np.all(same, axis=0) & next_in_line & ~self.yes("after_break"))

    @cached_property
    def scored(self) -> Mask:
        return np.asarray(~self.yes("practice") & ~self.equals("outcome", "spoiled") & self._chosen)

    @cached_property
    def all_moves(self) -> Mask:
        """Trials with dice and a right answer, apart from practice. A spoiled trial has no right answer."""
        return ~self.yes("practice") & self.equals("task", "move") & self.given("correct")

    @cached_property
    def moves(self) -> Mask:
        return self.scored & self.all_moves

    @cached_property
    def failed_practice(self) -> Mask:
        """The unguided practice of a child who failed it. With no scored move, their ability is estimated from it."""
        floored = (self.sessions["stop_reason"] == "practice_not_passed").to_numpy() & ~self.groups.any(self.all_moves)
        practice = self.yes("practice") & ~self.yes("guided") & self.equals("task", "move") & self.given("correct")
        return np.asarray(practice & floored[self.groups.of_row] & self._chosen)

    @cached_property
    def answered(self) -> Mask:
        return self.given("chosen_cauldron") | self.given("chosen_ingredient")

    @cached_property
    def silent(self) -> Mask:
        """By session: it asked for moves, and not one was answered without the pointing hand."""
        asked = self.equals("task", "move") & ~self.yes("guided") & self.given("correct")
        return self.groups.any(asked) & ~self.groups.any(asked & self.answered)

    @cached_property
    def dice(self) -> Floats:
        return np.asarray(1.0 + np.sum([self.given(die) for die in ("arrow", "look", "sign")], axis=0))

    @cached_property
    def usual_input(self) -> Mask:
        """Answers given in the session's commonest way. RTs from a mouse, a finger and keys are never pooled."""
        ways = [self.equals("input", way) for way in Input]
        commonest = np.argmax([self.groups.count(way) for way in ways], axis=0)
        return np.asarray(np.choose(commonest[self.groups.of_row], ways) | self.equals("input", "adult"))

    @cached_property
    def right(self) -> Mask:
        """Whether the move was right: the cauldron where one is chosen, or else the ingredient."""
        return np.where(self.given("cauldron_correct"), self.yes("cauldron_correct"), self.yes("correct"))

    @cached_property
    def move_rt(self) -> Floats:
        return self.number("move_rt_ms")

    @cached_property
    def search_rt(self) -> Floats:
        return self.number("search_rt_ms")

    def trimmed(self, rt_ms: Floats, rows: Mask) -> Mask:
        return kept(self.trimming, rt_ms, rows & self.usual_input & np.isfinite(rt_ms), self.groups)

    def timed(self, rows: Mask) -> Mask:
        """Those of these trials whose move RT counts: not wrong, and not trimmed from among them."""
        return self.trimmed(self.move_rt, rows & (self.right | ~self.given("correct")))

    @cached_property
    def in_sequence(self) -> Mask:
        """Moves that directly follow a right move."""
        return self.moves & self.previous(self.all_moves & self.right)

    @cached_property
    def turns(self) -> Mask:
        return self.given("arrow") & (self.equals("arrow", "cw") ^ self.equals("start_facing", "cw"))

    def like(self, reference: Mask) -> Mask:
        """Rows whose session has a reference trial with the same green and blue dice, cover and response."""
        traits = (self.given("arrow"), self.given("look"), self.yes("covered"), self.equals("response", "ingredient"))
        shape = (max(self.groups.size, 1), 2, 2, 2, 2)
        kind = np.ravel_multi_index((self.groups.of_row, *traits), shape)
        has_reference = np.zeros(math.prod(shape), bool)
        has_reference[kind[reference]] = True
        return np.asarray(has_reference[kind])
