"""Split-half and retest reliability of every measure, overall and within age bands. Only Clumsy Witch is split."""

import pandas as pd
import study

import fextask
from fextask import scoring


def retest(sessions: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """For the other tasks: ICC(2,1) between each child's first two complete sessions."""
    finished = sessions[sessions["status"] == "complete"]
    numbered = finished.assign(number=finished.groupby("child").cumcount()).query("number < 2")
    first_age_years = numbered.groupby("child")["age_months"].transform("first") / 12
    years = (first_age_years - 1) // 2 * 2 + 1  # the start of a band of two years: 5, 7, 9 and so on
    banded = numbered.assign(ages=years.map(lambda low: f"{low:.0f} to {low + 1:.0f}", na_action="ignore"))
    values = pd.concat([numbered.assign(ages="all"), banded]).merge(
        scores.drop(columns="child"), on=["session", "seat"]
    )
    rows = []
    for (measure, ages), own in values.groupby(["measure", "ages"]):
        found = scoring.icc(own.pivot(index="child", columns="number", values="value"))
        if found.n >= 10:
            rows.append([measure, "retest", ages, found.value, found.ci_low, found.ci_high, found.n])
    return pd.DataFrame(rows, columns=["measure", "method", "ages", "value", "ci_low", "ci_high", "n"])


def main() -> None:
    parser = study.parser(__doc__)
    parser.add_argument("--permutations", type=int, default=200)
    arguments = parser.parse_args()
    tables = fextask.load(arguments.source, study=arguments.study)
    sessions = study.series(tables, arguments)
    if sessions["game"].iloc[0] == "witch":
        table = scoring.reliability(sessions, tables["witch_trials"], permutations=arguments.permutations)
    else:
        table = retest(sessions, tables["scores"])
    table = table[table["measure"].isin(study.poolable(sessions, list(table["measure"].unique())))]
    table = table.dropna(subset="value").sort_values(["measure", "method", "ages"])
    if table.empty:
        raise fextask.FextaskError(
            "Reliability needs complete sessions from at least 10 children, or two each for a retest."
        )

    overall = table[table["ages"] == "all"]
    order = list(overall.groupby("measure")["value"].mean().sort_values().index)
    axes = study.plot(height=1.5 + 0.24 * len(order))
    for shift, (method, rows) in zip((-0.15, 0.15), overall.groupby("method"), strict=False):
        places = rows["measure"].map(order.index) + shift
        (dots,) = axes.plot(rows["value"], places, "o" if shift < 0 else "s", markersize=4, label=method)
        axes.hlines(places, rows["ci_low"], rows["ci_high"], color=dots.get_color(), linewidth=1)
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set(xlim=(-1, 1), xlabel="reliability, with its 95% interval", yticks=range(len(order)), yticklabels=order)
    axes.legend(frameon=False, loc="upper left")
    study.save("reliability", table, axes, f"reliability on {arguments.protocol}, all ages", arguments)


if __name__ == "__main__":
    study.run(main)
