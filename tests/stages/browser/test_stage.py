"""What the Stage in a browser asks of the page."""

from fextask.play.records import Rig
from fextask.play.scene import Scene, Sprite, Still
from fextask.stages.browser.stage import BrowserStage


def test_what_follows_the_briefest_displays_is_drawn_before_the_trial():
    durations = {"a": 400, "b": 2000, "c": 100, "d": 300, "e": 200, "f": None}
    scenes = [Scene(art, Still((Sprite(art, 0, 0, 10),)), duration) for art, duration in durations.items()]
    asked = {}
    BrowserStage(lambda name, **given: asked.update(given), Rig("ipad", 1, 1, 16.7, True, {})).prepare(scenes, [])
    assert [frame["items"][0]["art"] for frame in asked["urgent"]] == ["d", "f", "e"]
