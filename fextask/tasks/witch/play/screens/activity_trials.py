"""A trial of checking or of placing. The dice come as in a plain trial, and only the question differs."""

from dataclasses import replace

from fextask.play.director import Answer, Director
from fextask.play.records import Outcome
from fextask.play.scene import Scene
from fextask.tasks.witch.play.course.steps import Trial
from fextask.tasks.witch.play.records import WitchResponse
from fextask.tasks.witch.play.screens.activity_pictures import CheckPicture, PlacingPicture
from fextask.tasks.witch.play.screens.pictures import BoardPicture, Scoreboard
from fextask.tasks.witch.play.screens.trial import TrialRun


def run_of(trial: Trial, director: Director, players: Scoreboard | None) -> TrialRun:
    kind = {"check": CheckRun, "place": PlacingRun}.get(trial.block.activity or "", TrialRun)
    return kind(trial, director, players)


def _flagged(plain: Scene, trial: Trial) -> BoardPicture:
    assert isinstance(plain.picture, BoardPicture)
    return replace(plain.picture, flag=trial.puzzle.flag, hinted=None)


def _response(seat: int, answer: Answer | None) -> WitchResponse:
    if answer is None:
        return WitchResponse(seat, Outcome.TIMEOUT, correct=False)
    return WitchResponse(seat, Outcome.ANSWERED, move_rt_ms=answer.rt_ms, input=answer.input)


class CheckRun(TrialRun):
    @property
    def _truth(self) -> str:
        return "right" if self.trial.puzzle.flag == self.trial.puzzle.cauldron else "wrong"

    def _question_scene(self) -> Scene:
        plain = super()._question_scene()
        picture = CheckPicture(_flagged(plain, self.trial), self._truth if self.trial.guided else None)
        return replace(plain, picture=picture, targets=picture.targets(self.director.style))

    def _ask(self, seat: int) -> None:
        answer = self.director.ask(self._question)
        response = _response(seat, answer)
        if answer:
            response = replace(response, agreed=answer.target == "right", correct=answer.target == self._truth)
        self.responses[seat] = response


class PlacingRun(TrialRun):
    def scenes(self) -> list[Scene]:
        return [*super().scenes(), self._placed_on(self.trial.puzzle.starts[0])]

    def _question_scene(self) -> Scene:
        plain, puzzle = super()._question_scene(), self.trial.puzzle
        [start] = puzzle.figures
        picture = PlacingPicture(
            replace(_flagged(plain, self.trial), figures=()),
            tuple(replace(start, square=square) for square in puzzle.starts),
            hinted=start.square if self.trial.guided else None,
        )
        deadline_ms = self.trial.block.move_deadline_ms * len(puzzle.starts)  # there is a walk to try from each
        return replace(plain, picture=picture, targets=picture.targets(self.director.style), duration_ms=deadline_ms)

    def _placed_on(self, square: int) -> Scene:
        assert isinstance(self._question.picture, PlacingPicture)
        picture = replace(self._question.picture, placed=square)
        return replace(self._question, picture=picture, targets=picture.targets(self.director.style))

    def _ask(self, seat: int) -> None:
        square, answer = None, self.director.ask(self._question, confirmable=False)
        while answer and answer.target != "go":
            square = answer.number
            self.director.redraw(self._placed_on(square))
            answer = self.director.listen(confirmable=False)
        response = _response(seat, answer)
        if answer:
            response = replace(response, chosen_square=square, correct=square == self.trial.puzzle.figures[0].square)
        self.responses[seat] = response
