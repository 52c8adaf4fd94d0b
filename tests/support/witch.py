"""Players and plans of Clumsy Witch that several tests use."""

from dataclasses import replace

from fextask.play.records import Outcome
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Trial
from fextask.tasks.witch.play.records import WitchResponse
from fextask.tasks.witch.play.rules.moves import Direction, Figure, Look, Sign
from fextask.tasks.witch.play.screens.pictures import BoardPicture
from tests.support.playing import child


def planned(plan, seed=1):
    course, facts = WitchCourse(plan, seed, {}), []
    while step := course.step:
        if isinstance(step, Trial):
            facts.append(step.facts() | {"turn": step.facts()["arrow"] != step.facts()["start_facing"]})
        course.advance({1: WitchResponse(1, Outcome.ANSWERED, correct=True)})
    return facts


class Misreading:
    """A child who never slips, but sees the dice through `change`."""

    def __init__(self, change):
        self.change, self.child = change, child()

    def __call__(self, scene):
        picture = scene.picture
        if isinstance(picture, BoardPicture) and picture.roll and picture.hinted is None:
            scene = replace(scene, picture=replace(picture, roll=self.change(picture.roll)))
        return self.child(scene)


HABITS = [
    (2, lambda roll: replace(roll, arrow=None)),
    (2, lambda roll: replace(roll, arrow=roll.arrow and Direction.CW)),
    (3, lambda roll: replace(roll, look=None)),
    (3, lambda roll: replace(roll, look=roll.look and Look.HAT)),
    (5, lambda roll: replace(roll, sign=roll.sign and Sign.STAR)),
    (5, lambda roll: replace(roll, sign=roll.sign and Figure.FEX.sign)),
]


def racers(*logits):
    children = [child(logit, seed=seat, seat=seat) for seat, logit in enumerate(logits, 1)]
    return lambda scene: [press for each in children for press in each(scene)]
