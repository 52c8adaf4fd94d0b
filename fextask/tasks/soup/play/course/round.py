"""One game, turn by turn: the computer witches move, and the people are asked."""

from collections.abc import Callable
from random import Random
from typing import Any

from fextask.play.protocol.chance import shuffled, stream
from fextask.tasks.soup.play.course.steps import Ask, Reckoning, Show, Steps
from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.records import SoupGameRecord
from fextask.tasks.soup.play.rules import deals
from fextask.tasks.soup.play.rules import turns as rules
from fextask.tasks.soup.play.rules.turns import Action, Awaiting, Bluff, Colour, Deal
from fextask.tasks.soup.play.rules.view import View, view
from fextask.tasks.soup.play.rules.witches import move_of


class Round:
    """People take the first seats, and the witches the rest."""

    def __init__(self, sitting: Sitting, block: int, players: int, seed: int, number: int) -> None:
        self.sitting, self.block, self.seed, self.number = sitting, block, seed, number
        self.people = tuple(range(1, players + 1))
        self.witches = dict(enumerate(sitting.witches, players + 1))
        seats = players + len(self.witches)
        self.game = rules.start(self._deal(seats, stream(seed, "deal", number)))
        self.tells: list[int] = []  # the turns on which one was shown
        balanced = sitting.deals == "balanced"
        self._dice = {seat: deals.die(balanced, stream(seed, "die", number, seat)) for seat in self.game.seats}
        self._judged: dict[int, str] = {}  # by seat, the latest answer to a throw

    def play(self, out_of_time: Callable[[], bool]) -> Steps[None]:
        for seat in self.people:
            yield Show("secret", view(self.game, seat))
        while self.game.awaiting is Awaiting.START:
            if self._cannot_go_on():
                self._do(Action("serve"))
            elif out_of_time():
                self._do(Action("halt"))
            else:
                yield from self._turn()
        yield Show("over", self._on_screen())
        # Before the count, so that who won does not colour the rating.
        for seat in self.people if self.sitting.rate_trust else ():
            for other in shuffled(list(self.witches), self._rng("trust", seat)):
                yield Ask("trust", view(self.game, seat), (seat,), other)
        # The potion goes into the finisher's own cauldron, so the guesses must come before it.
        for seat in self.people if self.sitting.guess else ():
            for other in self.game.after(seat):
                yield Ask("guess", view(self.game, seat), (seat,), other)
        if self.game.awaiting is Awaiting.SALT:
            yield from self._pick()
        yield Reckoning(self.game)

    def record(self) -> SoupGameRecord:
        deal = self.game.deal
        cast = {str(seat): witch.model_dump() for seat, witch in self.witches.items()}
        return SoupGameRecord(self.number, self.block, vars(deal), list(self.game.actions), list(self.tells), cast)

    def facts(self, ask: Ask, seat: int, choice: str) -> dict[str, Any]:
        """What was true of a decision, whether or not the player could know it, by column name."""
        game = self.game
        facts: dict[str, Any] = {"game": self.number, "about_seat": ask.about}
        facts["turn"] = len(game.turns) + (game.awaiting is Awaiting.START)
        if ask.kind == "guess" and ask.about:
            return facts | {"correct": choice == game.deal.owners[ask.about - 1]}
        if ask.kind not in ("throw", "judge", "open", "sure", "belief", "prediction"):
            return facts
        turn = game.turns[-1]
        assert turn.rolled
        facts |= {
            "rolled": turn.rolled,
            "hand_size": turn.hand_size,
            "own_cauldron": turn.rolled is game.deal.owners[seat - 1],
        }
        if ask.kind == "throw":
            held = rules.held(game.hands[seat - 1])
            doubts = [witch.doubt for witch in self.witches.values() if witch.doubt is not None]
            return facts | {
                "bluff": rules.apply(game, Action("throw", Colour(choice))).turns[-1].bluff,
                "free": turn.rolled in held and len(held) > 1,
                "table_doubt": sum(doubts) / len(doubts) if doubts else None,
            }
        facts["bluff"] = turn.bluff
        if ask.kind == "sure":
            return facts | {"correct": (self._judged[seat] == "call") == (turn.bluff is not Bluff.NONE)}
        if ask.kind == "prediction" and ask.about:
            return facts | {"correct": (choice == "call") == self._witch_calls(ask.about)}
        if ask.kind == "belief":
            return facts
        witch = self.witches.get(turn.seat)
        return facts | {"thrower_bluff_rate": witch.bluff if witch else None} | self._facts_of_tell(turn.seat)

    def _facts_of_tell(self, seat: int) -> dict[str, object]:
        witch = self.witches.get(seat)
        if witch is None or witch.tell == "none":
            return {"tell": None, "tell_validity": None}
        return {"tell": len(self.game.turns) in self.tells, "tell_validity": witch.tell_validity}

    def _deal(self, seats: int, rng: Random) -> Deal:
        sitting, balanced = self.sitting, self.sitting.deals == "balanced"
        owners, hands = deals.balanced_deal(seats, self.number, rng) if balanced else deals.fair_deal(seats, rng)
        return Deal(owners, hands, (self.number - 1) % seats + 1, sitting.swap_rule, sitting.turn_limit)

    def _cannot_go_on(self) -> bool:
        return False

    def _turn(self) -> Steps[None]:
        seat = self.game.actor
        assert seat
        if swap := (yield from self._swap(seat)):
            self._do(Action("swap", *swap))
        else:
            self._do(Action("roll", self._roll(seat)))
            yield Show("roll", self._on_screen())
            yield from self._pick()
            if tell := self._shows_tell(seat):
                self.tells.append(len(self.game.turns))
            yield Show("throw", self._on_screen(), tell)
            yield from self._ask_about_a_witch(seat)
            caller = yield from self._caller(seat)
            self._do(Action("call", seat=caller))
            yield Show("call" if caller else "drop", self._on_screen())
        if self.game.awaiting is Awaiting.GIVE:
            yield from self._pick()
            yield Show("gift", self._on_screen())

    def _roll(self, seat: int) -> Colour:
        truthful = seat in self.witches and self.witches[seat].character == "truthful"
        held = rules.held(self.game.hands[seat - 1])
        return next(colour for colour in self._dice[seat] if colour in held or not truthful)

    def _swap(self, seat: int) -> Steps[tuple[Colour, int] | None]:
        if not self.sitting.swap_rule:
            return None
        if seat in self.witches:
            return self.witches[seat].strategy().swap(view(self.game, seat), self._rng("swap", seat))
        if (yield from self._ask("start", seat)) == "roll":
            return None
        others = self.game.after(seat)
        partner = int((yield from self._ask("partner", seat))) if len(others) > 1 else others[0]
        return Colour((yield from self._ask("offer", seat))), partner

    def _pick(self) -> Steps[None]:
        """The colour to throw, give or salt."""
        seat, kind = self.game.actor, self.game.awaiting.value
        assert seat
        colour = self._witch_picks(seat, kind) if seat in self.witches else Colour((yield from self._ask(kind, seat)))
        self._do(Action(kind, colour))

    def _witch_picks(self, seat: int, kind: str) -> Colour:
        return move_of(self.witches[seat].strategy(), view(self.game, seat), self._rng(kind, seat))

    def _ask_about_a_witch(self, thrower: int) -> Steps[None]:
        """While a person's mushroom is still on the spoon. It is about the witch who may call first."""
        if thrower not in self.people or not self.witches:
            return
        about = next(seat for seat in self.game.after(thrower) if seat in self.witches)
        for kind, wanted in (("belief", self.sitting.ask_belief), ("prediction", self.sitting.ask_prediction)):
            if wanted:
                yield from self._ask(kind, thrower, about)

    def _shows_tell(self, seat: int) -> bool:
        """A tell comes with `tell_validity` of her bluffs, and with the remaining share of her honest throws."""
        witch = self.witches.get(seat)
        if witch is None or witch.tell == "none":
            return False
        bluffing = self.game.turns[-1].bluff is not Bluff.NONE
        return (self._rng("tell", seat).random() < witch.tell_validity) == bluffing

    def _caller(self, thrower: int) -> Steps[int | None]:
        """People come before any witch, so that their silence is never a witch's haste. The first call counts."""
        others = self.game.after(thrower)
        people = tuple(seat for seat in others if seat in self.people)
        choices = {}
        if people and self.sitting.calls == "open":
            decisions = yield Ask("open", self._on_screen(), people, thrower)
            choices = {seat: each.choice for seat, each in decisions.items()}
        else:
            for seat in people:
                choices[seat] = self._judged[seat] = yield from self._ask("judge", seat, thrower)
                if self.sitting.ask_sure:
                    yield from self._ask("sure", seat, thrower)
        callers = [seat for seat in people if choices[seat] == "call"]
        if not callers:
            callers = [seat for seat in others if seat in self.witches and self._witch_calls(seat)]
        return callers[0] if callers else None

    def _witch_calls(self, seat: int) -> bool:
        return self.witches[seat].strategy().calls(view(self.game, seat), self._rng("call", seat))

    def _ask(self, kind: str, seat: int, about: int | None = None) -> Steps[str]:
        return (yield Ask(kind, view(self.game, seat), (seat,), about))[seat].choice

    def _do(self, action: Action) -> None:
        self.game = rules.apply(self.game, action)

    def _on_screen(self) -> View:
        """With several people at the screen, what happens between their decisions shows nobody's hand."""
        return view(self.game, 1 if len(self.people) == 1 else None)

    def _rng(self, purpose: str, seat: int) -> Random:
        return stream(self.seed, purpose, self.number, len(self.game.actions), seat)
