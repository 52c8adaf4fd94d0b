"""Training against control, by intention to treat, adjusted for baseline, age and site.

Children count in the arm that they were allocated to, however much they trained. Baseline and outcome are the
study's first and last visits of the protocol. Missing outcomes are multiply imputed within each arm, which assumes that
they are missing at random; the complete-case result is given beside it.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import study
from scipy import stats

import fextask

IMPUTATIONS = 100


def measured(tables: study.Tables, sessions: pd.DataFrame, measure: str) -> pd.DataFrame:
    scores = tables["scores"].loc[tables["scores"]["measure"] == measure, ["session", "seat", "value"]]
    found = sessions.merge(scores).dropna(subset="value")
    if found.empty:
        raise fextask.FextaskError(f'No session has a score for "{measure}" yet. If one should, check --measure.')
    return found


def from_visits(
    tables: study.Tables, protocol: str, measure: str, baseline: str | None, outcome: str | None
) -> pd.DataFrame:
    """A row for every child who was allocated, whether or not they ever came."""
    visits, sessions = tables["visits"].dropna(subset="group"), tables["sessions"]
    tested = visits[[protocol in names.split(" + ") for names in visits["protocols"]]]
    names = tested.sort_values("visit_number")["visit"].unique().tolist()
    if len(names) < 2 or not {baseline, outcome} <= {None, *names} or (baseline or names[0]) == (outcome or names[-1]):
        raise fextask.FextaskError(
            f"This needs allocated children and two visits of {protocol}, and there are: {', '.join(names) or 'none'}. "
            "Check --protocol, --baseline and --outcome."
        )
    counted = measured(
        tables, sessions[sessions["excluded_reason"].isna() & (sessions["protocol"] == protocol)], measure
    )
    before, after = (
        counted[counted["visit"] == name].set_index("child")["value"]
        for name in (baseline or names[0], outcome or names[-1])
    )
    children = visits.drop_duplicates("child").set_index("child")
    if waiting := (tested["visit"].eq(outcome or names[-1]) & tested["status"].isin(["due", "upcoming"])).sum():
        print(f"The outcome visit has not closed for {waiting} children, so this is an interim look.")
    if moved := (children["group"] != children["first_group"]).sum():
        print(f"{moved} children were reallocated. They count in their first arm, unless you give --latest-arm.")
    return children[["group", "first_group", "site"]].assign(baseline=before, age=children["age_months"], outcome=after)


def from_allocation(tables: study.Tables, arguments: argparse.Namespace) -> pd.DataFrame:
    """For sessions given outside any study: baseline is a child's first, and the outcome their last."""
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
    tables = fextask.load(arguments.source, study=arguments.study)
    studies = tables["visits"]["study"].unique()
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
    if (unmeasured := children["baseline"].isna()).all():
        raise fextask.FextaskError("No child has a baseline score. Check --baseline and --measure.")
    if unmeasured.any():
        print(f"{unmeasured.sum()} children have no baseline, and are given the mean.")
    return children


def regress(design: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray, float, int]:
    """Coefficients, their covariance over the residual variance, that variance, and its degrees of freedom."""
    coefficients, _, rank, _ = np.linalg.lstsq(design, outcome, rcond=None)
    df = len(outcome) - int(rank)
    if df < 2:
        raise fextask.FextaskError("Too few children in an arm have two sessions. Collect more before analysing.")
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
    numbers = children[["baseline", "age"]].astype(float)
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
    parser.add_argument("--measure", default="ability")
    arguments = parser.parse_args()
    children = children_table(arguments)
    rows = [
        {"analysis": name} | effect(these, (these["group"] != arguments.control).to_numpy(), IMPUTATIONS)
        for name, these in (("intention to treat", children), ("complete cases", children.dropna(subset="outcome")))
    ]
    axes = study.plot()
    for marker, (group, arm) in zip("os", children.groupby("group"), strict=True):
        axes.plot(arm["baseline"], arm["outcome"], marker, alpha=0.7, label=str(group).replace("$", r"\$"))
    axes.axline((children["baseline"].mean(),) * 2, slope=1, color="grey", linewidth=0.8, label="no change")
    axes.set(xlabel=f"{arguments.measure} at baseline", ylabel=f"{arguments.measure} afterwards")
    axes.legend(frameon=False)
    study.save("training_effect", pd.DataFrame(rows), axes, "training minus control, on the trained task", arguments)


if __name__ == "__main__":
    study.run(main)
