"""The truthful witch, rotation, the trust rating, and results for each witch."""

import subprocess
import sys
from collections import Counter
from random import Random
from statistics import mean

import pandas as pd
import pytest
from scipy import stats

import fextask as package
from fextask.play.records import Press, Status
from fextask.tasks.protocols import load_protocol
from fextask.tasks.soup.play.protocol.outline import as_played
from fextask.tasks.soup.play.simulated import SoupChild, SoupTraits
from tests.support import ROOT
from tests.support.playing import Scripted, play

TRUST = load_protocol("example-trust")


def test_nine_seeds_give_each_character_every_seat_with_every_tell():
    seen = Counter(
        (witch.character, seat, witch.tell)
        for seed in range(1, 10)
        for seat, witch in enumerate(TRUST.ordered(seed)[0].witches)
    )
    assert len(seen) == 27 and set(seen.values()) == {1}


def test_the_check_warns_of_fixed_seats_and_telling_tells():
    warnings = " ".join(as_played(load_protocol("soup-assess").model_copy(update={"purpose": "research"})).warnings)
    assert "rotate = true" in warnings and "tell_validity = 0.5" in warnings


def test_the_truthful_witch_never_bluffs_though_the_honest_one_is_forced_to():
    tables = package.simulate("example-trust", children=5)
    turns = tables["soup_turns"].merge(tables["soup_players"], on=["session", "game", "seat"])
    bluffs = turns.groupby("character")["bluff"].agg(set)
    assert bluffs["truthful"] == {"none"} and bluffs["honest"] == {"none", "forced"}


def test_ratings_and_calls_are_given_for_each_witch_and_survive_a_resume(db, exported):
    child = SoupChild(SoupTraits(), Random(1))
    with db.writing():
        play(db, TRUST, Scripted({("ask_trust", 2): [Press(100, "ctrl+q")]}, child), seed=2)
        assert play(db, TRUST, child, resume=True)[0].status is Status.COMPLETE
    tables = exported()
    games = len({row["game"] for row in tables["soup_players"]})
    assert [row["character"] for row in sorted(tables["soup_witches"], key=lambda row: row["witch_seat"])] == [
        "sly",
        "honest",
        "truthful",
    ]
    for witch in tables["soup_witches"]:
        own = [row for row in tables["soup_decisions"] if row["about_seat"] == witch["witch_seat"]]
        calls = [row["choice"] == "call" for row in own if row["kind"] == "judge"]
        ratings = [int(row["choice"]) for row in own if row["kind"] == "trust"]
        found = [float(witch[name]) for name in ("n", "call_rate", "ratings", "trust", "last_trust")]
        assert found == pytest.approx([len(calls), mean(calls), games, mean(ratings), ratings[-1]])


@pytest.mark.parametrize(
    ("name", "table", "by", "measure", "pair"),
    [
        pytest.param(
            "example-trust", "soup_witches", "character", "call_rate", ("sly", "truthful"), marks=pytest.mark.slow
        ),
        ("example-switching", "conditions", "condition", "switch_cost_ms", ("long", "short")),
    ],
)
def test_the_script_gives_paired_contrasts_and_a_figure(db, fextask, tmp_path, name, table, by, measure, pair):
    fextask("simulate", name, "--children", 4)
    script = [sys.executable, ROOT / "analysis" / "conditions.py", db.path, "-o", tmp_path / "out"]
    subprocess.run(script, check=True, capture_output=True)
    scores = package.load(db.path)[table].pivot_table(measure, "child", by)
    expected = stats.ttest_rel(*(scores[each] for each in pair), nan_policy="omit")
    found = pd.read_csv(tmp_path / "out" / "conditions.csv").set_index(["measure", "what"])
    row = found.loc[measure, " minus ".join(pair)]
    assert [row["ci_low"], row["ci_high"], row["p"]] == pytest.approx(
        [*expected.confidence_interval(), expected.pvalue]
    )
    assert row["p_holm"] >= row["p"] and (tmp_path / "out" / "conditions.png").stat().st_size
