"""The race, as it is shown between trials."""

import math
from dataclasses import dataclass

from fextask.play.scene import Cue, Item, Panel, Sprite, Style, eased
from fextask.tasks.witch.play.course.steps import Lap
from fextask.tasks.witch.play.world.creatures import creature

HOP_MS, LEAD_MS, FINISH_MS, BEHIND_MS = 350, 200, 1200, 600
_LEFT, _RIGHT = 130, 850
_LANES = (330, 560)
_HEIGHT = 150
_SECOND_BY = 2  # hops, so that the last picture still shows who was first


@dataclass(frozen=True)
class RaceTrack:
    lap: Lap
    companion: str
    friend: str | None  # the squirrel runs until a friend has moved in

    @property
    def motion_ms(self) -> float:
        if self.lap.before == self.lap.after:
            return 0
        return LEAD_MS + (FINISH_MS + BEHIND_MS if self.lap.finishes else 2 * HOP_MS)

    @property
    def cues(self) -> tuple[Cue, ...]:
        hops = 0 if self.lap.finishes else self.lap.after[0] - self.lap.before[0]
        return tuple(Cue("hop", LEAD_MS + (n + 0.6) * 2 * HOP_MS / hops) for n in range(hops))

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        items: list[Item] = []
        for lane_y in _LANES:
            items.append(Panel(512, lane_y, 900, 56, "#f1e3bb"))
            items += [Sprite("path_todo", self._x(hop), lane_y, 22) for hop in range(self.lap.length)]
            items.append(Sprite("finish", _RIGHT + 108, lane_y - 62, 130))
        x, y = self._runner(0, at_ms, style)
        items += creature(self.companion, x, y, _HEIGHT)
        x, y = self._runner(1, at_ms, style)
        items += creature(self.friend, x, y, _HEIGHT) if self.friend else [Sprite("squirrel", x, y, _HEIGHT)]
        return [*items, Sprite("badge_computer", x, _LANES[1] + 58, 52)]

    def _runner(self, lane: int, at_ms: float, style: Style) -> tuple[float, float]:
        start, hops = self.lap.before[lane], self.lap.after[lane] - self.lap.before[lane]
        if self.lap.finishes:
            later = self.lap.line == ("race_second", "race_first")[lane]
            share, bounces = eased(at_ms, LEAD_MS + BEHIND_MS * later, FINISH_MS, style), 3
            hops -= min(_SECOND_BY, hops) * later
        else:
            share, bounces = eased(at_ms, LEAD_MS, 2 * HOP_MS, style), hops
        return self._x(start + hops * share), _LANES[lane] - 72 - 26 * abs(math.sin(math.pi * share * bounces))

    def _x(self, hops: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * hops / self.lap.length
