"""The kinds of simulated children."""

from enum import StrEnum


class Population(StrEnum):
    """Of simulated children."""

    PLAIN = "plain"
    VARIED = "varied"
