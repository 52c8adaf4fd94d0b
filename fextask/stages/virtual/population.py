"""The kinds of simulated children."""

from enum import StrEnum


class Population(StrEnum):
    PLAIN = "plain"
    VARIED = "varied"
