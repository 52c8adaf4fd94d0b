"""All that the rest of fextask needs to know about a task's data. docs/adding-a-task.md goes through it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from fextask.document.everyday import Strengths
from fextask.document.history import History
from fextask.document.parts import Chapter
from fextask.document.phrases import Phrases
from fextask.play.log import State
from fextask.play.protocol.base import AnyProtocol, Design, Form
from fextask.stats.measures import Measure
from fextask.stats.method import Method, Weights
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.columns import ExportedTable

P = TypeVar("P", bound=AnyProtocol)
Frames = dict[str, pd.DataFrame]  # by the name of the exported table
StartProgress = Callable[[int], Callable[[], object]]  # is told the number of steps, and gives what to call after each


@dataclass(frozen=True)
class Tables:
    """How the stored rows are read out. The store finds the tables themselves, to merge and erase, in the database."""

    exported: Sequence[ExportedTable]
    answers: str  # the exported table with a row for each answer...
    rt_column: str  # ...its main response time...
    listed: Mapping[str, str]  # ...and those of its columns that the console lists, with their headings
    # Is given the selection's table of sessions, and whether to read every column or only those that scoring needs.
    read: Callable[[Database, Selection, pd.DataFrame, bool], Frames]


@dataclass(frozen=True)
class Fitted:
    calibration: Weights
    table: pd.DataFrame  # each fitted value, with its interval and the number of `children`
    errors: pd.DataFrame  # by kind of trial: observed, and predicted before and after fitting
    simulated: bool


@dataclass(frozen=True)
class Calibrating:
    """For a measure whose weights can be fitted to a study's own data.

    A calibration belongs to one task. While it is chosen, every other task is scored with its provisional weights.
    """

    provisional: Weights
    model: type[Weights]  # the task's own subclass, which refuses weights that are not its model's
    fit: Callable[[pd.DataFrame, Frames, str], tuple[Weights, pd.DataFrame]]
    errors: Callable[[pd.DataFrame, Frames, Weights], pd.DataFrame]
    chapters: Callable[[Fitted], list[Chapter]]


@dataclass(frozen=True)
class OfChildren:
    """Results that rest on all of a child's sessions together."""

    exported: Sequence[ExportedTable]
    score: Callable[[pd.DataFrame, Frames, Method], Frames]  # is given only registered children's sessions that count


@dataclass(frozen=True)
class Breakdown:
    """A table that splits a session's results, such as by condition. It has `session` and `seat`."""

    exported: ExportedTable
    score: Callable[[pd.DataFrame, Frames, Method], pd.DataFrame]
    by: str  # the column that it is split by...
    shown: Mapping[str, tuple[str, str]]  # ...and those that `analyze` prints, each with its heading and unit


@dataclass(frozen=True)
class Scoring:
    """Each function takes rows of the table of sessions, and then what `Tables.read` gave."""

    measures: Mapping[str, Sequence[Measure]]  # under their headings
    flags: Mapping[str, str]
    score: Callable[[pd.DataFrame, Frames, Method], pd.DataFrame]
    headline: str  # the measure that stands for a session in a list
    stand_in: str | None = None  # the one that does so for a protocol that never gives the headline
    judges_change: bool = False  # whether one child's change in the headline is judged
    # For a task whose `score` is slow: the same table with only the headline, whose flags may be left out.
    score_headline: Callable[[pd.DataFrame, Frames, Method], pd.DataFrame] | None = None
    normed: Sequence[str] = ()  # the measures that can get norms: each has an interval, and higher is better
    # The least and the most of measures whose unit does not tell. Far wider than any child's score, and yet narrow
    # enough to catch a reference sample's codes for a missing value, such as 99 and -99.
    plausible: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    reasons: Mapping[str, str] = field(default_factory=dict)  # why a value may be empty
    reliability: Callable[[pd.DataFrame, Frames, Method, StartProgress], pd.DataFrame] | None = None
    of_children: OfChildren | None = None
    breakdown: Breakdown | None = None
    calibrating: Calibrating | None = None


@dataclass(frozen=True)
class Reporting:
    clinician: Callable[[History], list[Chapter]] | None = None
    parents: Callable[[History, Phrases], list[Chapter]] | None = None
    first_page: Callable[[History], list[Chapter]] | None = None  # of the clinician's report, in plain words
    introduction: Callable[[History, Phrases], list[str]] | None = None  # sentences that begin the parents' page
    change: Callable[[History, Phrases], list[str]] | None = None  # sentences that tell parents what has changed
    strengths: Callable[[History], Strengths | None] | None = None  # by which everyday suggestions are chosen
    child: Callable[[History], list[Chapter]] | None = None  # for `analyze`, on one child's sessions together...
    cohort: Callable[[Frames], list[Chapter]] | None = None  # ...and on several children's rows of `OfChildren`


@dataclass(frozen=True)
class Untrained:
    """A task that is kept out of training. Reports show these together, and apart from the trained game."""

    reported: Sequence[str]  # the measures in the clinician's table


@dataclass(frozen=True)
class NextSession(Generic[P]):
    """What a child's results decide of their next session. Frames are that child's rows of `OfChildren`."""

    informed: Callable[[State, Frames], State]  # adds what the child's results mean for a protocol with levels
    # Is given the child's sessions that count, and their scores. Returns the form that they point to, and why.
    assessed_form: Callable[[P, pd.DataFrame, pd.DataFrame], tuple[Form, str] | None]
    too_soon: Callable[[P, Frames], bool]  # whether this form needs something that the child has not learned


@dataclass(frozen=True)
class Task(Generic[P]):
    """`Game`, in play/game.py, is the other half."""

    tables: Tables
    scoring: Scoring
    reporting: Reporting = Reporting()
    untrained: Untrained | None = None
    design: Callable[[P], Design] | None = None
    next_session: NextSession[P] | None = None
    # Is given a protocol's file as written, and its folder, and puts in what the files that it names hold.
    # It says to its last argument what it took from each.
    with_files: Callable[[Mapping[str, Any], Path, Callable[[str], object]], dict[str, Any]] | None = None
