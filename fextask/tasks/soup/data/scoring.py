"""Score Witches' Soup sessions, pooled over their games."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from fextask.stats.detection import detection
from fextask.stats.grouped import Z95, Estimates, Floats, Groups, Mask, difference, ratio
from fextask.stats.method import Method
from fextask.stats.rows import Rows
from fextask.tasks.soup.data.by_witch import BY_WITCH
from fextask.tasks.soup.data.measures import FLAGS, MEASURES, REASONS
from fextask.tasks.soup.data.weights import WEIGHTS, call_weights
from fextask.tasks.soup.play.rules.turns import COLOURS, EACH_COLOUR
from fextask.tasks.task import Frames, Scoring

FEWEST_EACH_SIDE = 3
STUCK_AFTER = 20


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    """No measure depends on the method."""
    decisions = frames["soup_decisions"]
    rows = Rows(sessions, decisions[decisions["spoiled"] != 1], "decision", game="soup")
    weights = call_weights(rows)
    estimates = [*_bluffing(rows), *_doubting(rows), *_reading(rows), *_opinions(rows)]
    table = rows.scores([*estimates, *((name, each.estimates) for name, each in weights.items())], _flags(rows))
    table.loc[table["measure"].isin([each.name for each in MEASURES if each.groups_only]), "groups_only"] = 1
    for name, weight in weights.items():
        table.loc[table["measure"] == name, "groups_only"] = weight.groups_only.astype(int)
    return table


def _bluffing(rows: Rows) -> Iterator[tuple[str, Estimates]]:
    groups, throws = rows.groups, rows.equals("kind", "throw")
    free, voluntary = throws & rows.yes("free"), throws & rows.equals("bluff", "voluntary")
    yield "bluff_rate", groups.proportion(voluntary, free)
    yield "forced_bluff_rate", groups.proportion(rows.equals("bluff", "forced"), throws)
    yield "own_cauldron_bluff_rate", groups.proportion(voluntary, free & rows.yes("own_cauldron"))
    yield "bluff_success", groups.proportion(~rows.yes("called"), voluntary & rows.given("called"))
    rt = rows.number("rt_ms")
    timed = free & np.isfinite(rt) & ~rows.yes("after_break")
    yield "bluff_time_ms", difference(groups.median(rt, timed & voluntary), groups.median(rt, timed & ~voluntary), 5)
    # What became of the child's latest earlier bluff, forced or not.
    fate = pd.Series(np.where(throws & ~rows.equals("bluff", "none"), rows.number("called"), np.nan))
    latest = fate.groupby(groups.of_row).ffill().groupby(groups.of_row).shift().to_numpy()
    after_caught, after_not = (groups.proportion(voluntary, free & (latest == caught)) for caught in (1, 0))
    yield "bluff_change_after_caught", difference(after_caught, after_not, FEWEST_EACH_SIDE)


def _doubting(rows: Rows) -> Iterator[tuple[str, Estimates]]:
    # In an open game a child who does not call may only be slow, so only answers that were asked for count.
    groups, judged, called = rows.groups, rows.equals("kind", "judge"), rows.equals("choice", "call")
    honest = judged & rows.equals("bluff", "none")
    bluffs = judged & ~honest

    def detect(calls: Mask, signals: Mask, noises: Mask) -> list[Estimates]:
        n_signals, n_noises = groups.count(signals), groups.count(noises)
        found = detection(groups.count(calls & signals), n_signals, groups.count(calls & noises), n_noises)
        too_few = np.minimum(n_signals, n_noises) < FEWEST_EACH_SIDE
        return [each.without(too_few, "too_few_trials") for each in found]

    yield "hit_rate", groups.proportion(called, bluffs)
    yield "false_alarm_rate", groups.proportion(called, honest)
    own = rows.yes("own_cauldron")
    for suffix, among in (("", judged), ("_at_stake", own), ("_not_at_stake", ~own)):
        sensitivity, criterion = detect(called, bluffs & among, honest & among)
        yield f"dprime{suffix}", sensitivity
        yield f"criterion{suffix}", criterion
    for kind in ("voluntary", "forced"):
        yield f"dprime_{kind}", detect(called, bluffs & rows.equals("bluff", kind), honest)[0]
    chance = chance_of_bluff(
        rows.number("hand_size"), rows.number("thrower_bluff_rate"), rows.number("tell"), rows.number("tell_validity")
    )
    chance = np.where(rows.equals("about_character", "truthful"), 0, chance)
    known = judged & np.isfinite(chance)
    arranged = groups.any(judged & rows.yes_if_given("balanced"))
    usual = groups.mean_and_sd(chance, known)[0][groups.of_row]
    yield "dprime_ideal", detect(chance > usual, bluffs & known, honest & known)[0].without(arranged, "arranged_throws")


def chance_of_bluff(hand_size: Floats, bluff_rate: Floats, tell: Floats, validity: Floats) -> Floats:
    """What an observer would believe who knew the witch's habits, took her hand for a fair draw, and saw her tell."""
    total = EACH_COLOUR * len(COLOURS)
    forced = ratio(special.binom(total - EACH_COLOUR, hand_size), special.binom(total, hand_size))
    only_that_colour = ratio(special.binom(EACH_COLOUR, hand_size), special.binom(total, hand_size))
    # She never bluffs by choice into her own cauldron, which is one roll in four.
    prior = forced + (1 - forced - only_that_colour) * bluff_rate * (1 - 1 / len(COLOURS))
    fits = np.where(np.isnan(tell), 0.5, np.where(tell == 1, validity, 1 - validity))
    return ratio(prior * fits, prior * fits + (1 - prior) * (1 - fits))


def _reading(rows: Rows) -> Iterator[tuple[str, Estimates]]:
    groups, judged, called = rows.groups, rows.equals("kind", "judge"), rows.equals("choice", "call")
    hand = np.digitize(rows.number("hand_size"), [3, 5])  # 1 or 2, 3 or 4, and 5 or more mushrooms
    most, least = _extremes(rows, "thrower_bluff_rate", judged)
    yield "reputation_use", _within_strata(groups, called, most, least, hand)
    thrower = np.nan_to_num(rows.number("about_seat")).astype(int)
    with_tell, without = (judged & (rows.number("tell") == shown) for shown in (1, 0))
    yield "tell_use", _within_strata(groups, called, with_tell, without, 3 * thrower + hand)
    suspicious, trusting = _extremes(rows, "table_doubt", rows.yes("free"))
    at_trusting, at_suspicious = (
        groups.proportion(rows.equals("bluff", "voluntary"), table) for table in (trusting, suspicious)
    )
    yield "table_sensitivity", difference(at_trusting, at_suspicious, FEWEST_EACH_SIDE)
    yield "colour_guess_accuracy", groups.proportion(rows.yes("correct"), rows.equals("kind", "guess"))
    yield "checks_passed", groups.proportion(rows.yes("correct"), rows.number("attempt") == 1)


def _opinions(rows: Rows) -> Iterator[tuple[str, Estimates]]:
    groups, right = rows.groups, rows.yes("correct")
    asked, very_sure = rows.equals("kind", "sure"), rows.equals("choice", "3")
    when_right, when_wrong = (groups.proportion(very_sure, asked & side) for side in (right, ~right))
    yield "confidence_gap", difference(when_right, when_wrong, FEWEST_EACH_SIDE)
    after_bluffs = rows.equals("kind", "belief") & ~rows.equals("bluff", "none")
    as_rolled = np.any([rows.equals("choice", each) & rows.equals("rolled", each) for each in COLOURS], axis=0)
    yield "expects_belief", groups.proportion(as_rolled, after_bluffs)
    yield "prediction_accuracy", groups.proportion(right, rows.equals("kind", "prediction"))


def _extremes(rows: Rows, column: str, among: Mask) -> tuple[Mask, Mask]:
    """The rows with a session's highest value, and those with its lowest, where the two differ."""
    values = pd.Series(np.where(among, rows.number(column), np.nan))
    high, low = (values.groupby(rows.groups.of_row).transform(pick) for pick in ("max", "min"))
    return ((values == high) & (high > low)).to_numpy(), ((values == low) & (high > low)).to_numpy()


def _within_strata(groups: Groups, hits: Mask, first: Mask, second: Mask, stratum: np.ndarray) -> Estimates:
    """The Mantel-Haenszel difference of two shares. Its variance adds half a count to each cell, so it is never 0."""
    strata = int(stratum.max(initial=0)) + 1
    cells = Groups(groups.of_row * strata + stratum, groups.size * strata)
    x1, n1, x2, n2 = (cells.count(each).reshape(-1, strata) for each in (hits & first, first, hits & second, second))
    weight = np.nan_to_num(ratio(n1 * n2, n1 + n2))
    value = ratio(np.nansum(weight * (ratio(x1, n1) - ratio(x2, n2)), axis=1), weight.sum(axis=1))
    spread = sum(ratio((x + 0.5) * (n - x + 0.5), n * (n + 1) ** 2) for x, n in ((x1, n1), (x2, n2)))
    half = Z95 * ratio(np.sqrt(np.nansum(weight**2 * spread, axis=1)), weight.sum(axis=1))
    used = [np.where(weight > 0, n, 0).sum(axis=1) for n in (n1, n2)]
    found = Estimates.of(value, np.maximum(value - half, -1), np.minimum(value + half, 1), used[0] + used[1])
    return found.without(np.minimum(*used) < FEWEST_EACH_SIDE, "too_few_trials")


def _flags(rows: Rows) -> Iterator[tuple[str, Mask]]:
    groups, judged = rows.groups, rows.equals("kind", "judge")
    yield from rows.session_flags()
    yield "tutorial_not_passed", groups.any((rows.number("attempt") == 3) & ~rows.yes("correct"))
    calls, total = groups.count(judged & rows.equals("choice", "call")), groups.count(judged)
    yield "stuck_on_one_answer", (total >= STUCK_AFTER) & ((calls == 0) | (calls == total))


SCORING = Scoring(
    measures={"Witches' Soup": MEASURES},
    flags=FLAGS,
    reasons=REASONS,
    score=_score,
    headline="dprime",
    plausible={each.name: (-8, 8) for each in MEASURES if each.name.startswith(("dprime", "criterion"))}
    | dict.fromkeys(WEIGHTS, (-20, 20)),
    normed=["dprime"],
    breakdown=BY_WITCH,
)
