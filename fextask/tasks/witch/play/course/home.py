"""The child's world within one session: the steps before the games and after them."""

from dataclasses import replace

from fextask.tasks.witch.play.course.steps import Announcement, AtHome, Pick, Picks, Steps
from fextask.tasks.witch.play.world.catalogue import BY_NAME, COMPANIONS, PRICE, Thing
from fextask.tasks.witch.play.world.state import World
from fextask.tasks.witch.play.world.story import PAGES, THINGS_A_PAGE

MOST_THINGS = 3  # in one session. Potions that are left over keep.


class Home:
    def __init__(self, world: World, picks: Picks) -> None:
        self.world = world
        self.earned_today = 0
        self.newest: Thing | None = None  # of this session
        self.may_play_freely = True
        self._picks = picks

    def earn(self) -> None:
        self.earned_today += 1
        self.world = replace(self.world, earned=self.world.earned + 1)

    def arrive(self) -> Steps[None]:
        if self.world.companion is None:
            companion = yield from self._picks.ask(Pick("companion", COMPANIONS))
            self.world = replace(self.world, companion=companion)
        told = self.world.pages_told
        if told:
            yield AtHome("welcome")
        if told < len(PAGES) and len(self.world.built) >= told * THINGS_A_PAGE:
            yield AtHome("story")
            self.world = replace(self.world, pages_told=told + 1)
        if not told:
            if self.world.friends:  # from the shelf of earlier training
                yield AtHome("moving_in")
            yield Announcement("world_every_try")

    def end_the_day(self) -> Steps[None]:
        if self.earned_today:
            yield AtHome("potions")
        for _ in range(MOST_THINGS):
            offers = self.world.offers()
            if not offers or self.world.potions < PRICE:
                break
            name = yield from self._picks.ask(Pick("thing", tuple(each.name for each in offers)))
            self.newest = BY_NAME[name]
            self.world = replace(self.world, built=self.world.built | {self.newest})
            yield AtHome("built")
        if self.world.potions and self.world.offers():
            yield AtHome("saved")
        if self.may_play_freely:
            yield AtHome("free_play")
        yield AtHome("goodnight")
