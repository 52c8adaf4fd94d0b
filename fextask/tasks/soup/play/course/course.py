"""What comes next in Witches' Soup: a pure function of the protocol, the seed and the people's decisions.

Each decision carries the session's active time, so that even a sitting's time limit replays exactly.
"""

from collections import Counter
from dataclasses import asdict
from typing import Any

from fextask.play.protocol.chance import stream
from fextask.tasks.soup.play.course.arranging import balanced_throws, open_throws
from fextask.tasks.soup.play.course.balanced_round import BalancedRound
from fextask.tasks.soup.play.course.round import Round
from fextask.tasks.soup.play.course.steps import CHECKS, Ask, Moment, Quiz, Result, Step, Steps, Tutorial, Watching
from fextask.tasks.soup.play.protocol.model import Sitting, SoupProtocol, Witch
from fextask.tasks.soup.play.rules.view import view

CHECK_TRIES = 3
CLOSING_MINUTES = 1.5  # kept back for the guesses, the count and the debriefing
GUESSING_MINUTES = 0.4  # of those, which balanced games without guesses can use for play
SHORTEST_GAME_MINUTES = 1.0
MAX_GAMES = 50


class SoupCourse:
    def __init__(self, protocol: SoupProtocol, seed: int) -> None:
        self.protocol = protocol
        self.seed = seed
        self.decisions_done = 0
        self.progress = 0.0
        self.round: Round | None = None
        self.sitting = protocol.ordered(seed)[0]
        self._active_ms = self._sitting_started_ms = 0.0
        self._judgements: Counter[int] = Counter()
        self._steps = self._session()
        self.step: Step | None = next(self._steps)

    def advance(self, result: Result | None = None) -> None:
        if result:
            self.decisions_done += 1
            self._active_ms = max(decision.active_ms for decision in result.values())
            if isinstance(self.step, Ask) and self.step.kind in ("judge", "open"):
                self._judgements.update(self.step.seats)
                if self.sitting.balanced_judgements:
                    self.progress += 1 / self.sitting.balanced_judgements
        try:
            self.step = self._steps.send(result or {})
        except StopIteration:
            self.step = None

    def facts(self, seat: int, choice: str) -> dict[str, Any]:
        """All that is stored about the decision now awaited, with what the player could know."""
        step = self.step
        if isinstance(step, Quiz):
            return {
                "kind": f"check_{step.question}",
                "attempt": step.attempt,
                "correct": choice in CHECKS[step.question],
            }
        if isinstance(step, Moment):
            return {"kind": step.name}
        assert isinstance(step, Ask) and self.round
        known = view(self.round.game, seat)
        # Earlier turns are left out, since the game's stored actions give them.
        now = {name: getattr(known, name) for name in ("colour", "hand", "hand_sizes", "pot_sizes")}
        turn = {"turn": asdict(known.turns[-1])} if known.turns else {}
        return {"kind": step.kind, "known": now | turn} | self.round.facts(step, seat, choice)

    def _session(self) -> Steps[None]:
        sittings = self.protocol.ordered(self.seed)
        if self.protocol.greet:
            yield Moment("welcome")
        for block, sitting in enumerate(sittings, 1):
            self.sitting = sitting
            if block > 1:
                yield Moment("rest")
            self._sitting_started_ms = self._active_ms
            yield from self._teach(sitting.teach if block == 1 or sitting.teach == "none" else "reminder")
            yield from self._watch(sitting, block)
            if any(each.cook_for == "partner" for each in sittings):
                yield Moment(f"for_{sitting.cook_for}")
            yield from (self._balanced_games if sitting.balanced_judgements else self._games)(sitting, block)
            yield Moment("debrief")
        if self.protocol.greet:
            yield Moment("thanks")

    def _watch(self, sitting: Sitting, block: int) -> Steps[None]:
        if not sitting.watch:
            return
        yield Moment("watch")
        throws = open_throws(self._witches, sitting.watch, stream(self.seed, "watch", block))
        for count in range(1, len(throws) + 1):
            yield Watching(tuple(throws[:count]))
        yield Moment("join")

    def _games(self, sitting: Sitting, block: int) -> Steps[None]:
        self._judgements.clear()
        for played in range(MAX_GAMES):
            fewest = min(self._judgements[seat] for seat in range(1, self.protocol.players + 1))
            enough = played >= sitting.games and fewest >= sitting.min_judgements
            if enough or (played and self._out_of_time(SHORTEST_GAME_MINUTES)):
                break
            self.progress = min(played / sitting.games, 0.9)
            self.round = Round(sitting, block, self.protocol.players, self.seed, self._next_game)
            yield from self.round.play(self._out_of_time)
        self.progress = 1.0

    def _balanced_games(self, sitting: Sitting, block: int) -> Steps[None]:
        """As many as it takes for the witches to make all their throws."""
        each = sitting.balanced_judgements // len(sitting.witches)
        to_come = {
            seat: balanced_throws(witch, each, stream(self.seed, "throws", block, seat))
            for seat, witch in self._witches.items()
        }
        spare = 0 if sitting.guess or sitting.rate_trust else GUESSING_MINUTES
        for played in range(MAX_GAMES):
            left = sum(map(len, to_come.values()))
            if not left or (played and self._out_of_time()):
                break
            self.progress = 1 - left / sitting.balanced_judgements
            self.round = BalancedRound(sitting, block, self.seed, self._next_game, to_come)
            yield from self.round.play(lambda: self._out_of_time(-spare))
        self.progress = 1.0

    @property
    def _witches(self) -> dict[int, Witch]:
        return dict(enumerate(self.sitting.witches, self.protocol.players + 1))

    @property
    def _next_game(self) -> int:
        return self.round.number + 1 if self.round else 1

    def _out_of_time(self, within: float = 0) -> bool:
        minutes = (self._active_ms - self._sitting_started_ms) / 60_000
        return 0 < self.sitting.max_minutes <= minutes + CLOSING_MINUTES + within

    def _teach(self, how: str) -> Steps[None]:
        if how == "reminder":
            yield Tutorial("reminder")
        if how != "full":
            return
        questions_after = {
            "own": ["own"],
            "throw": ["match", "trick"],
            "call": ["call"] if self.sitting.calls == "each" else [],
            "rest": [],
        }
        for part, questions in questions_after.items():
            yield Tutorial(part)
            for question in questions:
                for seat in range(1, self.protocol.players + 1):
                    yield from self._check(part, question, seat)

    def _check(self, part: str, question: str, seat: int) -> Steps[None]:
        """A wrong answer brings that part of the tutorial again. A child who still fails plays on, and is flagged."""
        for attempt in range(1, CHECK_TRIES + 1):
            if (yield Quiz(question, seat, attempt))[seat].choice in CHECKS[question]:
                yield Moment("right")
                return
            yield Tutorial(part)
