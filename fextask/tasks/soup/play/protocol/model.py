"""The settings of a Witches' Soup protocol. A block is one sitting."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from fextask.play.protocol.base import BaseProtocol, Count, Deadline, Section, Share, Switch
from fextask.play.protocol.chance import shuffled, stream
from fextask.tasks.soup.play.rules.reasoner import Reasoner
from fextask.tasks.soup.play.rules.witches import Habits, Strategy

LOOKS = (1, 2, 3, 4, 5)
KINDS_OF_THROW = 4  # with a tell or without, into the child's cauldron or another
CHARACTERS: dict[str, dict[str, Any]] = {
    "honest": {"bluff": 0.0, "doubt": 0.1, "guard": 0.15, "tell": "hesitation", "look": 1},
    # Her die lands only on colours that she holds, so she is never forced to bluff either.
    "truthful": {"bluff": 0.0, "doubt": 0.1, "guard": 0.15, "tell": "hesitation", "look": 1},
    "sly": {"bluff": 0.5, "doubt": 0.1, "guard": 0.15, "tell": "glance", "look": 2},
    "trusting": {"bluff": 0.05, "doubt": 0.02, "guard": 0.05, "tell": "hesitation", "look": 3},
    "suspicious": {"bluff": 0.05, "doubt": 0.45, "guard": 0.5, "tell": "hesitation", "look": 4},
    "believing": {"bluff": 0.3, "doubt": 0.0, "guard": 0.0, "tell": "none", "look": 3},
    "doubting": {"bluff": 0.3, "doubt": 1.0, "guard": 1.0, "tell": "none", "look": 4},
    "reasoning": {"tell": "glance", "look": 5},
}


class Witch(Section):
    character: Literal["honest", "truthful", "sly", "trusting", "suspicious", "believing", "doubting", "reasoning"]
    bluff: Share | None = None
    doubt: Share | None = None
    guard: Share | None = None
    tell: Literal["none", "hesitation", "glance"] = "none"
    tell_validity: Share = 0.8
    look: Annotated[int, Field(ge=1, le=5, strict=True)] = 1

    @model_validator(mode="before")
    @classmethod
    def _from_character(cls, written: Any) -> Any:
        """A character's name stands for its settings, and any key beside it overrides one."""
        written = {"character": written} if isinstance(written, str) else written
        if not isinstance(written, dict):
            return written
        return CHARACTERS.get(str(written.get("character")), {}) | written

    @model_validator(mode="after")
    def _rates_fit_the_character(self) -> Self:
        if self.character == "reasoning" and (self.bluff, self.doubt, self.guard) != (None, None, None):
            raise ValueError("the reasoning witch decides for herself. Remove her bluff, doubt and guard.")
        if self.character == "truthful" and self.bluff:
            raise ValueError('the truthful witch never bluffs. Remove her bluff, or make her "honest".')
        return self

    def bluffs_in(self, throws: int) -> int:
        """How many of so many arranged throws are bluffs."""
        return round((self.bluff or 0) * throws)

    def strategy(self) -> Strategy:
        if self.bluff is None or self.doubt is None or self.guard is None:
            return Reasoner()
        return Habits(self.bluff, self.doubt, self.guard)


class Sitting(Section):
    name: Annotated[str, Field(max_length=80)] = ""
    witches: Annotated[tuple[Witch, ...], Field(max_length=3)] = ()
    games: Annotated[int, Field(ge=1, le=20, strict=True)] = 3
    min_judgements: Annotated[int, Field(ge=0, le=200, strict=True)] = 0
    max_minutes: Count = 0
    deals: Literal["balanced", "fair"] = "balanced"
    swap_rule: Switch = False
    turn_limit: Annotated[int, Field(ge=4, le=500, strict=True)] = 60
    calls: Literal["each", "open"] = "each"
    call_window_ms: Deadline = 4000
    throw_ms: Deadline = 1500
    guess: Switch = True
    rate_trust: Switch = False
    teach: Literal["full", "reminder", "none"] = "full"
    watch: Annotated[int, Field(ge=0, le=30, strict=True)] = 0
    balanced_judgements: Annotated[int, Field(ge=0, le=200, strict=True)] = 0
    ask_sure: Switch = False
    ask_belief: Switch = False
    ask_prediction: Switch = False
    cook_for: Literal["self", "partner"] = "self"

    @model_validator(mode="after")
    def _questions_can_be_asked(self) -> Self:
        if (self.watch or self.ask_belief or self.ask_prediction) and not self.witches:
            raise ValueError(
                "watch, ask_belief and ask_prediction are about the witches. Add some, or remove those keys."
            )
        if (self.watch or self.balanced_judgements) and any(each.bluff is None for each in self.witches):
            raise ValueError(
                "watch and balanced_judgements arrange each witch's bluffs, and the reasoning witch decides "
                "for herself. Choose another character."
            )
        if self.calls == "open" and (self.ask_sure or self.balanced_judgements):
            raise ValueError('ask_sure and balanced_judgements need an answer to every throw. Set calls = "each".')
        return self

    @model_validator(mode="after")
    def _can_be_balanced(self) -> Self:
        if not self.balanced_judgements:
            return self
        if not self.witches or any(each.tell == "none" for each in self.witches):
            raise ValueError("balanced_judgements balances the tells. Add witches, and give each a tell.")
        if self.swap_rule or self.deals == "fair" or self.min_judgements:
            raise ValueError(
                'balanced_judgements arranges the deals and turns. Remove swap_rule, deals = "fair" and min_judgements.'
            )
        cells = KINDS_OF_THROW * len(self.witches)
        if self.balanced_judgements % cells:
            nearest = max(cells, round(self.balanced_judgements / cells) * cells)
            raise ValueError(
                f"{self.balanced_judgements} judgements cannot hold {cells} kinds of throw equally often. "
                f"Set balanced_judgements = {nearest}."
            )
        return self


class SoupProtocol(BaseProtocol[Sitting]):
    game: Literal["soup"]
    players: Annotated[int, Field(ge=1, le=4, strict=True)] = 1
    shuffle_looks: Switch = True
    rotate: Switch = False

    @model_validator(mode="after")
    def _one_table(self) -> Self:
        if len({len(sitting.witches) for sitting in self.blocks}) > 1:
            raise ValueError("every block needs the same number of witches, since a session keeps its seats.")
        if not 2 <= (seats := self.players + self.computers) <= 4:
            raise ValueError(f"players and witches make {seats} seats, and the game is for 2 to 4. Change either.")
        if any(len({witch.look for witch in sitting.witches}) < self.computers for sitting in self.blocks):
            raise ValueError("two witches at one table look alike. Give each her own look, from 1 to 5.")
        if not self.computers and (self.rotate or any(sitting.rate_trust for sitting in self.blocks)):
            raise ValueError("rotate and rate_trust are about the computer witches. Add some, or remove those keys.")
        for_one = (each.watch or each.balanced_judgements or each.cook_for == "partner" for each in self.blocks)
        if self.players > 1 and any(for_one):
            raise ValueError("watch, balanced_judgements and cook_for are for one child. Set players = 1.")
        return self

    def ordered(self, seed: int) -> list[Sitting]:
        """The seed also deals out the faces, so that no face, age or skin colour goes with lying or with honesty."""
        looks = shuffled(LOOKS, stream(seed, "looks")) if self.shuffle_looks else LOOKS

        def recast(sitting: Sitting) -> Sitting:
            witches = tuple(each.model_copy(update={"look": looks[each.look - 1]}) for each in sitting.witches)
            return sitting.model_copy(update={"witches": _rotated(witches, turn) if self.rotate else witches})

        turn = (seed - 1) // (len(self.orders) or 1)  # so that each order meets every rotation

        return [recast(sitting) for sitting in super().ordered(seed)]

    @property
    def computers(self) -> int:
        return len(self.blocks[0].witches)


def _rotated(witches: tuple[Witch, ...], turn: int) -> tuple[Witch, ...]:
    """With three witches, any 3 turns from a multiple of 3 give each every seat, and 9 every seat with every tell.

    Every other lap goes round the table the other way, so that nobody always plays after the same witch.
    """
    lap, shift = divmod(turn, len(witches))
    told = [
        witch.model_copy(update={"tell": witches[(n + lap) % len(witches)].tell}) for n, witch in enumerate(witches)
    ]
    told = told[::-1] if lap % 2 and len(told) > 2 else told
    return (*told[shift:], *told[:shift])
