"""What a player had seen of each witch when they judged her throw."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.rules.turns import Bluff, Game


class PlayedGame(NamedTuple):
    number: int
    block: int
    sitting: Sitting
    game: Game


class Seen(NamedTuple):
    game: int
    turn: int
    seen_throws: int
    seen_bluffs: int


def records_seen(games: Iterable[PlayedGame]) -> Iterator[Seen]:
    """For each turn of one session, the thrower's earlier mushrooms that were face up: watched, or called.

    A witch is known by her face, since another may take her seat in the next sitting.
    """
    throws, bluffs, watched = Counter[object](), Counter[object](), set()
    for number, block, sitting, game in games:
        people = len(game.hands) - len(sitting.witches)
        faces: dict[int, object] = {seat: f"person {seat}" for seat in game.seats}
        for seat, witch in enumerate(sitting.witches, people + 1):
            faces[seat] = witch.look
            if block not in watched:
                throws[witch.look] += sitting.watch
                bluffs[witch.look] += witch.bluffs_in(sitting.watch)
        watched.add(block)
        for count, turn in enumerate(game.turns, 1):
            face = faces[turn.seat]
            yield Seen(number, count, throws[face], bluffs[face])
            if turn.caller:
                throws[face] += 1
                bluffs[face] += turn.bluff is not Bluff.NONE
