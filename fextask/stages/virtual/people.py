"""Simulated children who can play any task."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from fextask.play.protocol.base import AnyProtocol
from fextask.play.simulated import Background, Player
from fextask.tasks.games import GAMES


@dataclass(frozen=True)
class Person:
    traits: Mapping[str, Any]  # by task
    background: Background | None = None  # of a child of the varied population

    @classmethod
    def draw(cls, rng: Random) -> "Person":
        return cls({name: game.simulated.draw(rng) for name, game in GAMES.items()})

    @classmethod
    def varied(cls, rng: Random) -> "Person":
        return cls.of(Background.draw(rng), GAMES, rng)

    @classmethod
    def of(cls, background: Background, games: Iterable[str], rng: Random) -> "Person":
        """A child of the varied population, who can play these games."""
        traits = {}
        for name in games:
            child = GAMES[name].simulated
            traits[name] = child.draw_varied(background, rng) if child.draw_varied else child.draw(rng)
        return cls(traits, background)

    @classmethod
    def typical(cls) -> "Person":
        return cls({name: game.simulated.typical for name, game in GAMES.items()})

    def shifted(self, logit: float) -> "Person":
        """The same child on a worse day (above 0), or after learning (below 0)."""
        return self.trained(logit, transfer=logit)

    def trained(self, logit: float, transfer: float = 0) -> "Person":
        """Shifted by one amount in the games, and by another in the untrained tasks."""
        shifts = {name: transfer if GAMES[name].is_untrained else logit for name in self.traits}
        return replace(self, traits={name: traits.shifted(shifts[name]) for name, traits in self.traits.items()})


def seated(protocol: AnyProtocol, people: Sequence[Person], rng: Random) -> Player:
    """All of them at one screen."""
    as_player = GAMES[protocol.game].simulated.player
    players = [as_player(person.traits[protocol.game], rng, seat) for seat, person in enumerate(people, 1)]
    return lambda scene: [press for player in players for press in player(scene)]
