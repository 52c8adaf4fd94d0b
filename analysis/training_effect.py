"""Training against control, by intention to treat, adjusted for baseline, age and site.

Children count in the arm that they were allocated to, however much they trained. Classes that were allocated whole get
a random intercept. docs/reference/analysis.md gives the model and what it assumes.
"""

import argparse
from datetime import date
from itertools import cycle

import pandas as pd
import study
from matplotlib.axes import Axes

import fextask
from fextask import scoring
from fextask.studies.effects.table import DEFAULT_MEASURE


def parse_arguments() -> argparse.Namespace:
    parser = study.parser(__doc__)
    parser.add_argument("--measure", default=DEFAULT_MEASURE, help="any task's measure, or an outside outcome")
    parser.add_argument("--control", default="control", help="the control arm's name")
    parser.add_argument("--covariate", action="append", default=[], metavar="NAME", help="adjust for it; repeatable")
    parser.add_argument("--baseline", metavar="VISIT")
    parser.add_argument("--outcome", metavar="VISIT")
    parser.add_argument("--latest-arm", action="store_true", help="if a reallocation only put right a typing error")
    study.add_allocation(parser)
    parser.add_argument(
        "--outcomes-from", type=date.fromisoformat, metavar="YYYY-MM-DD", help="with --allocation: baselines end here"
    )
    parser.set_defaults(protocol=None)
    return parser.parse_args()


def children_table(arguments: argparse.Namespace) -> tuple[study.Tables, pd.DataFrame]:
    tables = fextask.load(arguments.source, study=arguments.study, covariates=bool(arguments.covariate))
    if arguments.allocation:
        return tables, scoring.allocated_children(
            tables,
            study.read_allocation(tables, arguments),
            arguments.measure,
            protocol=arguments.protocol,
            form=arguments.form,
            outcomes_from=arguments.outcomes_from,
            covariates=arguments.covariate,
            simulated=arguments.simulated,
            device_kind=arguments.device_kind,
        )
    names = tables["visits"]["study"].unique()
    if not arguments.study and len(names) == 1:
        # Again, now scored as the study's plan says.
        tables = fextask.load(arguments.source, study=names[0], covariates=bool(arguments.covariate))
    return tables, scoring.study_children(
        tables,
        arguments.measure,
        protocol=arguments.protocol,
        visits=(arguments.baseline, arguments.outcome),
        covariates=arguments.covariate,
        latest_arm=arguments.latest_arm,
        device_kind=arguments.device_kind,
    )


def main() -> None:
    arguments = parse_arguments()
    tables, children = children_table(arguments)
    effects = scoring.arm_effect(children, arguments.control)

    arguments.simulated = children.attrs["simulated"]
    protocol = children.attrs["protocol"]
    games = set(tables["sessions"].loc[tables["sessions"]["protocol"] == protocol, "game"])
    if not protocol:
        kind = "an outside outcome"
    elif "witch" in games:
        kind = "the trained task"
    else:
        kind = "an untrained task"
    title = f"{' or '.join(effects['arm'].unique())} minus {arguments.control}, on {kind} ({arguments.measure})"
    shown = ["arm", "analysis", "effect", "se", "ci_low", "ci_high", "df", "p", "n", "imputed", "clusters", "icc"]
    study.save("training_effect", effects, figure(children, arguments.measure), title, arguments, shown)


def figure(children: pd.DataFrame, measure: str) -> Axes:
    axes = study.plot()
    has_baseline = children["baseline"].notna().any()
    for marker, (group, arm) in zip(cycle("os^v"), children.groupby("group")):
        label = str(group).replace("$", r"\$")
        across = arm["baseline"] if has_baseline else [label] * len(arm)
        axes.plot(across, arm["outcome"], marker, alpha=0.7, label=label)
    if has_baseline:
        middle = children["baseline"].mean()
        axes.axline((middle, middle), slope=1, color="grey", linewidth=0.8, label="no change")
    axes.set_xlabel(f"{measure} at baseline" if has_baseline else "arm", parse_math=False)
    axes.set_ylabel(f"{measure} afterwards", parse_math=False)
    axes.figure.legend(frameon=False, loc="outside lower center", ncols=5)
    return axes


if __name__ == "__main__":
    study.run(main)
