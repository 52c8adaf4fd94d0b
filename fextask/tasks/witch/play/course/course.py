"""What comes next in a session: a pure function of the protocol, the seed, the starting state and the answers.

Resuming is therefore replaying: feed a new Course the stored results and it stands where the old one stood.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any

from fextask.play import journey
from fextask.play.protocol.chance import stream
from fextask.play.records import Outcome
from fextask.tasks.witch.play.course import plan, practice, staircase
from fextask.tasks.witch.play.course.coaching import Coaching
from fextask.tasks.witch.play.course.design import Planned, planned_design, variants_played
from fextask.tasks.witch.play.course.home import Home
from fextask.tasks.witch.play.course.posing import posed
from fextask.tasks.witch.play.course.race import Race
from fextask.tasks.witch.play.course.steps import (
    Announcement,
    Break,
    Finale,
    Lap,
    Pick,
    Picks,
    Played,
    Result,
    Step,
    Steps,
    Trial,
    transition,
)
from fextask.tasks.witch.play.course.teaching import Teacher, topics_of
from fextask.tasks.witch.play.protocol import board_game
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.rules.puzzle import Puzzle
from fextask.tasks.witch.play.world.state import World

DECK = 24  # an adaptive block deals each stage's trials from balanced decks of this size
FALL_BACK_BREAK = 20
NOT_PASSED = "practice_not_passed"


class WitchCourse:
    def __init__(self, protocol: WitchProtocol, seed: int, start: Mapping[str, Any]) -> None:
        self.protocol = protocol
        self.seed = seed
        self.trials_done = 0
        self.potions: Counter[int] = Counter()  # by seat
        self.progress = 0.0
        self.shelf: int = start.get("shelf", 0)  # bottles, one for each block finished
        self.end_reason: str | None = None
        self.picks = Picks()
        self.home = Home(World.of(start), self.picks) if protocol.world else None
        self.wood = journey.wood_at(self.shelf) if protocol.journey else 0
        if self.home:  # another in each session, since each builds something
            self.wood = len(self.home.world.built) % len(journey.WOODS)
        self.new_wood = protocol.journey and self.wood != start.get("wood", 0)
        self.teacher = Teacher(start.get("known", ()))
        self._coaching = Coaching(protocol.coach, start, self.teacher) if protocol.coach else None
        self._position: float = start.get("position", 0.0)
        self._start = start
        self._decks: dict[object, Iterator[Puzzle]] = {}  # of the present block
        self._block_number = 0
        self._rights: list[bool] = []  # of the plain trials so far
        self._all_played = False
        self._steps = self._session()
        self.step: Step | None = next(self._steps)

    def advance(self, result: Result | None = None) -> None:
        """Finish the present step. A trial needs its result."""
        if isinstance(self.step, Trial):
            assert result is not None
            self.trials_done += 1
            if not self.step.practice:
                self.potions.update(seat for seat, response in result.items() if response.correct)
            if self.home and result[1].outcome == Outcome.ANSWERED:
                self.home.earn()
        try:
            self.step = self._steps.send(result or {})
        except StopIteration:
            self.step = None

    def pick(self, choice: str) -> None:
        """Finish the present step, which is a Pick."""
        assert isinstance(self.step, Pick) and choice in self.step.options
        self.picks.made.append(choice)
        self.advance()

    def choice_row(self, choice: str) -> dict[str, Any]:
        """How the answer to the present Pick is stored."""
        assert isinstance(self.step, Pick)
        place = {"number": len(self.picks.made) + 1, "after_trial": self.trials_done}
        return place | self.step.facts() | {"choice": choice}

    def wind_up(self) -> None:
        """Leave out the end of the day in the world, if that is all that remains. The potions keep."""
        if self.home and self._all_played:
            self.step = None

    def forgo_free_play(self) -> None:
        """For a session that is resumed after its last trial. The child may have had their free play already."""
        if self.home and (self._all_played or (isinstance(self.step, Lap) and self.progress > 1 - 1e-9)):
            self.home.may_play_freely = False

    def carried_state(self) -> dict[str, Any]:
        """What the child's next session of this protocol starts from."""
        state: dict[str, Any] = {"shelf": self.shelf} if self.protocol.shelf else {}
        known = {"known": sorted(self.teacher.known)}
        if self.protocol.journey:
            state["wood"] = self.wood
        if self.home:
            state |= self.home.world.as_state()
        if self._coaching:
            return {**self._start, **state, **known, **self._coaching.state()}
        if any(block.adaptive for block in self.protocol.blocks):
            return state | known | {"position": self._position}
        return state | known if self.protocol.forms or self.home else state

    def _session(self) -> Steps[None]:
        blocks = self.protocol.ordered(self.seed)
        if self.protocol.greet:
            yield Announcement("welcome")
        if self.protocol.table:
            yield from self.teacher.teach(blocks[0])
            winners = yield from board_game.play(self.protocol.table, blocks[0], self.seed, self.potions)
            yield Finale(winners)
            return
        if self.home:
            yield from self.home.arrive()
        played: list[Block] = []
        for number in range(1, len(blocks) + 1):
            block = (yield from self._picked(blocks, played)) if self.protocol.child_picks_order else blocks[number - 1]
            if block.break_before and number > 1:
                yield Break()
            self.end_reason = yield from self._block(number, block, sum(each.trials for each in blocks))
            self.shelf += 1
            if self.end_reason == NOT_PASSED:
                yield from self._fall_back(number + 1, played)
            if self.end_reason:
                yield from practice.last_success(self.seed, self._block_number, block)
                break
            played.append(block)
        self.progress, self._all_played = 1.0, True
        if self.home:
            yield from self.home.end_the_day()
        elif self.protocol.greet:
            yield Finale()

    def _picked(self, blocks: list[Block], played: list[Block]) -> Steps[Block]:
        """The other activities build on finding the cauldron, so a child who is new to the game begins with that."""
        left = {str(block.activity): block for block in blocks if block not in played}
        if "find" in left and not played and not self.teacher.known:
            return left["find"]
        if len(left) == 1:
            return next(iter(left.values()))
        return left[(yield from self.picks.ask(Pick("activity", tuple(left))))]

    def _block(self, number: int, block: Block, total: int) -> Steps[str | None]:
        """Returns why the session must end early, if it must."""
        self._block_number = number
        self._decks.clear()
        race = Race(block.trials, sum(self._rights), len(self._rights)) if block.activity == "race" else None
        if race:
            yield race.start()
        if not (block.adaptive or self._coaching):
            yield from self._teach(number, block)
        if block.practice:
            passed = yield from practice.practise(
                self.seed, number, block, block.practice, self._newest_topics(block, number)
            )
            if not passed and block.practice.on_fail == "end":
                return NOT_PASSED
            if block.teach != "none":
                yield Announcement("for_real")
        previous, errors = None, 0
        planned = planned_design(block, self.seed, number) if block.designed else []
        for index in range(block.trials):
            if block.break_every and index and index % block.break_every == 0:
                yield Break()
            if self._coaching:
                deck = partial(self._level_deck, number, index)
                previous, correct = yield from self._coaching.play(number, block, index, deck, previous)
            elif planned:
                previous, correct = yield from _designed_trial(number, planned[index], previous)
            else:
                previous, correct = yield from self._trial(number, block, index, previous)
            self.progress += 1 / total
            if race:
                yield race.lap(correct)
            if correct is not None:
                self._rights += [] if block.poses else [correct]
                errors = 0 if correct else errors + 1
                if errors and errors == block.stop_after_errors:
                    return "stop_rule"
        return None

    def _teach(self, number: int, block: Block) -> Steps[None]:
        needs_guiding = self.teacher.is_new(block) and block.teach != "none"
        # The last to be taught is the one that "repeat the instruction" shows.
        for variant in sorted(variants_played(block), key=lambda each: len(topics_of(each))):
            yield from self.teacher.teach(variant)
        if needs_guiding:
            yield Trial(number, block.shown, next(self._deck(number, block, -1, DECK)), practice=True, guided=True)

    def _trial(self, number: int, block: Block, index: int, previous: Puzzle | None) -> Steps[Played]:
        level = staircase.level_at(block.adaptive, self._position) if block.adaptive else None
        now = staircase.block_at(block, level) if level else block
        yield from self.teacher.teach(now)
        deck = self._deck(number, now, index, DECK if level else None)
        puzzle = next(self._decks.setdefault((now.figures, now.dice), deck))
        trial = Trial(number, now, puzzle, transition=transition(now, puzzle, previous), level=level)
        correct = (yield trial)[1].correct
        if block.adaptive and correct is not None:
            self._position = staircase.next_position(block.adaptive, self._position, correct)
        return puzzle, correct

    def _level_deck(self, number: int, index: int, level: Block) -> Iterator[Puzzle]:
        """Levels that differ only in their times and aids share a deck."""
        kind = (level.figures, level.dice, level.pips, level.facing)
        return self._decks.setdefault(kind, self._deck(number, level, index, DECK))

    def _fall_back(self, number: int, passed: list[Block]) -> Steps[None]:
        """A child who cannot learn a rung plays on at the last one passed, so that the score rests on enough trials."""
        rungs = [block for block in passed if block.rung]
        wanted = self.protocol.fall_back_to - sum(block.trials for block in rungs)
        if rungs and wanted > 0:
            easier = {
                "trials": wanted,
                "practice": None,
                "response": "cauldron",
                "teach": "reminder",
                "break_every": FALL_BACK_BREAK,
            }
            self.teacher.start_afresh()
            steps_per_path = round(wanted / (1 - self.progress))  # the cat still gets home
            yield Announcement("go_back")
            yield from self._block(number, rungs[-1].model_copy(update=easier), steps_per_path)

    def _deck(self, number: int, block: Block, index: int, size: int | None) -> Iterator[Puzzle]:
        laps = (stream(self.seed, "trials", number, index, lap) for lap in count())
        puzzles = (puzzle for rng in laps for puzzle in plan.plan_block(block, size or block.trials, rng))
        return posed(block, puzzles, stream(self.seed, "posing", number, index))

    def _newest_topics(self, block: Block, number: int) -> tuple[str, ...]:
        earlier = {topic for each in self.protocol.ordered(self.seed)[: number - 1] for topic in topics_of(each)}
        return tuple(topic for topic in topics_of(block) if topic not in earlier) or topics_of(block)


def _designed_trial(number: int, planned: Planned, previous: Puzzle | None) -> Steps[Played]:
    block, puzzle = planned.block, planned.puzzle
    change = transition(block, puzzle, previous)
    result = yield Trial(number, block, puzzle, transition=change, condition=planned.condition, designed=True)
    return puzzle, result[1].correct
