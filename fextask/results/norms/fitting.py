"""Fit norms to the stored sessions."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from fextask import __version__
from fextask.errors import DataError, FextaskError
from fextask.play.protocol.base import JUDGED_PURPOSES
from fextask.results.loading import Results, load_results, load_sessions
from fextask.results.norms.comparing import WAY, unfit_for_norms
from fextask.results.norms.files import CHECKED, Band, Curves, NormsFile, clean_name
from fextask.results.over_time import counting
from fextask.stats.centiles import FEWEST_CHILDREN, fit_norms, fitted
from fextask.stats.device_kinds import LAPTOP, kind_names
from fextask.stats.grouped import Floats
from fextask.stats.method import Method
from fextask.stats.possible_scores import PossibleScores
from fextask.stats.rows import in_time_order
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.catalogue import TASKS
from fextask.wording import counted

FOLDS, MOST_BANDS, FEWEST_IN_BAND = 5, 4, 30


def fit_sample(
    db: Database, name: str, selection: Selection, method: Method, simulated: bool
) -> tuple[NormsFile, list[str]]:
    """For every protocol, kind of device and way of answering that has enough children.

    Also returns what was left out, and why.
    """
    name = clean_name(name)
    chosen = replace(selection, research_only=True, guests=False)
    results = load_results(db, chosen, replace(method, errors=False))
    sessions = counting(results.sessions)
    simulated = simulated or bool(len(sessions) and sessions["simulated"].all())
    sessions = sessions[(sessions["simulated"] == simulated) & sessions["purpose"].isin(JUDGED_PURPOSES)]
    sample, remarks = _usable(sessions[sessions["session"].isin(_first_sessions(db, chosen))], results.scores)
    curves: list[Curves] = []
    for _, own in sample.fillna({"accommodations": ""}).groupby(list(WAY)):
        first = own.iloc[0]
        what = " ".join(filter(None, [f"{first['protocol']} by {first['input']}", first["accommodations"]]))
        if first["device_kind"] != LAPTOP:
            what += f" on {kind_names(first['device_kind'])}"
        if len(own) < FEWEST_CHILDREN:
            remarks.append(f"No norms for {what}: there are only {counted(len(own), 'child', 'children')}.")
            continue
        for measure in TASKS[first["game"]].scoring.normed:
            try:
                curves.append(_curves(own, results, measure))
            except DataError as error:
                remarks.append(f"No norms for {measure} in {what}. {error}")
    if not curves:
        need = (
            f"The sample is too small. Norms need at least {FEWEST_CHILDREN} children with a birth date and research "
            "consent, who finished the same assessment in the same way, on one kind of device. Test more children."
        )
        raise FextaskError("\n".join([need, *remarks]))
    made = NormsFile(
        format="fextask norms 2" if all(each.device_kind == LAPTOP for each in curves) else "fextask norms 3",
        name=name,
        fitted=date.today(),
        version=__version__,
        simulated=simulated,
        curves=tuple(curves),
    )
    return made, remarks


def _first_sessions(db: Database, selection: Selection) -> pd.Series:
    """Each child's first complete one of each protocol, whatever days or study were chosen."""
    finished = counting(load_sessions(db, selection.whoever())).query("status == 'complete'")
    return in_time_order(finished).drop_duplicates(["child", "protocol_hash"])["session"]


def _usable(firsts: pd.DataFrame, scores: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    flags = scores.groupby(["session", "seat"])["flag"].first()
    reasons = pd.Series(
        [
            "it came after training" if row["trained"] else unfit_for_norms(row, flags[row["session"], row["seat"]])
            for row in firsts.to_dict("records")
        ],
        firsts.index,
        object,
    )
    left_out = [f"Left out: {counted(n, 'first session')}, as {why}." for why, n in reasons.value_counts().items()]
    return firsts[reasons.isna()], left_out


def _curves(sessions: pd.DataFrame, results: Results, measure: str) -> Curves:
    scores = results.scores[results.scores["measure"] == measure].drop(columns="child")
    rows = sessions.merge(scores, on=["session", "seat"]).dropna(subset="value")
    ages, values = rows["age_months"].to_numpy(float), rows["value"].to_numpy(float)
    # Every measure here has a best and a worst score. The sample shows which ones can be had.
    ends = {"floor": values.min(), "ceiling": values.max()} if len(values) else {}
    norms, first = fit_norms(ages, values, **ends), rows.iloc[0]
    return Curves(
        **{name: first[name] for name in ("protocol", *WAY, "measure", "calibration")},
        form=first["form"] if pd.notna(first["form"]) else None,
        unscored=len(sessions) - len(rows),
        norms=norms,
        held_out=tuple(_held_out(ages, values, norms.possible)),
    )


def _held_out(ages: Floats, values: Floats, possible: PossibleScores) -> Iterator[Band]:
    """Each child is placed by curves that were fitted without them. A tie that spans a percentile counts in part."""
    folds, below = np.empty(len(ages), int), np.empty((len(ages), len(CHECKED)))
    folds[np.argsort(ages, kind="stable")] = np.arange(len(ages)) % FOLDS
    for fold in range(FOLDS):
        out = folds == fold
        rest = fitted(ages[~out], values[~out], possible)
        lower, no_higher = rest.tie(np.clip(ages[out], rest.youngest, rest.oldest), values[out])
        width = np.maximum(no_higher - lower, 1e-9)
        below[out] = np.column_stack([np.clip((each - lower) / width, 0, 1) for each in CHECKED])
    cuts = np.quantile(ages, np.linspace(0, 1, min(MOST_BANDS, len(ages) // FEWEST_IN_BAND) + 1)[1:-1])
    bands = np.digitize(ages, cuts)
    for band in np.unique(bands):
        own = bands == band
        low, middle, high = (round(100 * float(share), 1) for share in below[own].mean(axis=0))
        yield Band(youngest=int(ages[own].min()), oldest=int(ages[own].max()), n=own.sum(), below=(low, middle, high))
