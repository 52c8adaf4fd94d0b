"""Conditions, sequences of movers, cues and ranges of time: their balance, their refusals and their results."""

from collections import Counter
from itertools import cycle, islice, pairwise
from statistics import mean, median

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fextask.errors import ProtocolError
from fextask.play.records import Press
from fextask.store.database import scratch_database
from fextask.tasks.witch.data.as_played import as_played
from tests.support.devices import move_to
from tests.support.playing import BOTH, Scripted, VirtualStage, child, play, protocol, trials
from tests.support.witch import planned

MIXED = BOTH | {"response": "cauldron"}
SHORT, LONG = {"name": "short", "cue_ms": 100}, {"name": "long", "cue_ms": 1200, "delay_ms": 3000, "distractor": True}
RUNS = MIXED | {"trials": 48, "movers": ["witch", "witch", "fex", "fex"], "condition": [SHORT, LONG]}


@st.composite
def designs(draw):
    times = st.one_of(st.integers(500, 4000), st.tuples(st.integers(500, 900), st.integers(1000, 3000)).map(list))
    keys = st.fixed_dictionaries({}, optional={"cue_ms": times, "delay_ms": times, "distractor": st.booleans()})
    conditions = [each | {"name": f"c{n}"} for n, each in enumerate(draw(st.lists(keys, min_size=1, max_size=6)))]
    order = st.one_of(
        st.fixed_dictionaries({"movers": st.lists(st.sampled_from(["witch", "fex"]), min_size=1, max_size=6)}),
        st.fixed_dictionaries({"switch_share": st.sampled_from([0.25, 0.5, 0.75])}),
    )
    return MIXED | draw(order) | {"condition": conditions, "trials": len(conditions) * draw(st.integers(1, 24))}


def spread(counts, levels):
    return max(counts[level] for level in levels) - min(counts[level] for level in levels)


@given(designs(), st.integers(0, 10**6))
@settings(deadline=None)
def test_conditions_are_crossed_in_balance_with_figures_switches_and_dice(block, seed):
    played, names = planned(protocol(block), seed), [each["name"] for each in block["condition"]]
    figures = [each["figure"] for each in played]
    assert Counter(each["condition"] for each in played) == dict.fromkeys(names, block["trials"] // len(names))
    assert [each["transition"] for each in played[1:]] == [
        "repeat" if a == b else "switch" for a, b in pairwise(figures)
    ]
    if "movers" in block:
        assert figures == list(islice(cycle(block["movers"]), len(figures)))
    for keys in (("figure",), ("transition",), ("figure", "transition")):
        for cell in {tuple(each[key] for key in keys) for each in played}:
            within = Counter(each["condition"] for each in played if tuple(each[key] for key in keys) == cell)
            assert spread(within, names) <= (2 if cell == ("repeat",) else 1)  # the first trial is neither
    for name in names:
        for figure in ("witch", "fex"):
            own = [each for each in played if (each["condition"], each["figure"]) == (name, figure)]
            for key, levels in (("pips", range(1, 7)), ("turn", (False, True)), ("look", ("face", "hat"))):
                assert spread(Counter(each[key] for each in own), levels) <= 2
    for condition in block["condition"]:
        for key in {"cue_ms", "delay_ms"} & set(condition):
            least, most = condition[key] if isinstance(condition[key], list) else [condition[key]] * 2
            given_ms = [each[f"planned_{key}"] for each in played if each["condition"] == condition["name"]]
            assert least <= min(given_ms) <= max(given_ms) <= most
            assert abs(mean(given_ms) - (least + most) / 2) <= (most - least) / len(given_ms) / 2 + 0.5


@given(designs(), st.integers(0, 10**6), st.integers(1, 8))
@settings(deadline=None, max_examples=10, suppress_health_check=list(HealthCheck))
def test_a_resumed_session_keeps_its_plan(block, seed, stop_at):
    plan = protocol(block | {"trials": len(block["condition"]) * 10})
    columns = ("condition", "figure", "pips", "target_cauldron", "planned_cue_ms", "planned_delay_ms")
    with scratch_database() as db, db.writing():
        _, session = play(db, plan, Scripted({("move", stop_at): [Press(100, "ctrl+q")]}), seed=seed)
        play(db, plan, resume=True)
        assert trials(db, session, *columns) == [tuple(each[key] for key in columns) for each in planned(plan, seed)]


def test_with_enough_trials_every_cell_is_equal():
    played = planned(protocol(RUNS | {"trials": 96}))
    for keys in (("figure", "pips"), ("figure", "turn", "look")):
        assert len(set(Counter((each["condition"], *(each[key] for key in keys)) for each in played).values())) == 1


def test_a_condition_may_choose_the_figure():
    alone = [{"name": who, "figures": [who]} for who in ("witch", "fex")]
    played = planned(protocol({"trials": 12, "condition": alone}))
    assert Counter((each["condition"], each["figure"]) for each in played) == {("witch", "witch"): 6, ("fex", "fex"): 6}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"trials": 47}, "47 trials cannot hold 2 conditions equally often. Set trials = 48"),
        ({"condition": [SHORT, SHORT]}, 'two conditions are named "short"'),
        ({"condition": [SHORT, LONG | {"delay_ms": 0}]}, 'condition "long": a distractor fills the delay'),
        ({"condition": [SHORT, {"name": "b", "cue": 5}]}, 'condition 2: unknown key "cue". Did you mean "cue_ms"'),
        ({"condition": [SHORT, {"name": "b", "dice": {"orange": "star"}}]}, 'condition "b": movers needs both'),
        ({"condition": [{"name": str(n)} for n in range(100)], "trials": 100}, "The limit is 99"),
        ({"condition": {"name": "a"}}, "square brackets"),
        ({"switch_share": 0.25}, "movers decides the switches"),
        ({"figures": ["witch"], "dice": {}}, "movers needs both figures"),
        ({"figures": ["witch"], "dice": {}, "movers": []}, "the cue is the orange die"),
        ({"board": "kept"}, "need moves on a new board"),
        ({"gap_ms": [600, 400]}, "with the least first"),
        ({"delay_ms": [500, 3000, 8000]}, "give each a .*condition"),
    ],
)
def test_an_impossible_design_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ProtocolError, match=cause):
        protocol(RUNS | changes)


@pytest.mark.parametrize(
    ("blocks", "warning"),
    [
        ([MIXED | {"trials": 1, "delay_ms": ms} for ms in (500, 3000) * 4], "always shows the same number"),
        ([MIXED | {"trials": 2, "switch_share": 0.0}] * 4, "no switch cost"),
        ([RUNS], "delay_ms and distractor are confounded"),
        ([MIXED | {"trials": 24, "movers": ["witch", "fex"]}], "no switch cost"),
        ([{"trials": 12}, {"trials": 12, "figures": ["fex"], "delay_ms": 3000}], "figure and delay_ms are confounded"),
        ([RUNS | {"condition": [SHORT, SHORT | {"name": "long", "cue_ms": [900, 1200]}]}], None),
    ],
)
def test_the_check_warns_of_what_would_spoil_the_data(blocks, warning):
    warnings = as_played(protocol(*blocks)).warnings
    assert any(warning in each for each in warnings) if warning else warnings == []


@pytest.mark.parametrize("name", ["example-switching", "example-memory", "example-trust"])
def test_the_examples_pass_the_check_without_a_warning(fextask, name):
    assert "Warning" not in fextask("protocol", "check", name)


def test_the_check_shows_the_trials_in_each_cell():
    cells = {tuple(row[1:4]): int(row[4]) for row in as_played(protocol(RUNS)).cells}
    assert sum(cells.values()) == 48 and cells["long", "fex", "switch"] == cells["short", "fex", "repeat"] == 6


def test_the_cue_shows_only_the_orange_die_and_the_condition_goes_to_the_markers(db):
    marks = []
    player = Scripted()
    stage = VirtualStage(player)
    stage.mark = lambda phase, trial: marks.append((stage.now_ms(), phase))
    stage.mark_condition = lambda number, name, trial: marks.append((stage.now_ms(), (number, name, trial)))
    _, session = play(db, protocol(RUNS | {"trials": 4, "gap_ms": 0}), stage=stage)
    stored = trials(db, session, "condition", "sign", "cue_ms")
    dice = [[item.art for item in cue.items(0) if item.art.startswith("die")] for cue in player.scenes("cue")]
    assert dice == [[f"die_orange_{sign}"] for _, sign, _ in stored]
    assert [ms for *_, ms in stored] == pytest.approx([100 if name == "short" else 1200 for name, *_ in stored], abs=17)
    sent = [(n, mark) for n, (_, mark) in enumerate(marks) if isinstance(mark, tuple)]
    assert [mark for _, mark in sent] == [(1 + (name == "long"), name, n) for n, (name, *_) in enumerate(stored, 1)]
    assert all(marks[n + 1][0] - marks[n][0] >= 10 <= marks[n][0] - marks[n - 1][0] for n, _ in sent[1:])


def test_practice_and_teaching_cover_every_condition(db):
    player = Scripted()
    _, session = play(db, protocol(RUNS | {"trials": 2, "teach": "full", "practice": {"guided": 0}}), player)
    assert "firefly" in player.lines
    assert trials(db, session, "practice", "condition", "planned_cue_ms")[:2] == [(1, None, 100), (1, None, 1200)]


def test_each_condition_is_scored_exported_and_printed(db, fextask, exported):
    play(db, protocol(RUNS), child(-3.5))
    tables = exported()
    rows = tables["witch_trials"]
    after_right = {row["trial"] for before, row in pairwise(rows) if before["correct"] == "1"}
    assert len(tables["conditions"]) == 2
    for scored in tables["conditions"]:
        own = [row for row in rows if row["condition"] == scored["condition"]]
        right = [row for row in own if row["correct"] == "1"]
        switch, repeat = (
            median(
                float(row["move_rt_ms"]) for row in right if row["transition"] == kind and row["trial"] in after_right
            )
            for kind in ("switch", "repeat")
        )
        expected = [24, len(right) / 24, median(float(row["move_rt_ms"]) for row in right), switch - repeat]
        found = [float(scored[name]) for name in ("n", "accuracy", "median_move_rt_ms", "switch_cost_ms")]
        assert found == pytest.approx(expected, abs=0.01)
    assert "Condition Trials Accuracy" in " ".join(fextask("analyze").split())


def test_each_kind_of_device_gets_its_own_table_of_conditions(db, fextask):
    play(db, protocol(RUNS))
    move_to(db, [play(db, protocol(RUNS))[1]])
    printed = " ".join(fextask("analyze").split())
    assert "Condition, on an iPad" in printed and "Condition, on a laptop" in printed and "Means over" not in printed
