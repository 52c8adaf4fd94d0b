"""Split-half and retest reliability of every measure, overall and within age bands."""

import study

import fextask
from fextask import scoring


def main() -> None:
    parser = study.parser(__doc__)
    parser.add_argument("--permutations", type=int, default=200)
    arguments = parser.parse_args()
    tables = fextask.load(arguments.source, study=arguments.study)
    table = scoring.reliability(
        study.series(tables, arguments), tables["witch_trials"], permutations=arguments.permutations
    )
    table = table.dropna(subset="value").sort_values(["measure", "method", "ages"])
    if table.empty:
        raise fextask.FextaskError("Reliability needs complete sessions from at least 10 children.")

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
