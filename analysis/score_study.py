"""Score a study: a row for each session, a column for each measure, and ability over each child's sessions."""

import study
from matplotlib.ticker import MaxNLocator

import fextask
from fextask import scoring


def main() -> None:
    parser = study.parser(__doc__)
    parser.add_argument("--trimming", default="anticipations")
    arguments = parser.parse_args()
    tables = fextask.load(arguments.source, study=arguments.study)
    sessions = study.series(tables, arguments)
    sessions = sessions.assign(number=sessions.groupby("child").cumcount() + 1)
    scores = scoring.score_sessions(sessions, tables["witch_trials"], trimming=arguments.trimming)
    ability = scores[scores["measure"] == "ability"].rename(columns={"value": "ability"})
    others = scores[scores["measure"] != "ability"].pivot_table("value", ["session", "seat"], "measure", sort=False)
    table = sessions[["child", "number", "age_months", "session", "seat"]].merge(
        ability[["session", "seat", "ability", "ci_low", "ci_high", "flag", "calibration"]]
    )
    table = table.merge(others.reset_index(), how="left").assign(trimming=arguments.trimming)
    table = table.merge(sessions[["session", "seat", "device_kind"]])  # compare times only within one kind

    axes = study.plot()
    for _, own in table.groupby("child"):
        axes.plot(own["number"], own["ability"], "o-", color="grey", alpha=0.4, markersize=3, linewidth=0.8)
    axes.plot(table.groupby("number")["ability"].mean(), "o-", color="purple", linewidth=2.5, label="mean")
    axes.set(xlabel="session", ylabel="ability (logits)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(frameon=False)
    study.save("score_study", table, axes, f"each child's ability on {arguments.protocol}", arguments)


if __name__ == "__main__":
    study.run(main)
