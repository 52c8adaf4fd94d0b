"""Records that are hard to export."""

from contextlib import suppress
from datetime import date
from random import Random

import pandas as pd
import pytest

from fextask.children.covariates import set_covariate
from fextask.children.outcome_queries import OutsideOutcome, insert_outcomes
from fextask.exports.source import Source, read_source
from fextask.play.records import Settings
from fextask.results.scoring import USUAL
from fextask.stages.virtual.people import Person, seated
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from tests.support.playing import enrolled, play, protocol
from tests.support.soup_sessions import people, soup
from tests.support.studying import locked_study

IDS = ["007", "a-b", "ab", "AB", "Zoë", "../x", "=1+1", "n/a"]


def interrupt(scene):
    raise KeyboardInterrupt


def awkward_source(folder):
    """Every task, a dyad, two guests, a session without answers and a child with only outcomes, in several batches."""
    short = protocol({"trials": 2})
    with Database(folder / "awkward.db", write=True) as db, pytest.MonkeyPatch.context() as patch:
        patch.setattr("fextask.exports.batches.BATCH_SESSIONS", 3)
        with db.writing():
            children = [enrolled(db, f"child{number}") for number in range(len(IDS))]
            locked_study(db, children[:2])
            for who in [*children[:-1], None, None, children[0]]:
                play(db, short, who=[who], settings=Settings(operator='@home\t"A"\nB'))
            play(db, protocol({"trials": 2, "condition": [{"name": "=a"}, {"name": "b"}]}), who=[children[3]])
            for untrained in map(load_protocol, ("sides-assess", "span-assess")):
                play(db, untrained, seated(untrained, [Person.typical()], Random(1)), [children[3]])
            for _ in range(2):  # enough for a verdict, and for a profile over time
                play(db, protocol({"trials": 150}, purpose="assessment"), who=[children[3]])
            play(db, soup(2, witches=["honest", "sly"]), people(2), who=children[:2])
            play(db, protocol({"trials": 1}, world=True), who=[children[3]])
            with suppress(KeyboardInterrupt):
                play(db, short, interrupt, who=[children[2]])
            set_covariate(db, children[0], "=ses", "-1.5")
            marks = [(children[0], 1, -1.5), (children[0], 2, 2.0), (children[-1], 1, 3.0)]
            insert_outcomes(db, [OutsideOutcome(who.uuid, date(2024, 5, day), "+span", x) for who, day, x in marks])
        with db.reading():
            source = read_source(db, Selection(), USUAL, covariates=True)
            batches = list(source.batches())

    def renamed(frame):
        """Afterwards, so that the export is tested on IDs that registration may refuse."""
        names = {child.code: name for child, name in zip(children, IDS, strict=True)}
        return frame.replace({"child": names})

    def all_renamed(frames):
        return {name: renamed(frame) for name, frame in frames.items()}

    return Source(
        sessions=renamed(source.sessions),
        outcomes=renamed(source.outcomes),
        batches=list(map(all_renamed, batches)).__iter__,
        of_studies=all_renamed(source.of_studies),
    )


def whole(source, table):
    return pd.concat([frame for name, frame in source.chunks() if name == table], ignore_index=True)
