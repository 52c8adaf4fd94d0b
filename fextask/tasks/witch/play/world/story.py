"""The story of the little cloud, in pictures. Its words are the lines story_1 to story_16."""

from dataclasses import dataclass

from fextask.play.scene import Item, Sprite, Still
from fextask.tasks.witch.play.world.catalogue import GARDEN, HILL, INDOORS, POND
from fextask.tasks.witch.play.world.creatures import creature

THINGS_A_PAGE = 4  # so the story comes to each place about when the child does
NIGHT = "place_night"


@dataclass(frozen=True)
class Page:
    backdrop: str
    sprites: tuple[Sprite, ...]
    companion: tuple[float, float]

    def picture(self, companion: str) -> Still:
        items: list[Item] = [*self.sprites, *creature(companion, *self.companion, 190)]
        return Still(tuple(items))


def _cloud(mood: str, x: float, y: float, width: float = 200, angle: float = 0) -> Sprite:
    return Sprite(f"cloud_{mood}", x, y, width, angle)


def _witch(x: float, y: float, art: str = "witch") -> Sprite:
    return Sprite(art, x, y, 300)


_COTTAGE, _WINDOW, _POND = GARDEN.landmark, INDOORS.landmark, POND.landmark
_IN_THE_GARDEN, _INDOORS, _AT_THE_POND, _ON_THE_HILL = (each.backdrop for each in (GARDEN, INDOORS, POND, HILL))
PAGES = (
    Page(_IN_THE_GARDEN, (_COTTAGE, _witch(230, 510), Sprite("potion_1", 512, 590, 130)), (780, 560)),
    Page(_IN_THE_GARDEN, (_COTTAGE, _witch(220, 510), _cloud("sad", 512, 590, angle=-12)), (790, 560)),
    Page(
        _IN_THE_GARDEN,
        (_COTTAGE, _cloud("happy", 220, 360), Sprite("rain", 220, 485, 110), Sprite("tulips", 220, 610, 130)),
        (760, 560),
    ),
    Page(_INDOORS, (_WINDOW, _witch(250, 500, "witch_cheer"), _cloud("happy", 530, 570)), (790, 550)),
    Page(
        _INDOORS,
        (
            _WINDOW,
            _witch(200, 490),
            Sprite("cauldron_closed", 470, 590, 170),
            Sprite("pepper", 430, 430, 110, 150),
            _cloud("happy", 680, 580, 180),
        ),
        (890, 540),
    ),
    Page(
        _INDOORS,
        (
            _cloud("sneezing", 512, 510, 260),
            *(Sprite("snow", x, y, 190) for x, y in ((170, 200), (400, 240), (630, 240), (850, 200))),
            _witch(200, 500, "witch_cheer"),
        ),
        (810, 550),
    ),
    Page(
        _INDOORS,
        (_WINDOW, _witch(200, 500), Sprite("bed", 540, 590, 280), _cloud("sad", 570, 440, 170, angle=20)),
        (850, 550),
    ),
    Page(_AT_THE_POND, (_POND, _witch(150, 500), _cloud("happy", 512, 600, 180)), (800, 590)),
    Page(_AT_THE_POND, (_POND, _cloud("happy", 512, 215, 280), Sprite("rain", 512, 375, 120, 180)), (800, 590)),
    Page(
        _AT_THE_POND,
        (_POND, _cloud("happy", 390, 190, 240), Sprite("ingredient_frog", 650, 200, 120, -15), _witch(150, 510)),
        (800, 590),
    ),
    Page(NIGHT, (_COTTAGE, _witch(250, 540, "witch_rest"), _cloud("sad", 520, 580, 240)), (750, 570)),
    Page(
        _ON_THE_HILL,
        (Sprite("fex_cheer", 512, 370, 300), _witch(190, 510), _cloud("happy", 810, 330, 240)),
        (720, 580),
    ),
    Page(
        _ON_THE_HILL,
        (Sprite("fex", 790, 340, 280), _witch(200, 560, "witch_rest"), _cloud("happy", 520, 250, 240)),
        (500, 540),
    ),
    Page(
        _ON_THE_HILL,
        (
            Sprite("rainbow", 512, 250, 480),
            _cloud("happy", 150, 170, 220),
            Sprite("rain", 150, 305, 110),
            Sprite("sun", 870, 170, 170),
            _witch(380, 540, "witch_cheer"),
        ),
        (680, 570),
    ),
    Page(
        _ON_THE_HILL,
        (
            _cloud("happy", 200, 210, 360),
            _cloud("happy", 824, 210, 360),
            _cloud("happy", 512, 260, 220),
            _witch(330, 540, "witch_cheer"),
        ),
        (680, 570),
    ),
    Page(
        _IN_THE_GARDEN,
        (
            _COTTAGE,
            _cloud("happy", 800, 190, 240, angle=-8),
            _witch(220, 510, "witch_cheer"),
            Sprite("fex_cheer", 810, 510, 290),
        ),
        (512, 570),
    ),
)
