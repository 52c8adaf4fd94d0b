"""How many children a planned two-arm study needs, for any measure or outside outcome.

Power depends on how well the baseline predicts the outcome. That correlation comes from --retest, or from children who
were measured twice: a pilot's, if you name a source, or else simulated ones who vary from day to day. For `ability`,
the children are also scored on a half and a quarter of their trials, to show what a shorter form would cost.
"""

import argparse
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import study
from scipy import stats

import fextask
from fextask import scoring
from fextask.studies.effects.table import DEFAULT_MEASURE

SHARES = (0.25, 0.5)
FEWEST_CHILDREN = 10
WANTED = 0.8
MOST_CHILDREN = 10_000
CHILDREN = (10, 20, 30, 45, 60, 90, 120, 180, 270, 400)
CLUSTERS = (3, 4, 6, 8, 10, 15, 20, 30)


class Form(NamedTuple):
    trials: float
    retest: float
    effect: float  # in SDs of the outcome, as this form measures it


def parse_arguments() -> argparse.Namespace:
    parser = study.parser(__doc__, source_optional=True)
    parser.add_argument("--measure", help="any task's measure, or an outside outcome. Default: the protocol's first")
    parser.add_argument("--effect", type=float, default=0.3, help="in SDs of the full form's baseline scores")
    parser.add_argument("--retest", type=float, help="the correlation of baseline with outcome, if you know it")
    parser.add_argument("--dropout", type=float, default=0.0, help="the share who will have no outcome, such as 0.15")
    parser.add_argument("--cluster-size", type=int, default=1, help="children in a class, if classes are allocated")
    parser.add_argument("--icc", type=float, help="the share of the variance that lies between classes")
    parser.add_argument("--sites", type=int, default=1, help="schools, each with both arms")
    parser.add_argument("--covariates", type=int, default=1, help="terms beside baseline and site. Default: 1, for age")
    parser.add_argument("--pool", type=int, default=200, help="how many children to simulate")
    parser.set_defaults(protocol=None)
    arguments = parser.parse_args()
    if arguments.cluster_size > 1 and arguments.icc is None:
        raise fextask.FextaskError("Whole classes need --icc too. Try a few values, such as 0.05 and 0.15.")
    return arguments


def pairs_of(values: pd.DataFrame) -> pd.DataFrame:
    """Each child's first two values, in the columns 0 and 1."""
    numbered = values.dropna(subset="value").assign(number=lambda rows: rows.groupby("child").cumcount())
    pairs = numbered.pivot_table("value", "child", "number").reindex(columns=[0, 1]).dropna()
    if len(pairs) < FEWEST_CHILDREN or not pairs.std().all():
        raise fextask.FextaskError(
            f"This needs at least {FEWEST_CHILDREN} children with two values that vary, and {len(pairs)} have two. "
            "Check --measure and --protocol, or give the correlation yourself with --retest."
        )
    return pairs


def full_form(pairs: pd.DataFrame, trials: float, arguments: argparse.Namespace) -> Form:
    retest = stats.pearsonr(pairs[0], pairs[1])
    low, high = retest.confidence_interval()
    found = f"{retest.statistic:.2f} ({low:.2f} to {high:.2f})"
    print(f"In {len(pairs)} children, {arguments.measure} has a retest r of {found}.")
    return Form(trials, retest.statistic, arguments.effect * pairs[0].std() / pairs[1].std())


def forms(arguments: argparse.Namespace) -> Iterator[Form]:
    if arguments.retest is not None:
        yield Form(np.nan, arguments.retest, arguments.effect)
        return
    if arguments.source:
        tables = fextask.load(arguments.source, study=arguments.study)
    else:
        tables = fextask.simulate(
            arguments.protocol or study.DEFAULT_PROTOCOL, children=arguments.pool, sessions=2, day_to_day=True
        )
    if arguments.measure and len(values := scoring.outcome_values(tables, arguments.measure)):
        arguments.simulated = bool(values["simulated"].any())
        yield full_form(pairs_of(values), np.nan, arguments)
        return
    if arguments.measure and not arguments.source and arguments.measure not in set(tables["scores"]["measure"]):
        raise fextask.FextaskError(
            f'That protocol does not give "{arguments.measure}". Name one that does with --protocol. '
            "For an outside outcome, name a pilot's database or give --retest."
        )
    arguments.protocol = arguments.protocol or scoring.protocol_with(tables, arguments.measure or DEFAULT_MEASURE)
    sessions = study.series(tables, arguments)
    scores = sessions.merge(tables["scores"])
    arguments.measure = arguments.measure or scores["measure"].iloc[0]
    scores = scores[scores["measure"] == arguments.measure]
    scoring.require_comparable(scores, arguments.measure)
    full = pairs_of(scores)
    if arguments.measure == "ability":
        yield from (shorter_form(tables, sessions, full, share, arguments.effect) for share in SHARES)
    yield full_form(full, scores["n"].median(), arguments)


def shorter_form(tables: study.Tables, sessions: pd.DataFrame, full: pd.DataFrame, share: float, effect: float) -> Form:
    """Its scores shrink towards the prior, and a real effect shrinks with them."""
    trials = tables["witch_trials"]
    dropped = trials[trials["practice"] == 0].sample(frac=1 - share, random_state=0).index
    scores = sessions.merge(scoring.score_sessions(sessions, trials.drop(dropped), errors=False))
    scores = scores[scores["measure"] == "ability"]
    pairs = pairs_of(scores)
    shrinkage = np.sqrt(max(pairs[0].cov(pairs[1]), 0) / max(full[0].cov(full[1]), 1e-9))
    return Form(scores["n"].median(), pairs[0].corr(pairs[1]), effect * full[0].std() * shrinkage / pairs[1].std())


def tell_size_needed(form: Form, design: dict[str, Any], smallest: int) -> None:
    step = design["cluster_size"]
    which = f"With {form.trials:.0f} trials" if form.trials > 0 else "With that correlation"
    sizes = range(smallest, MOST_CHILDREN, step)
    place = bisect_left(sizes, WANTED, key=lambda per_arm: scoring.power(form.effect, per_arm, form.retest, **design))
    needed = f"{sizes[place]} children" if place < len(sizes) else f"more than {MOST_CHILDREN} children"
    print(f"{which}, a power of {WANTED:.0%} needs {needed} in each arm.")


def main() -> None:
    arguments = parse_arguments()
    size = arguments.cluster_size
    sites = arguments.sites
    sizes = [count * size for count in (CLUSTERS if size > 1 else CHILDREN) if count >= sites]
    large_enough = [each for each in sizes if each * (1 - arguments.dropout) > sites + arguments.covariates + 2]
    sizes = large_enough or sizes
    design = {
        "dropout": arguments.dropout,
        "cluster_size": size,
        "icc": arguments.icc or 0.0,
        "sites": sites,
        "covariates": arguments.covariates,
    }
    curves = []
    axes = study.plot()
    for form in forms(arguments):
        powers = [scoring.power(form.effect, per_arm, form.retest, **design) for per_arm in sizes]
        tell_size_needed(form, design, sizes[0])
        curve = pd.DataFrame({"trials": form.trials, "children_per_arm": sizes, "power": powers, "retest": form.retest})
        curves.append(curve.assign(clusters_per_arm=curve["children_per_arm"] // size) if size > 1 else curve)
        axes.plot(
            sizes, powers, "o-", label=f"{form.trials:.0f} trials" if form.trials > 0 else f"r = {form.retest:.2f}"
        )
    axes.axhline(WANTED, color="grey", linewidth=0.8)
    axes.set(xlabel="children allocated to each arm", ylabel="power at the 5% level", ylim=(0, 1.02))
    axes.legend(frameon=False)
    title = f"power for an effect of {arguments.effect} SD"
    if arguments.measure:
        title += f" in {arguments.measure}"
    if size > 1:
        title += f", classes of {size} with an ICC of {arguments.icc}"
    if arguments.dropout:
        title += f", {arguments.dropout:.0%} dropping out"
    study.save("sample_size", pd.concat(curves).dropna(axis="columns", how="all"), axes, title, arguments)


if __name__ == "__main__":
    study.run(main)
