"""Shows the child their world: on arriving, after building, in free play and at the end of the day."""

from dataclasses import replace

from fextask.play import screens
from fextask.play.director import Director
from fextask.play.scene import Cue, Scene, Sprite, Still
from fextask.play.stopwatch import Stopwatch
from fextask.tasks.witch.play.course.home import Home
from fextask.tasks.witch.play.course.steps import AtHome
from fextask.tasks.witch.play.world import pictures, story
from fextask.tasks.witch.play.world.catalogue import FRIENDS, PLACES, PRICE, Place
from fextask.tasks.witch.play.world.pictures import COMPANION, DONE, PlacePicture

FREE_PLAY_MS = 90_000
LOOK_MS = 700  # after a line, before the picture goes
_BUILT_LINES = {"thing": "world_built", "friend": "world_friend", "crown": "friend_crown"}
_CHIRPS = ("chirp_low", "chirp_middle", "chirp_high")


class HomeScreens:
    def __init__(self, home: Home, director: Director, stopwatch: Stopwatch) -> None:
        self._home = home
        self._director = director
        self._stopwatch = stopwatch
        self._free_play_began_ms: float | None = None  # it goes on after a pause, and does not start again

    def show(self, step: AtHome) -> None:
        shows = {
            "welcome": self._welcome,
            "story": self._story,
            "moving_in": self._moving_in,
            "potions": self._potions,
            "built": self._built,
            "saved": self._saved,
            "free_play": self._free_play,
            "goodnight": self._goodnight,
        }
        shows[step.what]()

    def _at(self, place: Place) -> PlacePicture:
        self._director.backdrop = place.backdrop
        return PlacePicture(self._home.world, place)

    def _welcome(self) -> None:
        self._director.say("home", self._at(self._home.world.places[-1]), "world_welcome", LOOK_MS)

    def _story(self) -> None:
        world = self._home.world
        assert world.companion
        page = story.PAGES[world.pages_told]
        self._director.backdrop = page.backdrop
        self._director.say("story", page.picture(world.companion), f"story_{world.pages_told + 1}", LOOK_MS)

    def _moving_in(self) -> None:
        for number, place in enumerate(each for each in PLACES if self._home.world.things_in(each)):
            self._director.say("home", self._at(place), "world_friend" if number else "world_moving_in", LOOK_MS)

    def _potions(self) -> None:
        earned = self._home.earned_today
        self._director.say("finale", screens.Shelf(earned, earned), "finale", LOOK_MS, (Cue("potion"),))

    def _built(self) -> None:
        thing = self._home.newest
        assert thing
        picture = replace(self._at(thing.place), arriving=thing)
        self._director.say("built", picture, _BUILT_LINES[thing.kind], LOOK_MS, (Cue("potion"),))

    def _saved(self) -> None:
        kept = pictures.crate(min(self._home.world.potions, PRICE))
        self._director.say("saved", Still((Sprite("witch", 512, 280, 340), *kept)), "world_saved")

    def _free_play(self) -> None:
        """Until the child has had enough, or the time is up. No accommodation makes it longer."""
        director, world = self._director, self._home.world
        if self._free_play_began_ms is None:
            self._free_play_began_ms = self._stopwatch.read()
        place = self._home.newest.place if self._home.newest else world.places[-1]
        picture = replace(self._at(place), buttons=True)
        line: str | None = "world_free_play"
        cues: tuple[Cue, ...] = ()
        while (left_ms := self._free_play_began_ms + FREE_PLAY_MS - self._stopwatch.read()) > 0:
            scene = Scene("free_play", picture, left_ms, picture.targets(), line=line, cues=cues)
            director.prepare([scene])
            director.show(scene)
            answer = director.listen(confirmable=False, within_ms=left_ms)
            if answer is None or answer.target == DONE.name:
                return
            if going_to := next((each for each in world.places if answer.target == f"place:{each.name}"), None):
                picture, cues = replace(self._at(going_to), buttons=True), ()
            else:
                picture, cues = replace(picture, tapped=answer.target), (Cue(_sound_of(answer.target)),)
            line = None

    def _goodnight(self) -> None:
        self._director.backdrop = story.NIGHT
        self._director.say("goodnight", pictures.at_night(self._home.world), "world_goodnight", 3 * LOOK_MS)


def _sound_of(name: str) -> str:
    creatures = [COMPANION, *FRIENDS]
    return _CHIRPS[creatures.index(name) % len(_CHIRPS)] if name in creatures else "hop"
