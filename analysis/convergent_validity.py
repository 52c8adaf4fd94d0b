"""Correlations between the tasks and any outside outcomes, with 95% intervals, with and without age.

Each child counts with their first finished session of each protocol, unless they had trained by then. An outcome counts
with the value nearest to the child's first session. Nearly every score rises with age, so two measures can correlate
for that reason alone. The partial correlation takes age and its square out of both. Intervals are by Fisher's z.
Measurement error lowers every correlation, so read them beside the reliabilities.
"""

import argparse
from itertools import combinations

import numpy as np
import pandas as pd
import study
from scipy import stats
from statsmodels.regression.linear_model import OLS

import fextask
from fextask import scoring

HEADLINES = {"witch-assess": "ability", "sides-assess": "sides_control", "span-assess": "span_capacity"}
FEWEST_CHILDREN = 10


def by_child(tables: study.Tables, arguments: argparse.Namespace) -> tuple[pd.DataFrame, pd.Series]:
    """A column for each measure and outcome, and the children's ages."""
    played = set(tables["sessions"]["protocol"])
    usual = [f"{protocol}:{measure}" for protocol, measure in HEADLINES.items() if protocol in played]
    names = arguments.measure or [*usual, *tables["outcomes"]["outcome"].unique()]
    outcomes = {}
    for name in names:
        values = scoring.outcome_values(tables, name)
        if len(values):
            outcomes[name] = values
    columns = {}
    firsts = []
    for name in (each for each in names if each not in outcomes):
        protocol, _, measure = name.rpartition(":")
        arguments.protocol = protocol or scoring.protocol_with(tables, measure)
        sessions = study.series(tables, arguments).query("status == 'complete'").drop_duplicates("child")
        firsts.append(sessions[sessions["trained"] == 0])
        scoring.require_comparable(firsts[-1], measure)
        scores = tables["scores"].loc[tables["scores"]["measure"] == measure, ["session", "seat", "value"]]
        columns[name if measure in columns else measure] = firsts[-1].merge(scores).set_index("child")["value"]
    if not columns or len(columns) + len(outcomes) < 2:
        raise fextask.FextaskError("This needs a task's measure, and another or an outcome. Name each with --measure.")
    children = pd.concat(firsts).groupby("child").agg(age=("age_months", "min"), played=("played", "min"))
    tested = pd.to_datetime(children["played"].str[:10])
    for name, values in outcomes.items():
        apart = (values["day"] - tested.reindex(values["child"]).to_numpy()).dt.days.abs()
        near = values.assign(apart=apart)[apart <= arguments.within_days].sort_values("apart", kind="stable")
        columns[name] = near.drop_duplicates("child").set_index("child")["value"]
    return pd.DataFrame(columns), children["age"]


def correlation(one: pd.Series, other: pd.Series, age: pd.Series | None = None) -> dict[str, float]:
    """Pearson's, or with `age` the partial one: that of what is left of each once age and its square are fitted."""
    columns = [one, other] if age is None else [one, other, age]
    rows = pd.concat(columns, axis=1).dropna().to_numpy(float)
    n = len(rows)
    unknown = {"r": np.nan, "ci_low": np.nan, "ci_high": np.nan, "n": n}
    if n < FEWEST_CHILDREN:
        return unknown
    terms = [np.ones(n)]
    if age is not None:
        centred_age = rows[:, 2] - rows[:, 2].mean()
        distinct_ages = len(np.unique(centred_age))
        if distinct_ages > 1:
            terms.append(centred_age)
        if distinct_ages > 2:  # with only two ages, the square adds nothing
            terms.append(centred_age**2)
    first = OLS(rows[:, 0], np.column_stack(terms)).fit()
    second = OLS(rows[:, 1], np.column_stack(terms)).fit()
    if min(first.resid.std(), second.resid.std()) < 1e-9:
        return unknown
    r = float(stats.pearsonr(first.resid, second.resid).statistic)
    # SciPy's own interval would not allow for the terms that were taken out.
    z = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12))
    half = stats.norm.ppf(0.975) / np.sqrt(first.df_resid - 2)
    return {"r": r, "ci_low": np.tanh(z - half), "ci_high": np.tanh(z + half), "n": n}


def main() -> None:
    parser = study.parser(__doc__)
    parser.add_argument(
        "--measure",
        action="append",
        metavar="[PROTOCOL:]NAME",
        help="a measure or an outside outcome; repeatable (default: each assessment's main measure, and every outcome)",
    )
    parser.add_argument("--within-days", type=int, default=90, help="how far an outcome may lie from the first session")
    arguments = parser.parse_args()
    scores, age = by_child(fextask.load(arguments.source, study=arguments.study), arguments)
    pairs = list(combinations(scores, 2))
    table = pd.DataFrame(
        {"one": one, "other": other, "age": label} | correlation(scores[one], scores[other], control)
        for one, other in pairs
        for label, control in (("left in", None), ("taken out", age))
    )
    if table["r"].isna().all():
        raise fextask.FextaskError(f"No two measures vary among the same {FEWEST_CHILDREN} children. Check --measure.")

    axes = study.plot(height=1.8 + 0.45 * len(pairs))
    for shift, marker, (label, rows) in zip((-0.15, 0.15), "os", table.groupby("age"), strict=True):
        places = np.arange(len(pairs)) + shift
        (dots,) = axes.plot(rows["r"], places, marker, label=f"age {label}")
        axes.hlines(places, rows["ci_low"], rows["ci_high"], color=dots.get_color())
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_yticks(range(len(pairs)), [f"{one} with {other}" for one, other in pairs], parse_math=False)
    axes.set(xlim=(-1, 1), ylim=(len(pairs) - 0.5, -0.5), xlabel="correlation, with its 95% interval")
    axes.figure.legend(frameon=False, loc="outside lower center", ncols=2)
    study.save("convergent_validity", table, axes, "convergent validity", arguments)


if __name__ == "__main__":
    study.run(main)
