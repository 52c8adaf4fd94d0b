"""The functions behind `fextask.load` and `fextask.simulate`."""

import os
import warnings
from contextlib import nullcontext
from pathlib import Path

import pandas as pd

from fextask.errors import DataError
from fextask.exports import frames
from fextask.files.sealing import is_sealed, passphrase_from_environment
from fextask.sessions.simulated import cohort
from fextask.stages.virtual.population import Population
from fextask.store.address import is_address, parse_address
from fextask.store.database import Database, scratch_database
from fextask.store.merge.pool import Pool
from fextask.store.merge.sync import pooled_copy
from fextask.store.read_only_copy import unsealed_copy
from fextask.tasks.protocols import load_protocol


def load(
    source: str | os.PathLike[str], *, study: str | None = None, covariates: bool = False, passphrase: str | None = None
) -> dict[str, pd.DataFrame]:
    """The tables of a database file, a PostgreSQL URL, or a folder that `fextask export --format csv` wrote, by name.

    They have the columns of the codebook, and no names or birth dates. A database gives what `export --all`
    does, so no child without research consent: tell simulated ones by `sessions["simulated"]`, and guests
    by an empty `child`. `study` keeps one study's rows, and scores a database as that study's plan says.
    A database's table of covariates is empty unless `covariates` is true. A pool never has any.
    A sealed backup or study file needs its `passphrase`, which is otherwise taken from $FEXTASK_PASSPHRASE.
    """
    if is_address(named := os.fspath(source)):
        with Pool(parse_address(named), write=False) as pool, pooled_copy(pool, warnings.warn) as copy:
            return frames.from_database(copy, study)
    path = Path(source).expanduser()
    if path.is_dir():
        tables = frames.from_export(path)
        return tables if study is None else frames.only_study(tables, study)
    opening = unsealed_copy(path, passphrase or passphrase_from_environment()) if is_sealed(path) else nullcontext(path)
    with opening as plain, Database(plain, write=False) as db:
        return frames.from_database(db, study, covariates)


def simulate(
    protocol: str | os.PathLike[str],
    *,
    children: int,
    sessions: int = 1,
    seed: int = 0,
    day_to_day: bool = False,
    learning: float = 0.0,
    population: str = "plain",
) -> dict[str, pd.DataFrame]:
    """The tables that `load` would give after `fextask simulate`. Nothing is stored.

    One seed gives the same children, whatever the protocol. With `population="varied"` they are five to ten, are taxed
    by harder trials, may not learn a rule, drift off, gain from practice, and always change from day to day.
    """
    if children < 1 or sessions < 1:
        raise DataError(f"Cannot simulate {children} children for {sessions} sessions. Give at least 1 of each.")
    if population not in tuple(Population):
        raise DataError(f'There is no population "{population}". Choose {" or ".join(Population)}.')
    with scratch_database() as db:
        loaded, drift = load_protocol(os.fspath(protocol)), cohort.Drift(day_to_day, learning)
        list(cohort.simulate(db, loaded, children, sessions, seed, drift, Population(population)))
        return frames.from_database(db)
