from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fextask.results.session_table import session_frame
from fextask.stats.rows import SESSION_COLUMNS
from fextask.store.played.selection import Selection
from fextask.tasks.witch.data.queries import witch_frame
from fextask.tasks.witch.data.scores import slip_rates as fitting
from fextask.tasks.witch.data.scores.perseveration import perseverations
from fextask.tasks.witch.data.scores.slip_answers import Moves, answers
from fextask.tasks.witch.data.scores.slip_rates import slip_rates
from fextask.tasks.witch.data.scores.trials import SCORED_COLUMNS, Trials
from fextask.tasks.witch.play.rules.moves import (
    PIPS,
    RING,
    Direction,
    Figure,
    Look,
    Placement,
    Roll,
    Search,
    Sign,
    mover,
)
from fextask.tasks.witch.play.rules.slips import Slip, slipped
from tests.support.playing import BOTH, child, play, protocol

pytestmark = pytest.mark.filterwarnings("error")


def puzzles(count, figures=tuple(Figure), green=True, blue=True):
    rng = Random(count)
    return [
        (
            [Placement(figure, rng.randrange(RING), rng.choice(list(Direction))) for figure in figures],
            Roll(
                rng.choice(PIPS),
                rng.choice(list(Direction)) if green else None,
                rng.choice(list(Look)) if blue else None,
                rng.choice(list(Sign)) if len(figures) == 2 else None,
            ),
        )
        for _ in range(count)
    ]


def session(asked, slips=lambda number: (), **cells):
    """The rows of a player who makes `slips(number)` on each trial, counting from 0."""
    rows = []
    for number, (figures, roll) in enumerate(asked):
        start, right, made = mover(figures, roll), slipped(figures, roll, ()), slipped(figures, roll, slips(number))
        other = next((placed for placed in figures if placed != start), None)
        rows.append(
            {"trial": number + 1, "block": 1, "task": "move", "outcome": "answered", "figure": start.figure}
            | {"transition": ("repeat" if rows[-1]["figure"] is start.figure else "switch") if rows else None}
            | {"start_square": start.square, "start_facing": start.facing}
            | {"other_square": other and other.square, "other_facing": other and other.facing}
            | {"pips": roll.pips, "arrow": roll.arrow, "look": roll.look, "sign": roll.sign}
            | {"chosen_cauldron": made.cauldron, "found": made.search}
            | dict.fromkeys(("cauldron_correct", "correct"), made.cauldron == right.cauldron)
            | cells
        )
    return rows


def table(*sessions):
    rows = [row | {"session": number, "seat": 0} for number, each in enumerate(sessions) for row in each]
    listed = pd.DataFrame({"session": range(len(sessions)), "seat": 0}).reindex(columns=SESSION_COLUMNS)
    return Trials(listed, pd.DataFrame(rows, columns=SCORED_COLUMNS), "trial")


def played(db, *players, **block):
    for seed, player in enumerate(players):
        play(db, protocol(BOTH | {"trials": 192, "response": "two-step"} | block), player, seed=seed)
    return Trials(session_frame(db, Selection()), witch_frame(db, Selection(), SCORED_COLUMNS), "trial")


@pytest.mark.parametrize("figures", [[Figure.WITCH], [Figure.FEX], list(Figure)])
@pytest.mark.parametrize(("green", "blue"), list(product([False, True], repeat=2)))
def test_the_answers_are_those_of_the_game_for_every_set_of_slips(figures, green, blue):
    asked = puzzles(20, figures, green, blue)
    moves = Moves.of(table(session(asked)))
    stale = [(placed, asked[max(number - 1, 0)][1]) for number, (placed, _) in enumerate(asked)]
    kinds = [slip for slip in Slip if slip not in (Slip.COUNT, Slip.GUESS)]
    for *made, miscount in product(*[(False, True)] * len(kinds), (-1, 0, 1)):
        slips = {slip: True for slip, is_made in zip(kinds, made, strict=True) if is_made}
        expected = [slipped(*each, slips, miscount) for each in (stale if Slip.LAST_DICE in slips else asked)]
        cauldron, twin = answers(moves, slips, miscount)
        assert cauldron.tolist() == [each.cauldron for each in expected]
        assert twin.tolist() == [each.search is Search.TWIN for each in expected]


def test_each_planted_slip_leads_the_profile_near_its_rate(db):
    players = [child(seed=n, planted=dict.fromkeys(Slip, 0.03) | {kind: 0.3}) for n, kind in enumerate(Slip)]
    found = slip_rates(played(db, *players)).values()
    rates, truth = np.array([each.value for each in found]), 0.03 + 0.27 * np.eye(len(Slip))
    assert rates.argmax(axis=0).tolist() == list(range(len(Slip)))
    assert rates == pytest.approx(truth, abs=0.12)
    assert np.mean([(each.low < true) & (true < each.high) for each, true in zip(found, truth, strict=True)]) > 0.85


def test_a_slip_that_nothing_else_explains_has_the_beta_posterior():
    asked = puzzles(40, [Figure.WITCH], green=False, blue=False)
    found = slip_rates(table(session(asked, lambda number: [Slip.SEARCH_RULE] if number < 10 else [])))[
        Slip.SEARCH_RULE
    ]
    exact = stats.beta(10 + 0.5, 30 + 4.5)
    assert [*found.value, *found.low, *found.high] == pytest.approx([exact.mean(), *exact.interval(0.95)], abs=1e-4)
    assert found.n.tolist() == [40]


def test_only_the_search_tells_the_other_rules_from_a_wrong_direction():
    def slips(number):
        return {0: [Slip.DIRECTION], 1: [Slip.OTHER_RULES], 2: [Slip.OTHER_RULES]}.get(number % 10, [])

    asked = puzzles(200)
    found = slip_rates(table(*(session(asked, slips, **seen) for seen in ({}, {"found": None}, {"found": "neither"}))))
    assert found[Slip.DIRECTION].value == pytest.approx([0.1, 0.3, 0.3], abs=0.03)
    assert found[Slip.OTHER_RULES].value == pytest.approx([0.2, np.nan, np.nan], abs=0.03, nan_ok=True)
    assert found[Slip.OTHER_RULES].reason.tolist() == ["", "counted_as_direction", "counted_as_direction"]
    assert found[Slip.SEARCH_RULE].reason.tolist() == ["", "too_few_trials", "too_few_trials"]


def test_opportunities_are_the_trials_on_which_a_slip_would_show():
    asked = puzzles(60, [Figure.WITCH], green=False, blue=False)
    pips = np.array([roll.pips for _, roll in asked])
    assert {slip: each.n[0] for slip, each in slip_rates(table(session(asked))).items()} == {
        **dict.fromkeys([Slip.WRONG_FIGURE, Slip.OTHER_RULES, Slip.SIDE], 0),
        **dict.fromkeys([Slip.COUNT, Slip.SEARCH_RULE, Slip.GUESS], 60),
        Slip.DIRECTION: np.count_nonzero(pips != 5),
        Slip.LAST_DICE: np.count_nonzero(np.diff(pips)),
    }


def test_the_last_dice_do_not_reach_across_a_break_or_a_change_of_dice():
    asked = puzzles(30)
    changing = [(placed, replace(roll, look=None) if n % 2 else roll) for n, (placed, roll) in enumerate(asked)]
    found = slip_rates(table(session(asked, after_break=True), session(changing)))
    assert found[Slip.LAST_DICE].n.tolist() == [0, 0]


def test_a_session_scores_the_same_in_any_company(monkeypatch):
    sessions = [
        session(puzzles(count), lambda number: [Slip.SIDE] if number % 3 == 0 else []) for count in (30, 0, 90, 50, 31)
    ]
    alone = [slip_rates(table(each)) for each in sessions]
    monkeypatch.setattr(fitting, "TRIALS_AT_ONCE", 180)
    for slip, together in slip_rates(table(*sessions)).items():
        for part in ("value", "low", "high", "n"):
            expected = [getattr(each[slip], part)[0] for each in alone]
            assert getattr(together, part) == pytest.approx(expected, abs=1e-4, nan_ok=True)


@pytest.mark.parametrize(
    "rows",
    [
        [],
        session(puzzles(1)),
        session(puzzles(40), practice=True),
        session(puzzles(40), outcome="spoiled", correct=None, cauldron_correct=None),
        session(puzzles(40), outcome="timeout", chosen_cauldron=None, found=None, correct=0, cauldron_correct=0),
    ],
    ids=["no data", "one trial", "practice", "spoiled", "timed out"],
)
def test_too_little_gives_empty_values_with_the_reason(rows):
    for found in (*slip_rates(table(rows)).values(), perseverations(table(rows))):
        assert np.isnan([found.value, found.low, found.high]).all()
        assert found.reason.tolist() == ["too_few_trials"]


def test_no_sessions_give_no_entries():
    assert [len(found.value) for found in (*slip_rates(table()).values(), perseverations(table()))] == [0] * 9


def test_all_right_all_wrong_and_one_answer_give_bounded_rates():
    asked = puzzles(96)
    found = slip_rates(table(session(asked), session(asked, lambda _: [Slip.SIDE]), session(asked, chosen_cauldron=3)))
    for each in found.values():
        assert np.all(np.diff([[0] * 3, each.low, each.value, each.high, [1] * 3], axis=0) > 0)
        assert each.value[0] < 0.01
    assert found[Slip.SIDE].value[1] > 0.9
    assert found[Slip.GUESS].value[2] > 0.8


def after_a_right_move(switches, repeats):
    """A trial for each set of slips in the two lists, each after a right move that begins a block."""
    figures = [Placement(Figure.WITCH, 0, Direction.CW), Placement(Figure.FEX, 7, Direction.CCW)]
    rows = []
    for sign, each_trial in ((Sign.MOON, switches), (Sign.STAR, repeats)):
        for slips in each_trial:
            asked = [(figures, Roll(2, Direction.CW, Look.FACE, each)) for each in (Sign.STAR, sign)]
            rows += session(asked, [(), slips].__getitem__, block=len(rows))
    return table([row | {"trial": number} for number, row in enumerate(rows)])


RIGHT, WRONG_FIGURE, ASTRAY = [()], [{Slip.WRONG_FIGURE}], [{Slip.SIDE}]


@pytest.mark.parametrize(
    ("switches", "repeats", "rate"),
    [
        (WRONG_FIGURE * 3 + RIGHT * 7, RIGHT * 10, 0.3),
        (WRONG_FIGURE * 2 + RIGHT * 8, WRONG_FIGURE * 2 + RIGHT * 8, 0),  # as when the orange die is forgotten
        (RIGHT * 10, WRONG_FIGURE + RIGHT * 9, -0.1),
        # A fifth go astray, which is 2.5% for each of eight cauldrons. So 80% - 2 x 2.5% show the figure.
        (WRONG_FIGURE * 3 + ASTRAY * 2 + RIGHT * 5, ASTRAY * 2 + RIGHT * 8, 0.3 / 0.75),
    ],
)
def test_perseveration_is_moving_the_wrong_figure_more_on_switches_than_on_repeats(switches, repeats, rate):
    found = perseverations(after_a_right_move(switches, repeats))
    assert (found.value.tolist(), found.n.tolist()) == ([pytest.approx(rate)], [20])
    assert found.low < found.value < found.high


def test_perseveration_is_empty_when_the_answers_do_not_show_the_figure():
    found = perseverations(after_a_right_move(ASTRAY * 8 + WRONG_FIGURE * 2, ASTRAY * 8 + RIGHT * 2))
    assert np.isnan(found.value[0]) and found.reason.tolist() == ["figure_unclear"]
