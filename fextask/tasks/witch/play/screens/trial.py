"""One trial on screen, from the dice to the answer."""

from dataclasses import replace
from itertools import pairwise

from fextask.play.director import GAP, Answer, Director
from fextask.play.records import Outcome, Phase
from fextask.play.scene import Cue, Scene, Target
from fextask.tasks.witch.play.course.steps import Trial
from fextask.tasks.witch.play.records import WitchResponse, WitchTrialRecord
from fextask.tasks.witch.play.rules.moves import Search
from fextask.tasks.witch.play.screens import layout
from fextask.tasks.witch.play.screens.pictures import BoardPicture, Scoreboard, SearchPicture, lit_squares

TIMED_PHASES = ("cue", "dice", "delay")


class TrialRun:
    def __init__(self, trial: Trial, director: Director, players: Scoreboard | None) -> None:
        self.trial = trial
        self.director = director
        block, puzzle = trial.block, trial.puzzle
        self.quick = players is not None and players.quick
        self.empty = BoardPicture(
            board=puzzle.board if block.open_board else None,
            tiles=block.task == "move" and block.response == "ingredient" and not self.quick,
            players=players,
        )
        self.responses: dict[int, WitchResponse] = {}
        self._fireflies_tapped = 0
        self._lead_in = self._lead_in_scenes()
        self._question = self._question_scene()

    @property
    def started(self) -> bool:
        """Whether the player has seen anything that would make a second go at this trial easier."""
        return any(phase.name in ("cue", "dice", "move", "search") for phase in self.director.phases)

    @property
    def phases(self) -> list[Phase]:
        """What has been shown, without the closing gap, which opens the next trial's list."""
        phases = self.director.phases
        return phases[:-1] if phases[-1].name == GAP else phases[:]

    def scenes(self) -> list[Scene]:
        """Scenes that between them hold every picture and sound that the timed part may need."""
        # Each cauldron lacks one ingredient, so it takes two to hold all ten.
        follow_up = (
            [self._chosen_scene(0), self._search_scene(0), self._search_scene(1)]
            if self.trial.block.asked == "two-step"
            else []
        )
        return [*self._lead_in, self._question, *follow_up]

    def play(self) -> None:
        for scene in self._lead_in:
            self.director.show(scene)
            while scene.pastime and self.director.pastime_pressed():
                self._fireflies_tapped += 1
                self.director.redraw(self._with_firefly(scene))
        if self.quick:
            self._race()
        else:
            self._ask(self.trial.seats[0])

    def record(self, number: int, after_break: bool, spoiled: bool) -> WitchTrialRecord:
        phases = self.phases
        unanswered = WitchResponse(0, Outcome.SPOILED)
        responses = [self.responses.get(seat, replace(unanswered, seat=seat)) for seat in self.trial.seats]
        if self.trial.block.distracts:
            responses = [replace(each, distractor_taps=self._fireflies_tapped) for each in responses]
        if spoiled:
            responses = [
                replace(each, outcome=Outcome.SPOILED, correct=None, cauldron_correct=None) for each in responses
            ]
        shown = {
            phase.name: (after.onset_ms - phase.onset_ms, phase.planned_ms)
            for phase, after in pairwise(phases)
            if phase.name in TIMED_PHASES and phase.planned_ms
        }
        timing_error_ms = max((real - planned for real, planned in shown.values()), key=abs, default=None)
        cue_ms, dice_ms = (shown[name][0] if name in shown else None for name in ("cue", "dice"))
        return WitchTrialRecord(
            number, self.trial.facts(), phases, responses, after_break, dice_ms, timing_error_ms, cue_ms
        )

    def _lead_in_scenes(self) -> list[Scene]:
        block, puzzle = self.trial.block, self.trial.puzzle
        standing = block.figures_appear == "before" and puzzle.roll and block.activity != "place"
        early = replace(self.empty, figures=puzzle.figures if standing else ())
        scenes = [Scene("ready", early, block.ready_ms, cues=(Cue("roll"),) if puzzle.roll else ())]
        dice_phase = block.cover or block.figures_appear == "after"
        if puzzle.roll and puzzle.roll.sign:
            cue = replace(early, cue=(puzzle.roll.sign, puzzle.roll.dice))
            scenes.append(Scene("cue", cue, block.cue_ms, patch=not dice_phase))
        if puzzle.roll and dice_phase:
            chant = "chant" if block.chant else None
            scenes.append(Scene("dice", replace(early, roll=puzzle.roll), block.dice_ms, line=chant, patch=True))
        if puzzle.roll and block.cover:
            delay = Scene("delay", replace(early, cover=True), block.delay_ms)
            scenes.append(self._with_firefly(delay) if block.distracts else delay)
        return [scene for scene in scenes if scene.duration_ms]

    def _with_firefly(self, delay: Scene) -> Scene:
        """Each one that is tapped gives way to another."""
        assert isinstance(delay.picture, BoardPicture)
        firefly = layout.FIREFLIES[(self.director.trial + self._fireflies_tapped) % len(layout.FIREFLIES)]
        return replace(delay, picture=replace(delay.picture, firefly=firefly), pastime=firefly)

    def _question_scene(self) -> Scene:
        trial, block, puzzle = self.trial, self.trial.block, self.trial.puzzle
        if block.task == "search":
            return self._search_scene(puzzle.cauldron)
        if block.task == "tap":
            picture = replace(self.empty, glowing=puzzle.cauldron)
        else:
            picture = replace(
                self.empty,
                figures=puzzle.figures,
                cover=block.cover,
                asking=True,
                roll=None if block.cover else puzzle.roll,
                lit=lit_squares(block, puzzle.figures[0]),
            )
        if trial.guided:
            picture = replace(picture, hinted=puzzle.cauldron, hinted_tile=puzzle.ingredient if picture.tiles else None)
        targets: tuple[Target, ...] = ()
        if self.quick:
            targets = tuple(tile for seat in trial.seats for tile in layout.pad_targets(seat, len(trial.seats)))
        elif block.asked != "any":
            style = self.director.style
            targets = picture.tile_targets(style) if picture.tiles else layout.cauldron_targets(style.large)
        # Where no dice phase comes first, the patch marks the onset that starts the clock.
        first = not any(scene.patch for scene in self._lead_in)
        return Scene("move", picture, block.move_deadline_ms, targets, any_press=block.asked == "any", patch=first)

    def _chosen_scene(self, cauldron: int) -> Scene:
        """A moment on the chosen cauldron, which also keeps a double tap from answering the search."""
        assert isinstance(self._question.picture, BoardPicture)
        return Scene("chosen", replace(self._question.picture, chosen=cauldron), self.trial.block.chosen_ms)

    def _search_scene(self, cauldron: int) -> Scene:
        block, puzzle = self.trial.block, self.trial.puzzle
        pot = puzzle.board[cauldron]
        picture = SearchPicture(
            pot,
            seeker=puzzle.figure if block.task == "search" or self.trial.guided else None,
            hinted=pot.find(puzzle.search) if self.trial.guided else None,
        )
        return Scene("search", picture, block.search_deadline_ms, picture.tile_targets(self.director.style), patch=True)

    def _ask(self, seat: int) -> None:
        asked, puzzle = self.trial.block.asked, self.trial.puzzle
        answer = self.director.ask(self._question)
        if answer is None:
            wrong = None if asked == "any" else False
            at_cauldron = False if asked in ("cauldron", "two-step") else None
            self.responses[seat] = WitchResponse(seat, Outcome.TIMEOUT, cauldron_correct=at_cauldron, correct=wrong)
        elif asked == "any":
            self.responses[seat] = WitchResponse(seat, Outcome.ANSWERED, move_rt_ms=answer.rt_ms, input=answer.input)
        elif asked == "ingredient":
            self.responses[seat] = self._picked(seat, answer)
        else:
            right = answer.number == puzzle.cauldron
            self.responses[seat] = WitchResponse(
                seat,
                Outcome.ANSWERED,
                chosen_cauldron=answer.number,
                cauldron_correct=right,
                correct=right,
                move_rt_ms=answer.rt_ms,
                input=answer.input,
            )
            if asked == "two-step":
                self._search(self.responses[seat], answer.number)

    def _search(self, first: WitchResponse, cauldron: int) -> None:
        if self.trial.block.chosen_ms:
            self.director.show(self._chosen_scene(cauldron))
        answer = self.director.ask(self._search_scene(cauldron))
        if answer is None:
            self.responses[first.seat] = replace(first, outcome=Outcome.TIMEOUT, correct=False)
        else:
            correct = first.cauldron_correct and answer.number == self.trial.puzzle.ingredient
            pot = self.trial.puzzle.board[cauldron]
            found = next((search.value for search in Search if pot.find(search) == answer.number), "neither")
            self.responses[first.seat] = replace(
                first, chosen_ingredient=answer.number, correct=correct, search_rt_ms=answer.rt_ms, found=found
            )

    def _picked(self, seat: int, answer: Answer) -> WitchResponse:
        searching = self.trial.block.task == "search"
        return WitchResponse(
            seat,
            Outcome.ANSWERED,
            chosen_ingredient=answer.number,
            correct=answer.number == self.trial.puzzle.ingredient,
            move_rt_ms=None if searching else answer.rt_ms,
            search_rt_ms=answer.rt_ms if searching else None,
            input=answer.input,
        )

    def _race(self) -> None:
        """All play at once. A wrong pick puts a player out; those who were beaten to it have no response."""
        scene, picture = self._question, self._question.picture
        assert isinstance(picture, BoardPicture) and picture.players
        answer = self.director.ask(scene, confirmable=False)
        while answer and answer.seat:
            self.responses[answer.seat] = self._picked(answer.seat, answer)
            if self.responses[answer.seat].correct or len(self.responses) == len(self.trial.seats):
                self.trial = replace(self.trial, seats=tuple(sorted(self.responses)))
                return
            players = replace(picture.players, out=frozenset(self.responses))
            targets = tuple(tile for tile in scene.targets if tile.seat not in self.responses)
            self.director.redraw(replace(scene, picture=replace(picture, players=players), targets=targets))
            answer = self.director.listen(confirmable=False)
        for seat in self.trial.seats:
            self.responses.setdefault(seat, WitchResponse(seat, Outcome.TIMEOUT, correct=False))
