"""Records on one laptop, for tests of merging and restoring."""

from fextask.play.records import Press
from tests.support.playing import Scripted


def children(fextask, *options):
    return [line.split(",")[0] for line in fextask("child", "list", "--format", "csv", *options).splitlines()[1:]]


def stopping(trial):
    return Scripted({("move", trial): [Press(100, "ctrl+q")]})
