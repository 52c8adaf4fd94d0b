"""Protocols and players of Witches' Soup."""

from random import Random

from fextask.tasks.games import parse_protocol
from fextask.tasks.protocols import load_protocol
from fextask.tasks.soup.play.simulated import SoupChild, SoupTraits
from tests.support.playing import Scripted

ASSESS, DYAD = load_protocol("soup-assess"), load_protocol("soup-dyad")


def people(count=1, script=None, **traits):
    children = [SoupChild(SoupTraits(**traits), Random(seat), seat) for seat in range(1, count + 1)]
    return Scripted(script, lambda scene: [press for each in children for press in each(scene)])


def soup(players=1, **block):
    settings = {"witches": ["honest", "sly", "suspicious"], "games": 1, "teach": "none"} | block
    return parse_protocol({"name": "test", "game": "soup", "players": players, "block": [settings]}, "test")
