"""A race against a computer friend, who runs at the child's own usual pace and is never more than a hop away.

It moves on only between trials, and speed plays no part. So its trials are plain ones, and are scored as such.
"""

from fextask.tasks.witch.play.course.steps import Lap

HOPS = {True: 2, False: 1, None: 0}  # by whether the answer was right; None for a spoiled trial


class Race:
    def __init__(self, trials: int, right_so_far: int, answers_so_far: int) -> None:
        self._trials = trials
        self._length = HOPS[True] * trials + 1
        self._pace = HOPS[False] + (right_so_far + 3) / (answers_so_far + 4)  # three in four, until more is known
        self._places = (0, 0)
        self._laps = 0

    def start(self) -> Lap:
        return Lap(self._places, self._places, self._length, "race_hello")

    def lap(self, correct: bool | None) -> Lap:
        self._laps += 1
        before = self._places
        child = before[0] + HOPS[correct]
        friend = min(max(round(self._pace * self._laps), child - 1), child + 1)
        self._places = (child, friend)
        if self._laps < self._trials:
            return Lap(before, self._places, self._length)
        line = "race_together" if child == friend else "race_first" if child > friend else "race_second"
        return Lap(before, (self._length, self._length), self._length, line)
