"""How many children and trials a planned two-arm study needs, by simulation.

A pool of children, each with two sessions, is rescored with a share of their trials. Studies are then drawn from the
pool, one arm's second scores are raised by the effect, and each is analysed by ANCOVA. With no source, the pool is
simulated children who vary from day to day; with a pilot's database or export, it is the pilot's children.
"""

import numpy as np
import pandas as pd
import study
from scipy import stats

import fextask
from fextask import scoring

STUDIES, SHARES = 2000, (0.25, 0.5, 1.0)


def score_pairs(sessions: pd.DataFrame, trials: pd.DataFrame, share: float) -> tuple[np.ndarray, float]:
    """Each child's first two abilities from a share of the scored trials, and the median number of those trials."""
    scored = trials.index[trials["practice"] == 0].to_series()
    scores = scoring.score_sessions(sessions, trials.drop(scored.sample(frac=1 - share, random_state=0)), errors=False)
    rows = sessions.merge(scores[scores["measure"] == "ability"])
    pairs = rows.assign(number=rows.groupby("child").cumcount()).pivot_table("value", "child", "number")
    return pairs.reindex(columns=[0, 1]).dropna().to_numpy(), float(rows["n"].median())


def power(pairs: np.ndarray, per_arm: int, shift: float, rng: np.random.Generator) -> float:
    drawn = pairs[rng.integers(len(pairs), size=(STUDIES, 2, per_arm))]  # study, arm, child, session
    drawn[:, 1, :, 1] += shift
    means = drawn.mean(axis=2)
    before, after = np.moveaxis(drawn - means[:, :, None], -1, 0)
    squares = (before**2).sum(axis=(1, 2))
    slope = (before * after).sum(axis=(1, 2)) / squares
    df = 2 * per_arm - 3
    residual = ((after - slope[:, None, None] * before) ** 2).sum(axis=(1, 2)) / df
    gap = means[:, 1] - means[:, 0]
    t = (gap[:, 1] - slope * gap[:, 0]) / np.sqrt(residual * (2 / per_arm + gap[:, 0] ** 2 / squares))
    return float(np.mean(np.abs(t) > stats.t.ppf(0.975, df)))


def main() -> None:
    parser = study.parser(__doc__, source_optional=True)
    parser.add_argument("--effect", type=float, default=0.3, help="in SDs of the full form's baseline scores")
    parser.add_argument("--pool", type=int, default=200, help="how many children to simulate")
    arguments = parser.parse_args()
    if arguments.source:
        tables = fextask.load(arguments.source, study=arguments.study)
    else:
        tables = fextask.simulate(arguments.protocol, children=arguments.pool, sessions=2, day_to_day=True)
    sessions, rng = study.series(tables, arguments), np.random.default_rng(0)
    full, _ = score_pairs(sessions, tables["witch_trials"], 1)
    if len(full) < 10:
        raise fextask.FextaskError(
            "The pool needs at least 10 children with two sessions. Leave out the source to simulate it."
        )
    rows, axes = [], study.plot()
    for share in SHARES:
        pairs, trials = score_pairs(sessions, tables["witch_trials"], share)
        # A shorter form's scores shrink towards the prior, and a real effect shrinks with them.
        shift = arguments.effect * full[:, 0].std() * np.sqrt(max(np.cov(pairs.T)[0, 1], 0) / np.cov(full.T)[0, 1])
        curve = {per_arm: power(pairs, per_arm, shift, rng) for per_arm in (10, 20, 30, 45, 60, 90, 120, 180)}
        rows += [{"trials": trials, "children_per_arm": per_arm, "power": value} for per_arm, value in curve.items()]
        axes.plot(list(curve), list(curve.values()), "o-", label=f"{trials:.0f} trials")
    axes.axhline(0.8, color="grey", linewidth=0.8)
    axes.set(xlabel="children in each arm", ylabel="power at the 5% level", ylim=(0, 1.02))
    axes.legend(frameon=False)
    study.save("sample_size", pd.DataFrame(rows), axes, f"power for an effect of {arguments.effect} SD", arguments)


if __name__ == "__main__":
    study.run(main)
