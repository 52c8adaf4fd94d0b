"""The sounds that go with a potion, a hop and a roll. scripts/make_sounds.py makes them."""

from functools import cache

from fextask.assets import ASSETS
from fextask.assets.language import Clip


@cache
def sound(name: str) -> Clip:
    import soundfile  # loads a C library, which commands that play nothing need not wait for

    path = ASSETS / "sounds" / f"{name}.flac"
    with path.open("rb") as file:
        return Clip(path, soundfile.info(file).duration * 1000)
