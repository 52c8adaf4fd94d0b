"""What a simulated child does where there is no right answer. They have no preferences, and never hurry."""

from random import Random

from fextask.play.scene import Scene

CHOOSING_MS, RESTING_MS, LOOKING_MS = 5000, 15_000, 3000
HAS_HAD_ENOUGH = 0.1  # the chance of leaving free play, at each tap
SCENES = ("pick_companion", "pick_activity", "pick_thing", "free_play")


def choice(scene: Scene, resting: bool, rng: Random) -> tuple[str, float]:
    """The name of a target, and the median time that it takes to press it."""
    names = [target.name for target in scene.targets]
    if scene.name == "free_play":
        others = [name for name in names if name != "go"]
        return "go" if rng.random() < HAS_HAD_ENOUGH else rng.choice(others), LOOKING_MS
    if "go" in names:
        return "go", LOOKING_MS
    return rng.choice(names), RESTING_MS if resting else CHOOSING_MS
