"""Draw contact sheets of training, to look at the art: sessions 1, 2, 10 and 30 of a weak and a strong simulated child.

python scripts/contact_sheets.py FOLDER

It also draws every page of the story, every place with all that can be built, and the frames of each animation.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from PIL import Image, ImageOps

from fextask.files.languages import load_language
from fextask.play.records import Press
from fextask.play.scene import HEIGHT, WIDTH, Item, Label, Scene, Sprite
from fextask.play.simulated import Background, Player
from fextask.sessions.simulated.cohort import run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.window import raster
from fextask.store.database import scratch_database
from fextask.store.people.children import insert_child
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.world.catalogue import PLACES, THINGS
from fextask.tasks.witch.play.world.pictures import PlacePicture
from fextask.tasks.witch.play.world.state import World
from fextask.tasks.witch.play.world.story import PAGES

CHILDREN = {"weak": Background(age=5, shared=1.0), "strong": Background(age=9.5, shared=-1.0)}
SESSIONS = (1, 2, 10, 30)
FRAMES = 6
SCALE = 0.5
_SIZE = (round(WIDTH * SCALE), round(HEIGHT * SCALE))
_EVERY_TIME = ("built", "pick_thing", "pick_activity")
_LEFT_OUT = ("ready", "gap", "chosen", "invite", "go_on", "assent", "hand", "dice")
_art, _backdrop = cache(raster.art), cache(raster.backdrop)


def painted(scene: Scene, at_ms: float) -> Image.Image:
    picture = _backdrop(scene.backdrop, *_SIZE).convert("RGB")
    for item in scene.items(at_ms):
        image = _image(item)
        corner = (round(item.x * SCALE - image.width / 2), round(item.y * SCALE - image.height / 2))
        picture.paste(image, corner, image)
    return picture


def _image(item: Item) -> Image.Image:
    if isinstance(item, Label):
        return raster.label(item, SCALE, raster.default_font())
    if isinstance(item, Sprite):
        image = _art(item.art, max(1, round(item.width * item.zoom * SCALE)))
        image = (ImageOps.mirror(image) if item.mirror else image).rotate(-item.angle, Image.Resampling.BICUBIC, True)
    else:
        image = raster.panel(item, SCALE)
    image.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * item.opacity)))
    return image


def save_sheet(pictures: Sequence[Image.Image], columns: int, path: Path) -> None:
    width, height = _SIZE[0] + 6, _SIZE[1] + 6
    sheet = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * height), "white")
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % columns * width, number // columns * height))
    sheet.save(path)


def sessions_of(background: Background) -> Iterator[tuple[int, list[Scene]]]:
    protocol, language, rng = load_protocol("witch-coach"), load_language("en"), Random(1)
    person = Person.of(background, ["witch"], rng)
    with scratch_database() as db:
        child = insert_child(db, "simulated", None, None, True, None)
        for number in range(1, max(SESSIONS) + 1):
            seen: list[Scene] = []
            run_simulated(db, protocol, [child], _watched(seated(protocol, [person], rng), seen), number, language)
            yield number, seen


def _watched(player: Player, seen: list[Scene]) -> Player:
    def watch(scene: Scene) -> Iterable[Press]:
        seen.append(scene)
        return player(scene)

    return watch


def _kind(scene: Scene) -> tuple[object, ...]:
    line = None if scene.name in ("lesson", "explain") else scene.line
    return scene.name, type(scene.picture), line


def one_of_each_kind(scenes: Sequence[Scene]) -> list[Scene]:
    first = {_kind(scene): scene for scene in reversed(scenes)}
    shown = [scene for scene in scenes if scene is first[_kind(scene)] or scene.name in _EVERY_TIME]
    return [scene for scene in shown if scene.name not in _LEFT_OUT]


def frames_of(scene: Scene) -> list[Image.Image]:
    return [painted(scene, scene.picture.motion_ms * (n + 0.5) / FRAMES) for n in range(FRAMES)]


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    moving: dict[object, Scene] = {}
    for who, background in CHILDREN.items():
        for number, scenes in sessions_of(background):
            moving |= {_kind(scene): scene for scene in scenes if scene.picture.motion_ms}
            if number in SESSIONS:
                stills = [painted(scene, scene.picture.motion_ms) for scene in one_of_each_kind(scenes)]
                save_sheet(stills, 6, folder / f"{who}-{number}.png")
    save_sheet([frame for scene in moving.values() for frame in frames_of(scene)], FRAMES, folder / "animations.png")
    pages = [Scene("story", page.picture("puppy"), backdrop=page.backdrop) for page in PAGES]
    save_sheet([painted(scene, 0) for scene in pages], 4, folder / "story.png")
    everything = PlacePicture(World("owl", frozenset(THINGS)), PLACES[0], buttons=True)
    places = [Scene("home", replace(everything, place=place), backdrop=place.backdrop) for place in PLACES]
    save_sheet([painted(scene, 0) for scene in places], 2, folder / "places.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
