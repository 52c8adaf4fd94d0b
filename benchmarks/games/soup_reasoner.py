"""The reasoning witch against a fixed rule (always call; bluff except into your own cauldron), on the same deals.

python -m benchmarks.games.soup_reasoner [--deals 1600] [--seed 1]
"""

import argparse
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, stdev

from fextask.tasks.soup.play.protocol.model import Witch
from fextask.tasks.soup.play.rules.deals import die, fair_deal
from fextask.tasks.soup.play.rules.reasoner import Reasoner
from fextask.tasks.soup.play.rules.turns import COLOURS, Action, Awaiting, Colour, Deal, apply, held, start, winners
from fextask.tasks.soup.play.rules.view import View, view
from fextask.tasks.soup.play.rules.witches import Habits, Strategy, move_of

PLAYERS = 4
FIXED_RULE = Habits(1, 1, 1)
HONEST, SLY, TRUSTING, SUSPICIOUS = (
    Witch.model_validate(name).strategy() for name in ("honest", "sly", "trusting", "suspicious")
)


class Uniform:
    """Any legal move, each as likely as the next. These games have no swap rule."""

    def swap(self, view: View, rng: Random) -> None:
        return None

    def throw(self, view: View, rng: Random) -> Colour:
        return rng.choice(held(view.hand))

    def calls(self, view: View, rng: Random) -> bool:
        return rng.random() < 0.5

    def give(self, view: View, rng: Random) -> Colour:
        return rng.choice(held(view.hand))

    def salt(self, view: View, rng: Random) -> Colour:
        return rng.choice(COLOURS)


Table = Callable[[Random], Sequence[Strategy]]
TABLES: dict[str, Table] = {
    "random": lambda rng: [Uniform()] * (PLAYERS - 1),
    "mixed": lambda rng: rng.sample([HONEST, SLY, TRUSTING, SUSPICIOUS], PLAYERS - 1),
}


def share_of_win(strategy: Strategy, table: Table, seed: int, number: int) -> float:
    """The seed and the number fix the deal, the opponents, and each seat's die and luck."""
    rng, mine = Random(f"{seed} {number}"), number % PLAYERS + 1
    game = start(Deal(*fair_deal(PLAYERS, rng), starter=number // PLAYERS % PLAYERS + 1))
    others = iter(table(rng))
    witches = {seat: strategy if seat == mine else next(others) for seat in game.seats}
    dice = {seat: die(False, Random(rng.random())) for seat in game.seats}
    luck = {seat: Random(rng.random()) for seat in game.seats}
    while game.awaiting is not Awaiting.NOTHING:
        if (actor := game.actor) is None:
            callers = (s for s in game.after(game.turns[-1].seat) if witches[s].calls(view(game, s), luck[s]))
            action = Action("call", seat=next(callers, None))
        elif game.awaiting is Awaiting.START:
            action = Action("roll", next(dice[actor]))
        else:
            action = Action(game.awaiting.value, move_of(witches[actor], view(game, actor), luck[actor]))
        game = apply(game, action)
    return (mine in winners(game)) / len(winners(game))


def compare(name: str, deals: int, seed: int) -> None:
    reasoner = [share_of_win(Reasoner(), TABLES[name], seed, number) for number in range(deals)]
    fixed = [share_of_win(FIXED_RULE, TABLES[name], seed, number) for number in range(deals)]
    gains = [100 * (hers - its) for hers, its in zip(reasoner, fixed, strict=True)]
    gain, margin = fmean(gains), 1.96 * stdev(gains) / deals**0.5
    difference = f"{gain:+.1f} ({gain - margin:+.1f} to {gain + margin:+.1f})"
    verdict = "met" if gain > margin else "MISSED"
    print(f"{name:8}{fmean(reasoner):>8.1%}{fmean(fixed):>12.1%}  {difference:28}{verdict}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1600)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(f"Games won, {arguments.deals} deals at each table; a tie splits the win")
    print(f"{'table':8}{'reasoner':>8}{'fixed rule':>12}  {'gain, points (95% interval)':28}above zero")
    for table_name in TABLES:
        compare(table_name, arguments.deals, arguments.seed)
