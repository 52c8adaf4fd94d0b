"""Means by condition, or by witch in Witches' Soup, with contrasts within children.

Each child counts once, with the mean of their finished sessions. A contrast is a paired t test, and p_holm allows for
all the contrasts on the same measure. The figure's intervals are of the means, so judge a difference by its contrast.
"""

import argparse
from fnmatch import fnmatchcase
from itertools import chain, combinations

import numpy as np
import pandas as pd
import study
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

import fextask
from fextask.wording import counted

# For each game: the exported table, the column that it is split by, and its measures.
TABLES = {
    "witch": ("conditions", "condition", ["accuracy", "median_move_rt_ms", "switch_cost_ms", "switch_cost_accuracy"]),
    "soup": ("soup_witches", "character", ["call_rate", "call_rate_change", "trust"]),
}
FEWEST_CHILDREN = 3


def by_child(tables: study.Tables, arguments: argparse.Namespace) -> dict[str, pd.DataFrame]:
    """For each measure, a row for each child and a column for each condition."""
    sessions = study.series(tables, arguments)
    finished = sessions[sessions["status"] == "complete"]
    if len(finished) < len(sessions):
        unfinished = len(sessions) - len(finished)
        print(f"{counted(unfinished, 'unfinished session is', 'unfinished sessions are')} left out.")
    name, by, measures = TABLES.get(sessions["game"].iloc[0], TABLES["witch"])
    measures = study.poolable(finished, measures)
    rows = tables[name].merge(finished[["session", "seat"]])
    found = {each: rows.pivot_table(each, "child", by) for each in measures if rows[each].notna().any()}
    if name == "soup_witches" and rows[by].nunique() < 2:
        raise fextask.FextaskError("This compares the witches of a table. To compare blocks, use soup_models.py.")
    if rows[by].nunique() < 2 or rows["child"].nunique() < FEWEST_CHILDREN:
        raise fextask.FextaskError(
            f"This needs {FEWEST_CHILDREN} children who finished a protocol with several conditions. Check --protocol."
        )
    return found


def estimate(values: pd.Series) -> dict[str, float]:
    """The mean with its 95% interval, and the p value against 0."""
    values = values.dropna()
    low = high = p = np.nan
    if len(values) > 1:
        sample = DescrStatsW(values.to_numpy(float))
        low, high = sample.tconfint_mean()
        if sample.std_mean > 0:
            _, p, _ = sample.ttest_mean()
    return {"value": values.mean(), "ci_low": low, "ci_high": high, "p": p, "n": len(values)}


def holm(p: pd.Series) -> pd.Series:
    """Contrasts without a p value do not count."""
    tested = p.dropna()
    if tested.empty:
        return tested
    _, adjusted, _, _ = multipletests(tested, method="holm")
    return pd.Series(adjusted, index=tested.index)


def side(scores: pd.DataFrame, pattern: str) -> pd.Series:
    """Each child's mean over the conditions that match. A child who lacks one of them has none."""
    names = [pattern] if pattern in scores else [name for name in scores if fnmatchcase(str(name), pattern)]
    return scores[names].mean(axis=1, skipna=False)


def results(measures: dict[str, pd.DataFrame], pairs: list[list[str]] | None) -> pd.DataFrame:
    known = sorted({str(name) for scores in measures.values() for name in scores})
    for pattern in chain.from_iterable(pairs or []):
        if not any(name == pattern or fnmatchcase(name, pattern) for name in known):
            raise fextask.FextaskError(f'No condition matches "{pattern}". There are: {", ".join(known)}.')
    parts = []
    for measure, scores in measures.items():
        means = pd.DataFrame([{"what": name} | estimate(scores[name]) | {"p": np.nan} for name in scores])
        contrasts = pd.DataFrame(
            {"what": f"{first} minus {second}"} | estimate(side(scores, first) - side(scores, second))
            for first, second in pairs or combinations(known, 2)
        )
        contrasts["p_holm"] = holm(contrasts["p"])
        parts += [means.assign(measure=measure, kind="mean"), contrasts.assign(measure=measure, kind="contrast")]
    return pd.concat(parts, ignore_index=True)[
        ["measure", "what", "value", "ci_low", "ci_high", "p_holm", "n", "p", "kind"]
    ]


def main() -> None:
    parser = study.parser(__doc__)
    parser.set_defaults(protocol=None)
    parser.add_argument(
        "--compare",
        nargs=2,
        action="append",
        metavar=("A", "B"),
        help="in place of every pair: two conditions, or patterns with * for the mean of several; it can be repeated",
    )
    parser.add_argument(
        "--measure", help="for the figure (default: the switch cost if there is one, or else the first)"
    )
    arguments = parser.parse_args()
    tables = fextask.load(arguments.source, study=arguments.study)
    if arguments.protocol is None:
        played = sorted(tables["sessions"]["protocol"].unique())
        if len(played) != 1:
            raise fextask.FextaskError(f"Name one with --protocol. There are: {', '.join(played) or 'none'}.")
        arguments.protocol = played[0]
    measures = by_child(tables, arguments)
    drawn = arguments.measure or ("switch_cost_ms" if "switch_cost_ms" in measures else next(iter(measures)))
    if drawn not in measures:
        raise fextask.FextaskError(f"--measure must be one of: {', '.join(measures)}.")
    table = results(measures, arguments.compare)

    axes = study.plot()
    scores = measures[drawn]
    means = table.query("measure == @drawn and kind == 'mean'")
    places = np.arange(len(scores.columns))
    axes.plot(places, scores.to_numpy().T, color="grey", alpha=0.25, linewidth=0.8, marker=".")
    axes.errorbar(
        places, means["value"], means["ci_high"] - means["value"], fmt="o", color="#553c8b", linewidth=2.5, zorder=3
    )
    axes.set_xticks(places, [str(name) for name in scores], parse_math=False)
    axes.set(ylabel=drawn, xlim=(-0.5, len(places) - 0.5), xlabel="each child, and the mean with its 95% interval")
    study.save("conditions", table, axes, f"{arguments.protocol}, {len(scores)} children", arguments)


if __name__ == "__main__":
    study.run(main)
