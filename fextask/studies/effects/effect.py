"""The effect of an arm: analysis of covariance, with a random intercept if the children are in clusters."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from fextask.errors import DataError, near_match
from fextask.stats.checking import numbers
from fextask.stats.grouped import Floats
from fextask.studies.effects.design import NOT_ADJUSTED_FOR, ROLES, Design, design_of, sites_are_clusters

_ICC_GRID = (1e-9, 0.02, 0.06, 0.15, 0.3, 0.6, 0.9, 0.999)


def arm_effect(children: pd.DataFrame, control: str = "control", tell: Callable[[str], object] = print) -> pd.DataFrame:
    """Each other arm minus the control, from a table with a row for each allocated child, as `study_children` gives.

    It needs `group` and `outcome`, and may have `baseline`, `site` and `cluster`. Every further column is a covariate:
    a number, or else a category. The model adjusts for baseline, site and covariates. Clusters get a random intercept,
    fitted by REML, and the arm is then tested on as many degrees of freedom as the clusters have left. If every site
    lies in one arm, the sites are the clusters.

    There are two rows for each arm. "intention to treat" is the mean effect in all `n` children. Its `imputed` children
    have no outcome, and count with the one that the model expects of them, in which each arm has its own slope on
    baseline. That assumes that outcomes are missing at random, and the standard error counts only those that were seen.
    A missing baseline or covariate gets the mean and an indicator. "complete cases" has only children with every value.
    """
    children = _checked(children, control)
    rows = []
    for arm in sorted(set(children["group"]) - {control}):
        pair = children[children["group"].isin([arm, control])]
        if sites_are_clusters(pair):
            tell("Every site lies in one arm, so the sites are taken as the clusters.")
            pair = pair.assign(cluster=pair["site"], site=None)
        tell(_accounted_for(pair))
        rows.append({"analysis": "intention to treat", **_estimate(pair, control), "arm": arm})
        try:
            complete = pair.dropna(subset=[name for name in pair if pair[name].notna().any()])
            rows.append({"analysis": "complete cases", **_estimate(complete, control), "arm": arm})
        except DataError as error:
            tell(f"The complete cases cannot be analysed. {error}")
    return pd.DataFrame(rows)


def _accounted_for(children: pd.DataFrame) -> str:
    """What the model adjusts for, and the counts that a participant flow needs."""
    terms = [str(name) for name in children if name not in NOT_ADJUSTED_FOR and children[name].nunique() > 1]
    lines = [f"Adjusted for: {', '.join(terms) or 'nothing'}."]
    for arm, own in children.groupby("group"):
        seen = own.dropna(subset="outcome")
        clusters = own["cluster"].nunique()
        of_clusters = f", in {seen['cluster'].nunique()} of {clusters} clusters" if clusters else ""
        lines.append(f"{arm}: {len(seen)} of {len(own)} children have an outcome{of_clusters}.")
    return "\n".join(lines)


def _checked(children: pd.DataFrame, control: str) -> pd.DataFrame:
    if not isinstance(children, pd.DataFrame) or not {"group", "outcome"} <= set(children.columns):
        raise DataError("Pass a pandas DataFrame with a row for each child, and the columns group and outcome.")
    table = children.reset_index(drop=True).reindex(columns=list(dict.fromkeys([*ROLES, *children.columns])))
    table = table.mask(table.eq(""))
    for name in ("outcome", "baseline"):
        table[name] = numbers(table[name], f"The column {name}")
    if table["group"].isna().any():
        raise DataError("A child has no group. Leave out children who were never allocated.")
    arms = sorted(map(str, set(table["group"])))
    if control not in set(table["group"]):
        raise DataError(f'There is no arm "{control}" to be the control. {near_match(str(control), arms)}')
    if len(arms) < 2:
        raise DataError(f'All the children are in the arm "{control}". Two arms are needed.')
    without = table["cluster"].isna().sum()
    if 0 < without < len(table):
        raise DataError(f"{without} of {len(table)} children have no cluster. Give every child one, or none.")
    return table


def _estimate(children: pd.DataFrame, control: str) -> dict[str, Any]:
    from scipy import stats
    from statsmodels.regression.linear_model import OLS

    if children["group"].nunique() < 2:
        raise DataError("One arm has no child with every value.")
    design = design_of(children, control)
    icc = np.nan if design.clusters is None else _reml_icc(design)
    fitted = OLS(_whitened(design.outcome, design, icc), _whitened(design.columns, design, icc)).fit()
    effect, se = float(fitted.params[0]), float(fitted.bse[0])
    half = stats.t.ppf(0.975, design.df) * se
    return {
        "effect": effect,
        "ci_low": effect - half,
        "ci_high": effect + half,
        "p": 2 * stats.t.sf(abs(effect) / se, design.df),
        "n": len(children),
        "imputed": len(children) - len(design.outcome),
        "se": se,
        "df": design.df,
        "clusters": np.nan if design.clusters is None else len(np.unique(design.clusters)),
        "icc": icc,
    }


def _reml_icc(design: Design) -> float:
    """The share of the unexplained variance that lies between clusters.

    `MixedLM.fit` often stops short of the maximum when that share is small, with only a warning. There is only one
    variance to find, so statsmodels' likelihood is searched directly: first on a grid, and then between the best
    point's neighbours.
    """
    from scipy import optimize
    from statsmodels.regression.mixed_linear_model import MixedLM, MixedLMParams

    assert design.clusters is not None
    if len(np.unique(design.clusters)) == len(design.clusters):  # clusters of one child are no clusters
        return 0.0
    scores = (design.outcome - design.outcome.mean()) / design.outcome.std()
    model = MixedLM(scores, design.columns, design.clusters)
    # `fit` would set these three.
    model.reml = True
    model.cov_pen = None
    model.fe_pen = None

    def misfit(icc: float) -> float:
        params = MixedLMParams.from_components(np.zeros(design.columns.shape[1]), np.array([[icc / (1 - icc)]]))
        return -float(model.loglike(params, profile_fe=True))

    best = int(np.argmin([misfit(icc) for icc in _ICC_GRID]))
    around = _ICC_GRID[max(best - 1, 0)], _ICC_GRID[min(best + 1, len(_ICC_GRID) - 1)]
    return float(optimize.minimize_scalar(misfit, bounds=around, options={"xatol": 1e-7}).x)


def _whitened(values: Floats, design: Design, icc: float) -> Floats:
    """Subtract the part of each cluster's mean that its children share. Least squares then fits the mixed model."""
    if design.clusters is None:
        return values
    frame = pd.DataFrame(values)
    by_cluster = frame.groupby(design.clusters)
    shared = 1 - np.sqrt((1 - icc) / (1 - icc + icc * by_cluster.transform("count")))
    return np.asarray(frame - shared * by_cluster.transform("mean"), float).reshape(values.shape)
