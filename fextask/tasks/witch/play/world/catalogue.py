"""All that a child can have in their world, and where each thing stands.

A stored world names its things by their numbers in `THINGS`. So add to its end, and never reorder it.
"""

from dataclasses import dataclass
from typing import Literal

from fextask.play.scene import Sprite

PRICE = 18  # potions, for anything
COMPANIONS = ("cat", "owl", "puppy", "piglet")


@dataclass(frozen=True)
class Place:
    name: str
    landmark: Sprite  # is there from the start, and is on the button that leads here
    companion_y: float

    @property
    def backdrop(self) -> str:
        return f"place_{self.name}"


GARDEN = Place("garden", Sprite("cottage", 512, 255, 340), 570)
INDOORS = Place("indoors", Sprite("window", 512, 240, 170), 570)
POND = Place("pond", Sprite("pond", 512, 385, 520), 590)
HILL = Place("hill", Sprite("bench", 512, 445, 110), 590)
PLACES = (GARDEN, INDOORS, POND, HILL)


@dataclass(frozen=True)
class Thing:
    art: str  # of a friend, and of a friend's crown, it is the animal
    place: Place
    x: float
    y: float
    width: float
    kind: Literal["thing", "friend", "crown"] = "thing"

    @property
    def name(self) -> str:
        return f"crown_{self.art}" if self.kind == "crown" else self.art


_BEFORE_CROWNS = (
    Thing("rabbit", GARDEN, 378, 505, 130, "friend"),
    Thing("apple_tree", GARDEN, 135, 290, 220),
    Thing("swing", GARDEN, 925, 345, 170),
    Thing("tower", GARDEN, 318, 252, 330),
    Thing("sunflowers", GARDEN, 245, 490, 130),
    Thing("hedgehog", GARDEN, 648, 505, 120, "friend"),
    Thing("balloon", GARDEN, 760, 155, 150),
    Thing("well", GARDEN, 100, 495, 150),
    Thing("pumpkins", GARDEN, 200, 625, 115),
    Thing("greenhouse", GARDEN, 745, 345, 170),
    Thing("bee", GARDEN, 930, 510, 110, "friend"),
    Thing("scarecrow", GARDEN, 790, 505, 140),
    Thing("sun", GARDEN, 925, 150, 130),
    Thing("tulips", GARDEN, 340, 628, 105),
    Thing("wheelbarrow", GARDEN, 700, 625, 115),
    Thing("mouse", INDOORS, 345, 505, 105, "friend"),
    Thing("fireplace", INDOORS, 310, 335, 190),
    Thing("bed", INDOORS, 130, 560, 190),
    Thing("piano", INDOORS, 715, 340, 180),
    Thing("bunting", INDOORS, 512, 105, 300),
    Thing("fox", INDOORS, 680, 505, 130, "friend"),
    Thing("rocking_horse", INDOORS, 300, 622, 120),
    Thing("bookcase", INDOORS, 110, 325, 210),
    Thing("cake_table", INDOORS, 870, 555, 160),
    Thing("clock", INDOORS, 270, 160, 120),
    Thing("bear", INDOORS, 512, 410, 135, "friend"),
    Thing("train", INDOORS, 715, 630, 110),
    Thing("armchair", INDOORS, 905, 365, 160),
    Thing("lamp", INDOORS, 905, 135, 130),
    Thing("painting", INDOORS, 750, 165, 125),
    Thing("duckling", POND, 365, 410, 95, "friend"),
    Thing("boat", POND, 490, 340, 140),
    Thing("tent", POND, 120, 465, 170),
    Thing("windmill", POND, 885, 215, 230),
    Thing("leaping_fish", POND, 665, 370, 95),
    Thing("badger", POND, 370, 595, 125, "friend"),
    Thing("willow", POND, 125, 240, 220),
    Thing("campfire", POND, 235, 610, 115),
    Thing("sandcastle", POND, 920, 560, 130),
    Thing("water_lily", POND, 580, 440, 80),
    Thing("ladybird", POND, 650, 600, 105, "friend"),
    Thing("picnic", POND, 775, 600, 125),
    Thing("dragonfly", POND, 335, 160, 100),
    Thing("reeds", POND, 850, 420, 120),
    Thing("parasol", POND, 690, 200, 130),
    Thing("deer", HILL, 370, 515, 135, "friend"),
    Thing("treehouse", HILL, 145, 275, 270),
    Thing("carousel", HILL, 512, 260, 240),
    Thing("rocket", HILL, 900, 305, 210),
    Thing("slide", HILL, 115, 520, 170),
    Thing("bat", HILL, 915, 125, 115, "friend"),
    Thing("ice_cream", HILL, 915, 520, 160),
    Thing("kite", HILL, 345, 140, 120),
    Thing("toadstool_house", HILL, 335, 365, 120),
    Thing("trampoline", HILL, 720, 620, 115),
    Thing("dragon", HILL, 760, 485, 135, "friend"),
    Thing("telescope", HILL, 720, 330, 130),
    Thing("seesaw", HILL, 265, 625, 130),
    Thing("aeroplane", HILL, 715, 140, 130),
    Thing("pinwheel", HILL, 635, 480, 100),
)
FRIENDS = {each.art: each for each in _BEFORE_CROWNS if each.kind == "friend"}
_CROWNS = tuple(Thing(each.art, each.place, each.x, each.y, each.width, "crown") for each in FRIENDS.values())
THINGS = (*_BEFORE_CROWNS, *_CROWNS)
BY_NAME = {each.name: each for each in THINGS}
