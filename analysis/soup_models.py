"""Witches' Soup for a group: what bluffs and calls depend on, and how they go with executive functions.

Each child counts with their first finished session. Bluffs (on free turns) and calls are modelled trial by trial, by
logistic regression on age, condition and the cues. Standard errors come from leaving out one child at a time.
The children's scores are then correlated with their executive-function scores, with age taken out.
"""

import argparse
import warnings

import numpy as np
import pandas as pd
import study
from convergent_validity import HEADLINES, correlation
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special, stats
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

import fextask
from fextask import scoring
from fextask.tasks.soup.data.weights import cues
from fextask.wording import counted

FEWEST_CHILDREN = 10
SOUP_MEASURES = ("bluff_rate", "dprime", "tell_weight", "reputation_weight", "stake_weight")
AGE, INTERCEPT = "age (a year)", "on average"
_LARGEST_LOG_ODDS = 15  # beyond this, some kind of trial always had the same answer


def trials_of(tables: study.Tables, arguments: argparse.Namespace) -> dict[str, pd.DataFrame]:
    """For "bluff" and for "call", a row for each chance of one, with `did`."""
    played = study.series(tables, arguments)
    if played["game"].iloc[0] != "soup":
        raise fextask.FextaskError(f"{arguments.protocol} is not Witches' Soup. Check --protocol.")
    sessions = played.query("status == 'complete'").drop_duplicates("child").dropna(subset="age_months")
    if left_out := played["child"].nunique() - len(sessions):
        print(f"Left out, with no finished session or no age: {counted(left_out, 'child', 'children')}.")
    if len(sessions) < FEWEST_CHILDREN:
        raise fextask.FextaskError(f"This needs {FEWEST_CHILDREN} children with an age who finished the protocol.")
    rows = tables["soup_decisions"].query("spoiled != 1").merge(sessions[["session", "seat", "age_months"]])
    if rows["balanced"].isna().all():
        raise fextask.FextaskError("This export is from an earlier version, and lacks the conditions. Export again.")
    rows = rows.assign(age=rows["age_months"] / 12, condition=rows["condition"].fillna("all"))
    throws, judged = rows.query("kind == 'throw' and free == 1"), rows.query("kind == 'judge'")
    found = {
        "bluff": throws.assign(did=throws["bluff"] == "voluntary"),
        "call": judged.assign(did=judged["choice"] == "call"),
    }
    return {outcome: each for outcome, each in found.items() if len(each)}


def terms_of(outcome: str, trials: pd.DataFrame) -> pd.DataFrame:
    """Every term is centred, so that each effect is the average over the others. Terms that never vary are dropped."""
    columns = [trials[name].to_numpy(float) for name in ("tell", "seen_bluffs", "seen_throws", "own_cauldron")]
    terms = pd.DataFrame(cues(*columns), columns=["tell", "record", "own cauldron"], index=trials.index)
    if outcome == "bluff":
        terms = terms[["own cauldron"]]
    elif trials.groupby(["child", "condition"])["about_seat"].nunique().max() < 2:
        terms = terms.drop(columns="record")  # there is no other player to compare her with
    first, *others = sorted(trials["condition"].unique())
    for name in others:
        terms[f"{name} minus {first}"] = trials["condition"] == name
    terms = terms.loc[:, terms.nunique() > 1].astype(float)
    terms -= terms.mean()
    if trials["age"].nunique() > 1:
        age = trials["age"] - trials.groupby("child")["age"].first().mean()
        terms = terms.assign(**{AGE: age}, **{f"{name}, by age": terms[name] * age for name in terms})
    return terms.assign(**{INTERCEPT: 1.0})


def model(outcome: str, trials: pd.DataFrame) -> pd.DataFrame:
    """Each term's log-odds for the population, with its 95% interval and p value."""
    terms = terms_of(outcome, trials)
    estimates = _with_and_without_each_child(terms, trials)
    while (largest := estimates.drop(columns=INTERCEPT).abs().max()).max() > _LARGEST_LOG_ODDS:
        name = str(largest.idxmax())
        print(f'The model of {outcome}s leaves out "{name}": on one side of it, nearly every answer was the same.')
        terms = terms.drop(columns=[name, f"{name}, by age"], errors="ignore")
        estimates = _with_and_without_each_child(terms, trials)
    value, without_one = estimates.to_numpy()[0], estimates.to_numpy()[1:]
    n = len(without_one)
    error = np.sqrt((n - 1) * without_one.var(axis=0))
    if np.linalg.matrix_rank(terms.to_numpy()) < len(value) or trials["did"].nunique() < 2:
        print(f"The model of {outcome}s cannot be fitted: the answers never vary, or two terms always go together.")
        value = error = np.full(len(value), np.nan)
    half = stats.t.ppf(0.975, n - 2) * error
    table = {"log_odds": value, "ci_low": value - half, "ci_high": value + half}
    p = 2 * stats.t.sf(np.abs(value / error), n - 2)
    return pd.DataFrame(
        {"outcome": outcome, "term": terms.columns, **table, "p": p, "children": n, "trials": len(trials)}
    )


def _with_and_without_each_child(terms: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """The first row is from everybody, and each other row lacks one child.

    How long a game lasts depends on what the child does. So each child weighs the same in each condition.
    """
    weights = 1 / trials.groupby(["child", "condition"])["did"].transform("size").to_numpy(float)
    design, did, child = terms.to_numpy(), trials["did"].to_numpy(float), trials["child"].to_numpy()

    def fitted(rows: np.ndarray) -> np.ndarray:
        regression = GLM(did[rows], design[rows], Binomial(), var_weights=weights[rows])
        with warnings.catch_warnings(action="ignore"):  # the caller finds a perfect fit by its size
            return np.asarray(regression.fit().params)

    everybody = np.ones(len(did), bool)
    return pd.DataFrame(
        [fitted(everybody), *(fitted(child != each) for each in np.unique(child))], columns=terms.columns
    )


def draw_by_age(axes: Axes, outcome: str, trials: pd.DataFrame, fit: pd.DataFrame) -> None:
    """Each child's share, and the mean of the model's chances if their trials had been played at each age."""
    log_odds = fit.set_index("term")["log_odds"]
    terms = terms_of(outcome, trials)[log_odds.index]
    plain = terms[[name for name in terms.columns if name != AGE and not name.endswith(", by age")]]
    mean_age = trials.groupby("child")["age"].first().mean()
    ages = np.linspace(trials["age"].min(), trials["age"].max(), 20)
    slopes = log_odds.reindex([AGE if name == INTERCEPT else f"{name}, by age" for name in plain]).fillna(0)
    for condition, own in trials.groupby("condition"):
        children = own.groupby("child")[["age", "did"]].mean()
        (dots,) = axes.plot(children["age"], children["did"], "o", alpha=0.4, markersize=4, label=str(condition))
        at_mean_age, a_year = (
            plain.loc[own.index].to_numpy() @ each.to_numpy() for each in (log_odds[plain.columns], slopes)
        )
        curve = [special.expit(at_mean_age + a_year * (age - mean_age)).mean() for age in ages]
        axes.plot(ages, curve, color=dots.get_color(), linewidth=2)
    axes.set(xlabel="age in years", ylabel=f"share of chances on which the child {outcome}ed", ylim=(-0.03, 1.03))
    axes.spines[["top", "right"]].set_visible(False)


def relations(tables: study.Tables, sessions: pd.DataFrame, simulated: bool) -> pd.DataFrame:
    """With each task's first finished assessment, unless the child had trained by then."""

    def scores_of(chosen: pd.DataFrame, measure: str) -> pd.Series:
        scores = tables["scores"].loc[tables["scores"]["measure"] == measure, ["session", "seat", "value"]]
        return chosen[["child", "session", "seat"]].merge(scores).set_index("child")["value"]

    age, rows = sessions.set_index("child")["age_months"], []
    for protocol, measure in HEADLINES.items():
        given = tables["sessions"].query("protocol == @protocol and simulated == @simulated and child.notna()")
        if given.empty:
            continue
        series = scoring.session_series(tables, protocol, None, simulated, None)
        executive = scores_of(
            series.query("status == 'complete'").drop_duplicates("child").query("trained == 0"), measure
        )
        for own in SOUP_MEASURES:
            rows.append({"soup": own, "executive": measure} | correlation(scores_of(sessions, own), executive, age))
    return pd.DataFrame(rows, columns=["soup", "executive", "r", "ci_low", "ci_high", "n"]).dropna(subset="r")


def save_relations(table: pd.DataFrame, arguments: argparse.Namespace) -> None:
    axes = study.plot(height=1.5 + 0.3 * len(table))
    places = np.arange(len(table))
    axes.plot(table["r"], places, "o", color="#553c8b")
    axes.hlines(places, table["ci_low"], table["ci_high"], color="#553c8b")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_yticks(places, table["soup"] + " with " + table["executive"])
    axes.set(xlim=(-1, 1), ylim=(len(table) - 0.5, -0.5), xlabel="correlation with age taken out, and its 95% interval")
    study.save("soup_and_executive_functions", table, axes, "Soup and executive functions", arguments)


def main() -> None:
    parser = study.parser(__doc__)
    parser.set_defaults(protocol="soup-brief")
    arguments = parser.parse_args()
    tables = fextask.load(arguments.source, study=arguments.study)
    trials = trials_of(tables, arguments)
    fits = {outcome: model(outcome, each) for outcome, each in trials.items()}

    figure = Figure(figsize=(9, 4.5), layout="constrained")
    panels = figure.subplots(1, len(trials), squeeze=False)[0]
    for axes, outcome in zip(panels, trials, strict=True):
        draw_by_age(axes, outcome, trials[outcome], fits[outcome])
    every = pd.concat(trials.values())
    if every["condition"].nunique() > 1:
        for text in panels[0].legend(frameon=False).get_texts():
            text.set_parse_math(False)
    sessions = every.drop_duplicates("child")
    title = f"{arguments.protocol}, {len(sessions)} children"
    study.save("soup_models", pd.concat(fits.values()), panels[0], title, arguments)

    related = relations(tables, sessions, arguments.simulated)
    if related.empty:
        needed = f"{FEWEST_CHILDREN} children who, before any training, also took one of: {', '.join(HEADLINES)}"
        print(f"No relation to executive functions is given. It needs {needed}.")
    else:
        save_relations(related, arguments)
    print("The p values and intervals are each for one test. No measure is a score of honesty or of theory of mind.")


if __name__ == "__main__":
    study.run(main)
