"""Turn a table of children into the columns of a regression, or say why the arms cannot be compared.

Only the space that the adjusting columns span is kept, and not the columns themselves. So it cannot matter how a
category is spelled, which one comes first, or that one of them has no child with an outcome.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from fextask.errors import DataError
from fextask.stats.grouped import Floats

ROLES = ("group", "outcome", "baseline", "site", "cluster")  # any other column is a covariate
NOT_ADJUSTED_FOR = ("group", "outcome", "cluster")
_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Design:
    """Of the children who have an outcome."""

    outcome: Floats
    columns: Floats  # the first is the arm, so the first coefficient is the effect
    clusters: Floats | None  # a number for each child's
    df: int


def sites_are_clusters(children: pd.DataFrame) -> bool:
    """If every site lies in one arm, the sites were what was allocated."""
    sites = children["site"]
    return bool(sites.notna().all() and (children.groupby("site")["group"].nunique() == 1).all())


def design_of(children: pd.DataFrame, control: str) -> Design:
    """`children` has two arms, every column of ROLES, and a row for each child, with an outcome or without."""
    seen = children["outcome"].notna().to_numpy()
    arm = np.where(children["group"] == control, 0.0, 1.0)
    for name, own in children.groupby("group"):
        if own["outcome"].count() < 2:
            raise DataError(f'Fewer than two children in the arm "{name}" have an outcome. Collect more first.')
    terms = {str(name): _columns(children[name])[seen] for name in children if name not in NOT_ADJUSTED_FOR}
    adjusting = _span(np.ones((seen.sum(), 1)), *terms.values())
    if _lies_in(arm[seen], adjusting):
        raise DataError(_why_confounded(arm[seen], terms))

    if not seen.all() and children["baseline"].notna().any():
        # Each arm gets its own slope, about the mean of all children. The effect then holds for drop-outs too.
        own_slopes = _span(adjusting, (_columns(children["baseline"])[:, 0] * (arm - 0.5))[seen, None])
        if not _lies_in(arm[seen], own_slopes):
            adjusting = own_slopes

    columns = np.column_stack([arm[seen], adjusting])
    outcome = children["outcome"].to_numpy(float)[seen]
    if len(outcome) - columns.shape[1] < 2:
        raise DataError(
            f"Only {len(outcome)} children have an outcome, and the model has {columns.shape[1]} terms. "
            "Collect more, or adjust for fewer covariates."
        )
    if _lies_in(outcome, _span(columns)):
        raise DataError("The outcome does not vary, once the arm and the covariates are known. Check the measure.")
    if children["cluster"].isna().all():
        return Design(outcome, columns, None, len(outcome) - columns.shape[1])
    clusters = pd.factorize(children["cluster"][seen])[0].astype(float)
    _require_clusters_in_each_arm(children[seen])
    return Design(outcome, columns, clusters, _between_within_df(columns, clusters))


def _columns(values: pd.Series) -> Floats:
    """A number is standardised. Where it is missing it is the mean, and a second column says so.

    Anything else is a category, with a column for each value. Being missing is one of them.
    """
    if not pd.api.types.is_numeric_dtype(values) or values.name == "site":
        return pd.get_dummies(values, dummy_na=True).to_numpy(float)
    numbers = values.astype(float)
    standardised = ((numbers - numbers.mean()) / numbers.std() if numbers.nunique() > 1 else numbers * 0).fillna(0)
    return np.column_stack([standardised, numbers.isna()]).astype(float)


def _span(*parts: Floats) -> Floats:
    """Columns at right angles, of length 1, that span the same space."""
    return np.asarray(linalg.orth(np.column_stack(parts), _TOLERANCE), float)


def _lies_in(column: Floats, span: Floats) -> bool:
    centred = column - column.mean()  # every span here holds the constant
    rest = centred - span @ (span.T @ centred)
    return bool(np.linalg.norm(rest) <= _TOLERANCE * max(np.linalg.norm(centred), np.linalg.norm(column) * 1e-4))


def _why_confounded(arm: Floats, terms: dict[str, Floats]) -> str:
    constant = np.ones((len(arm), 1))
    alone = [name for name, columns in terms.items() if _lies_in(arm, _span(constant, columns))]
    together = [name for name, columns in terms.items() if _span(constant, columns).shape[1] > 1]
    named = " and ".join(f'"{name}"' for name in alone or together)
    return (
        f"Among the children with an outcome, the arm can be told from {named}, so its effect cannot be separated. "
        "Leave that out of the model or, if whole classes were allocated, name them as the clusters."
    )


def _require_clusters_in_each_arm(children: pd.DataFrame) -> None:
    for name, clusters in children.groupby("group")["cluster"].nunique().items():
        if clusters < 2:
            raise DataError(
                f'All the outcomes of the arm "{name}" come from one class or site, so the effect of the arm cannot be '
                "told from that of the place. Each arm needs at least two."
            )


def _between_within_df(columns: Floats, clusters: Floats) -> int:
    """The degrees of freedom for testing the arm.

    If the arm differs mostly between clusters, they are the number of clusters less the terms that are constant within
    each. Otherwise they are the number of children less the clusters and the terms that vary within them.
    """
    within = columns - pd.DataFrame(columns).groupby(clusters).transform("mean").to_numpy()
    count = len(np.unique(clusters))

    def rank(part: Floats) -> int:
        return int(np.linalg.matrix_rank(part, _TOLERANCE))

    if within[:, 0].var() > columns[:, 0].var() / 2:
        df = len(columns) - count - rank(within)
    else:
        df = count - 1 - (columns.shape[1] - 1 - rank(within[:, 1:]))
    if df < 1:
        raise DataError(
            f"There are {count} clusters, and the sites and covariates use up all that they can tell. "
            "Adjust for less, or allocate more clusters."
        )
    return df
