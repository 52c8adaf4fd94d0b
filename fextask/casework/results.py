"""Load stored sessions and score them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from fextask.casework.children import find_child
from fextask.casework.soup_tables import SoupTables, soup_tables
from fextask.casework.study.plans import find_study
from fextask.errors import FextaskError, near_match
from fextask.scoring import witch_trials
from fextask.scoring.ability import PROVISIONAL, Calibration
from fextask.scoring.change import Retest, abilities, retest_from
from fextask.scoring.soup import score_soup
from fextask.scoring.witch import score_sessions
from fextask.store.database import Database
from fextask.store.outcomes import outcome_frame
from fextask.store.phases import latest_with_baselines
from fextask.store.session_table import session_frame
from fextask.store.tables import Selection, protocol_names, witch_frame


@dataclass(frozen=True)
class Method:
    """How to score. Results name the calibration and the trimming."""

    calibration: Calibration = PROVISIONAL
    trimming: str = witch_trials.DEFAULT_TRIMMING
    errors: bool = True


USUAL = Method()
RETEST_CHILDREN = 100  # more would sharpen the estimate little, and slow every child's page


@dataclass(frozen=True)
class Results:
    sessions: pd.DataFrame
    trials: pd.DataFrame  # the columns that scoring needs
    scores: pd.DataFrame
    soup: SoupTables
    outcomes: pd.DataFrame


def select(
    db: Database,
    children: Sequence[str],
    protocols: Sequence[str],
    since: date | None,
    until: date | None,
    study: str | None,
) -> Selection:
    """A filter from what the user typed. A mistyped name is refused, so that it cannot pass for "no data"."""
    stored = protocol_names(db)
    for name in protocols:
        if name not in stored:
            raise FextaskError(
                f'No session used a protocol "{name}". {near_match(name, stored) if stored else ""}'.strip()
            )
    if since and until and since > until:
        raise FextaskError(f"--since {since} is after --until {until}. Swap them.")
    of_study = None if study is None else find_study(db, study).uuid
    return Selection([find_child(db, code).uuid for code in children], protocols, since, until, study=of_study)


def load_results(db: Database, selection: Selection, method: Method = USUAL) -> Results:
    with db.reading():
        sessions = session_frame(db, selection)
        trials = witch_frame(db, selection, witch_trials.COLUMNS)
        soup = soup_tables(db, selection, sessions)
        outcomes = outcome_frame(db, selection)
    scores = [score_sessions(sessions, trials, **vars(method)), score_soup(sessions, soup.decisions)]
    return Results(sessions, trials, pd.concat(scores, ignore_index=True), soup, outcomes)


def retests(db: Database, method: Method) -> dict[tuple[Any, ...], Retest | None]:
    """By protocol hash and whether simulated, from the latest children's baseline sessions, whatever the filters."""
    with db.reading():
        chosen = Selection(latest_with_baselines(db, RETEST_CHILDREN), baseline_only=True)
        if not chosen.children:
            return {}
        sessions, trials = session_frame(db, chosen), witch_frame(db, chosen, witch_trials.COLUMNS)
    scores = score_sessions(sessions, trials, calibration=method.calibration, errors=False)
    return {key: retest_from(rows) for key, rows in abilities(sessions, scores).groupby(["protocol_hash", "simulated"])}
