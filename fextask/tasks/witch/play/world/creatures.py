"""The companions and the friends, each put together from a head and a body."""

from fextask.play.scene import Item, Sprite

_HEADS = {"cat": "player_2", "owl": "player_1", "puppy": "head_puppy", "piglet": "head_piglet"}
_IN_ONE_PIECE = ("bee", "ladybird", "bat")


def head_of(animal: str) -> str:
    return _HEADS.get(animal, f"friend_{animal}")


def creature(
    animal: str, x: float, y: float, height: float, tilt: float = 0, zoom: float = 1, crowned: bool = False
) -> list[Item]:
    """`tilt` turns the head, in degrees."""
    shown = height * zoom
    if animal in _IN_ONE_PIECE:
        items: list[Item] = [Sprite(head_of(animal), x, y, height * 0.8, tilt, zoom=zoom)]
    else:
        items = [
            Sprite(f"body_{animal}", x, y + shown * 0.2, height * 0.62, zoom=zoom),
            Sprite(head_of(animal), x, y - shown * 0.19, height * 0.62, tilt, zoom=zoom),
        ]
    return [*items, crown_for(animal, x, y, height, zoom)] if crowned else items


def crown_for(animal: str, x: float, y: float, height: float, zoom: float = 1) -> Sprite:
    above = 0.36 if animal in (*_IN_ONE_PIECE, "rabbit") else 0.47
    return Sprite("crown", x, y - height * above, height * 0.28, zoom=zoom)
