"""The chance that `arm_effect` finds an effect."""

import math

from fextask.errors import DataError
from fextask.stats.checking import number, whole_number

ALPHA = 0.05


def power(
    effect: float,
    children_per_arm: int,
    retest: float = 0.0,
    *,
    dropout: float = 0.0,
    cluster_size: int = 1,
    icc: float = 0.0,
    sites: int = 1,
    covariates: int = 0,
) -> float:
    """The power of a two-sided test at 5%, from the noncentral t distribution.

    `effect` is in SDs of the outcome, and `retest` is the correlation of baseline with outcome. A share `dropout` of
    the children has no outcome, at random. If classes of `cluster_size` are allocated, `icc` is the share of the
    variance that lies between them, taken to be the same before and after adjusting for baseline. Each of the `sites`
    has both arms, and costs a degree of freedom. `covariates` counts the model's other terms: one for each number, each
    category beyond the first, and each indicator of missing values. They are taken to explain nothing.
    """
    from scipy import stats

    per_arm = whole_number(children_per_arm, "children_per_arm", 2)
    size = whole_number(cluster_size, "cluster_size", 1)
    sites = whole_number(sites, "sites", 1)
    for name, value in (("retest", abs(number(retest, "retest"))), ("dropout", dropout), ("icc", icc)):
        if not 0 <= number(value, name) < 1:
            raise DataError(f"{name} is {value:g}. Give a share from 0 to below 1, such as 0.15.")
    if icc and size == 1:
        raise DataError("An icc is for whole classes. Give their size with --cluster-size, or leave out --icc.")
    seen = per_arm * (1 - dropout)
    clusters = per_arm / size
    slopes = 2 if dropout else 1  # on baseline: with drop-outs, each arm has its own
    terms = slopes + whole_number(covariates, "covariates")
    df_of_children = 2 * seen - 1 - sites - terms
    df = 2 * clusters - 1 - sites if size > 1 else df_of_children
    if df < 1 or df_of_children < 2 or (size > 1 and clusters < 2):
        raise DataError(f"{per_arm} children in each arm are too few for that model. Plan for more.")
    chance_imbalance = 1 + terms / (df_of_children - 1)  # the arms differ a little on every term
    variance = 2 * (1 - retest**2) * (icc / clusters + (1 - icc) / seen) * chance_imbalance
    shift = abs(number(effect, "effect")) / math.sqrt(variance)
    critical = stats.t.ppf(1 - ALPHA / 2, df)
    return float(stats.ncf.sf(critical**2, 1, df, shift**2)) if shift else ALPHA
