"""Training against control, by intention to treat, adjusted for baseline, age and site.

Children count in the arm that they were allocated to, however much they trained. Baseline and outcome are the
study's first and last visits of the protocol. Missing outcomes are multiply imputed within each arm, which assumes that
they are missing at random; the complete-case result is given beside it.

--measure names any task's measure, or an outside outcome. Of an outcome's values, the one nearest to each of the two
visits counts, from its own half of the time between them.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import study
from matplotlib.axes import Axes
from scipy import stats

import fextask

IMPUTATIONS = 100
COVARIATE = "covariate "  # begins the name of its columns


def measured(tables: study.Tables, sessions: pd.DataFrame, measure: str) -> pd.DataFrame:
    scores = tables["scores"].loc[tables["scores"]["measure"] == measure, ["session", "seat", "value"]]
    found = sessions.merge(scores).dropna(subset="value")
    if found.empty:
        raise fextask.FextaskError(f'No session has a score for "{measure}" yet. If one should, check --measure.')
    return found


def _two_visits(tested: pd.DataFrame, what: str, baseline: str | None, outcome: str | None) -> tuple[str, str]:
    names = tested.sort_values("visit_number")["visit"].unique().tolist()
    if len(names) < 2 or not {baseline, outcome} <= {None, *names} or (baseline or names[0]) == (outcome or names[-1]):
        raise fextask.FextaskError(
            f"This needs allocated children and two visits of {what}, and there are: {', '.join(names) or 'none'}. "
            "Check --protocol, --baseline and --outcome."
        )
    return baseline or names[0], outcome or names[-1]


def _nearest_values(values: pd.DataFrame, visits: pd.DataFrame, names: tuple[str, str]) -> list[pd.Series]:
    """An outside outcome at each of the two visits, by child."""
    windows = [visits[visits["visit"] == name].set_index("child")[["opens", "closes"]] for name in names]
    first, last = (each.apply(pd.to_datetime).reindex(values["child"]).set_axis(values.index) for each in windows)
    later = values["day"] > first["closes"] + (last["opens"] - first["closes"]) / 2
    found = []
    for name, window, own in zip(names, (first, last), (~later, later), strict=True):
        days_out = np.maximum((window["opens"] - values["day"]).dt.days, (values["day"] - window["closes"]).dt.days)
        ranked = values.assign(days_out=days_out)[own].dropna(subset="days_out").sort_values("days_out", kind="stable")
        nearest = ranked.drop_duplicates("child").set_index("child")
        if outside := (nearest["days_out"] > 0).sum():
            print(f"{outside} values for {name} lie outside its window, by up to {nearest['days_out'].max():.0f} days.")
        found.append(nearest["value"])
    return found


def from_visits(
    tables: study.Tables, protocol: str | None, measure: str, baseline: str | None, outcome: str | None
) -> pd.DataFrame:
    """A row for every child who was allocated, whether or not they ever came. An outside outcome has no protocol."""
    visits, sessions = tables["visits"].dropna(subset="group"), tables["sessions"]
    tested = visits[[protocol in (None, *names.split(" + ")) for names in visits["protocols"]]]
    names = _two_visits(tested, protocol or "the study", baseline, outcome)
    if protocol is None:
        before, after = _nearest_values(study.outcome_values(tables, measure), visits, names)
    else:
        given = sessions[sessions["excluded_reason"].isna() & (sessions["protocol"] == protocol)]
        counted = measured(tables, given, measure)
        before, after = (counted[counted["visit"] == name].set_index("child")["value"] for name in names)
    children = visits.drop_duplicates("child").set_index("child")
    if waiting := (tested["visit"].eq(names[1]) & tested["status"].isin(["due", "upcoming"])).sum():
        print(f"The outcome visit has not closed for {waiting} children, so this is an interim look.")
    if moved := (children["group"] != children["first_group"]).sum():
        print(f"{moved} children were reallocated. They count in their first arm, unless you give --latest-arm.")
    return children[["group", "first_group", "site"]].assign(baseline=before, age=children["age_months"], outcome=after)


def from_allocation(tables: study.Tables, arguments: argparse.Namespace) -> pd.DataFrame:
    """For results from outside any study: baseline is a child's first, and the outcome their last."""
    if arguments.protocol is None:
        visits = study.outcome_values(tables, arguments.measure)
        arguments.simulated = bool(arguments.simulated or visits["simulated"].all())
        ages = tables["sessions"].groupby("child")["age_months"].min()
        visits = visits[visits["simulated"] == arguments.simulated].join(ages, on="child")
    else:
        visits = measured(tables, study.series(tables, arguments), arguments.measure)
    first = visits.drop_duplicates("child").set_index("child")
    last = visits[visits.duplicated("child")].drop_duplicates("child", keep="last").set_index("child")
    arms = pd.read_csv(
        arguments.allocation, dtype=str, keep_default_na=False, sep=None, engine="python", encoding="utf-8-sig"
    )
    arms = arms.rename(columns=lambda name: name.strip().lower()).apply(lambda cells: cells.str.strip())
    if not {"child", "group"} <= set(arms) or arms["child"].duplicated().any():
        raise fextask.FextaskError(
            "--allocation needs a CSV file with child, group and site, and a row for each child."
        )
    arms = arms.set_index("child").reindex(columns=["group", "site"]).fillna("")
    if unallocated := first.index.difference(arms.index).tolist():
        print(f"Left out, with no arm: {', '.join(unallocated)}")
    return pd.DataFrame(arms.assign(baseline=first["value"], age=first["age_months"], outcome=last["value"]))


def children_table(arguments: argparse.Namespace) -> pd.DataFrame:
    tables = fextask.load(arguments.source, study=arguments.study, covariates=bool(arguments.covariate))
    studies, covariates = tables["visits"]["study"].unique(), tables["covariates"]
    if len(study.outcome_values(tables, arguments.measure)):
        arguments.protocol, arguments.kind = None, "an outside outcome"
    else:
        arguments.protocol = arguments.protocol or study.protocol_with(tables, arguments.measure)
        games = tables["sessions"].loc[tables["sessions"]["protocol"] == arguments.protocol, "game"]
        arguments.kind = "the trained task" if (games == "witch").any() else "an untrained task"
    if arguments.allocation:
        children = from_allocation(tables, arguments)
    elif len(studies) == 1:
        if not arguments.study:  # again, now scored as the study's plan says
            tables = fextask.load(arguments.source, study=studies[0])
        children = from_visits(tables, arguments.protocol, arguments.measure, arguments.baseline, arguments.outcome)
        children["group"] = children["group" if arguments.latest_arm else "first_group"]
        arguments.simulated = bool(tables["visits"]["simulated"].any())
    else:
        raise fextask.FextaskError("Name a study with --study, or give the arms with --allocation FILE.")
    arms = children["group"].unique().tolist()
    if len(arms) != 2 or arguments.control not in arms:
        raise fextask.FextaskError(f"This compares two arms, one named by --control. There are: {', '.join(arms)}.")
    if (unmeasured := children["baseline"].isna()).all() and arguments.protocol:
        raise fextask.FextaskError("No child has a baseline score. Check --baseline and --measure.")
    if unmeasured.all():
        print("No child has a baseline value, so there is no adjustment for it.")
    elif unmeasured.any():
        print(f"{unmeasured.sum()} children have no baseline, and are given the mean.")
    for name in arguments.covariate:
        children = children.join(as_columns(covariates, name, children.index))
    return children


def as_columns(covariates: pd.DataFrame, name: str, children: pd.Index) -> pd.DataFrame:
    """A number, whose missing values get the mean, or a column for each of its words but the first."""
    own = covariates[[each.casefold() == name.casefold() for each in covariates["covariate"]]]
    if own.empty:
        raise fextask.FextaskError(f'There is no covariate "{name}". An export has them only with --covariates.')
    own = own.set_index("child")
    if own["number"].notna().all():
        return own["number"].reindex(children).to_frame(f"{COVARIATE}{name}")
    words = own["value"].str.casefold().reindex(children).fillna("(missing)")
    print(f'"{name}" is taken as {words.nunique()} categories.')
    return pd.get_dummies(words, prefix=f"{COVARIATE}{name}", drop_first=True)


def regress(design: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray, float, int]:
    """Coefficients, their covariance over the residual variance, that variance, and its degrees of freedom."""
    coefficients, _, rank, _ = np.linalg.lstsq(design, outcome, rcond=None)
    df = len(outcome) - int(rank)
    if df < 2:
        raise fextask.FextaskError("Too few children in an arm have an outcome. Collect more before analysing.")
    return (
        coefficients,
        np.linalg.pinv(design.T @ design),
        float(np.sum((outcome - design @ coefficients) ** 2) / df),
        df,
    )


def _for_imputing(covariates: np.ndarray, sites: int, seen: np.ndarray) -> np.ndarray:
    """A site with no outcome in this arm is taken to be like the arm's other sites, on average."""
    design, shares = covariates.copy(), covariates[seen, -sites:].sum(axis=0) / max(seen.sum(), 1)
    design[design[:, -sites:] @ shares == 0, -sites:] = shares
    return design


def effect(children: pd.DataFrame, trained: np.ndarray, imputations: int) -> dict[str, float]:
    """ANCOVA, pooled over imputations by Rubin's rules with Barnard and Rubin's degrees of freedom."""
    numbers = children[["baseline", "age", *children.filter(like=COVARIATE)]].astype(float)
    sites = pd.get_dummies(children["site"]).to_numpy(float)
    covariates = np.column_stack([numbers.fillna(numbers.mean()).fillna(0), sites])
    outcome, rng = children["outcome"].to_numpy(float), np.random.default_rng(0)
    missing, estimates, variances = np.isnan(outcome), [], []
    for _ in range(imputations if missing.any() else 1):
        filled = outcome.copy()
        for arm in (each for each in (trained, ~trained) if (each & missing).any()):
            known = _for_imputing(covariates, sites.shape[1], arm & ~missing)
            fitted, shape, variance, df = regress(known[arm & ~missing], outcome[arm & ~missing])
            variance *= df / rng.chisquare(df)
            drawn = rng.multivariate_normal(fitted, variance * shape, check_valid="ignore")
            filled[arm & missing] = rng.normal(known[arm & missing] @ drawn, np.sqrt(variance))
        fitted, shape, variance, df = regress(np.column_stack([trained, covariates]), filled)
        estimates.append(fitted[0])
        variances.append(variance * shape[0, 0])
    between = np.var(estimates, ddof=1) * (1 + 1 / imputations) if missing.any() else 0
    error, value = np.sqrt(np.mean(variances) + between), float(np.mean(estimates))
    lost = between / error**2
    freedom = 1 / (lost**2 / (imputations - 1) + (df + 3) / ((df + 1) * df * (1 - lost))) if between else df
    half = stats.t.ppf(0.975, freedom) * error
    p = 2 * stats.t.sf(abs(value) / error, freedom)
    return {
        "effect": value,
        "ci_low": value - half,
        "ci_high": value + half,
        "p": p,
        "n": len(outcome),
        "imputed": missing.sum(),
    }


def main() -> None:
    parser = study.parser(__doc__)
    parser.add_argument(
        "--allocation", type=Path, help="without a study: a CSV file with child, group and site, for every child"
    )
    parser.add_argument("--baseline", metavar="VISIT")
    parser.add_argument("--outcome", metavar="VISIT")
    parser.add_argument(
        "--latest-arm", action="store_true", help="for a reallocation that only put right a typing error"
    )
    parser.add_argument("--control", default="control", help="the control arm's name")
    parser.add_argument("--measure", default="ability", help="any task's measure, or an outside outcome")
    parser.add_argument(
        "--covariate", action="append", default=[], metavar="NAME", help="adjust for it too; repeatable"
    )
    parser.set_defaults(protocol=None)
    arguments = parser.parse_args()
    children = children_table(arguments)
    rows = [
        {"analysis": name} | effect(these, (these["group"] != arguments.control).to_numpy(), IMPUTATIONS)
        for name, these in (("intention to treat", children), ("complete cases", children.dropna(subset="outcome")))
    ]
    title = f"training minus control, on {arguments.kind} ({arguments.measure})"
    study.save("training_effect", pd.DataFrame(rows), figure(children, arguments.measure), title, arguments)


def figure(children: pd.DataFrame, measure: str) -> Axes:
    axes, has_baseline = study.plot(), children["baseline"].notna().any()
    for marker, (group, arm) in zip("os", children.groupby("group"), strict=True):
        across = arm["baseline" if has_baseline else "age"]
        axes.plot(across, arm["outcome"], marker, alpha=0.7, label=str(group).replace("$", r"\$"))
    if has_baseline:
        axes.axline((children["baseline"].mean(),) * 2, slope=1, color="grey", linewidth=0.8, label="no change")
    axes.set_xlabel(f"{measure} at baseline" if has_baseline else "age in months", parse_math=False)
    axes.set_ylabel(f"{measure} afterwards", parse_math=False)
    axes.legend(frameon=False)
    return axes


if __name__ == "__main__":
    study.run(main)
