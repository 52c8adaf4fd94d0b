"""witch-coach: how it follows a child, and how a therapist steers it."""

from itertools import groupby, pairwise

import pytest

from fextask.errors import ProtocolError
from fextask.play.records import Press
from fextask.sessions.levels import set_level
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.moves import Rule
from tests.support.console import opened
from tests.support.playing import BOTH, Scripted, enrolled, play, protocol, trials, varied_child

SHIPPED = load_protocol("witch-coach")
PLAIN = SHIPPED.blocks[0].model_copy(update={"activity": None, "trials": 11})
COACH = SHIPPED.model_copy(update={"blocks": (PLAIN,) * 3, "child_picks_order": False})  # its ladder, on plain trials
BOTH_FIGURES, TOP = 11, 19  # levels


@pytest.fixture
def anna(db):
    return enrolled(db, "anna")


def coached(db, child, player=None, seed=1, **options):
    with db.writing():
        return play(db, COACH, player, [child], seed, **options)[1]


def scored(db, session, *columns):
    rows = [row[1:] for row in trials(db, session, "practice", *columns) if not row[0]]
    return [row[0] for row in rows] if len(columns) == 1 else rows


def test_a_child_who_never_errs_meets_one_rule_at_a_time_and_is_at_the_top_in_two_sessions(db, anna):
    player = Scripted()
    sessions = [coached(db, anna, player, seed) for seed in (1, 2)]
    rows = [row for each in sessions for row in scored(db, each, "level", "arrow", "look", "figure", "mixed")]
    assert (rows[0][0], rows[-1][0]) == (1, TOP)
    rule_sets = [(bool(arrow), bool(look), figure == "fex" or mixed, mixed) for _, arrow, look, figure, mixed in rows]
    assert min(len(list(run)) for _, run in groupby(rule_sets)) >= 3
    assert all(sum(b and not a for a, b in zip(*pair, strict=True)) <= 1 for pair in pairwise(rule_sets))
    assert [player.lines.count(line) for line in ("witch_hello", "fex_hello")] == [1, 1]


def test_a_child_who_gets_nothing_right_stays_at_the_easiest_level(db, anna):
    session = coached(db, anna, varied_child(guesses_after=0, seed=2))
    assert set(scored(db, session, "covered", "counting_aid", "response")) == {(0, 1, "cauldron")}


def test_a_rule_that_is_missed_is_taught_again_then_put_off_and_taught_anew_next_time(db, anna):
    set_level(db, anna, COACH, 6)
    taught, arrows = [], []
    for seed, never in enumerate(({Rule.GREEN}, {Rule.GREEN}, set())):
        player = Scripted(fallback=varied_child(never_learns=frozenset(never)))
        arrows.append(scored(db, session := coached(db, anna, player, seed), "arrow", "look"))
        lessons = [scene.line for scene in player.scenes("lesson")]
        taught.append(lessons.count("witch_green"))  # a reminder leaves this line out
    assert taught == [2, 2, 1]
    assert not any(look for rows in arrows[:2] for _, look in rows) and arrows[0][-3:] == [(None, None)] * 3
    assert any(scored(db, session, "look"))


@pytest.mark.parametrize(
    ("slip", "process", "column", "wanted"),
    [
        ("perseverate", "flexibility", "transition", {"switch"}),
        ("miscount", "counting", "pips", {4, 5, 6}),
    ],
)
def test_a_weak_process_gets_every_third_trial(db, anna, slip, process, column, wanted):
    with db.writing():
        play(db, protocol(BOTH | {"response": "cauldron", "trials": 100}), varied_child(logits={slip: -1}), [anna])
    set_level(db, anna, COACH, BOTH_FIGURES)
    rows = scored(db, coached(db, anna), "focus", column)
    assert [focus for focus, _ in rows[:6]] == [None, None, process] * 2
    assert {value for focus, value in rows if focus} <= wanted


def test_weak_memory_gets_a_longer_delay_and_weak_inhibition_more_reversals(db):
    found = {}
    for slip in ("forget", "reversal"):
        child = enrolled(db, slip)
        weak = varied_child(logits={slip: -1.5 if slip == "forget" else -0.7}, learned=set(Rule))
        with db.writing():
            play(db, protocol(BOTH | {"response": "cauldron", "trials": 200}), weak, [child])
        set_level(db, child, COACH, TOP if slip == "forget" else 8)
        found[slip] = scored(
            db, coached(db, child), "focus", "planned_delay_ms", "arrow", "start_facing", "look", "figure"
        )
    assert {row[:2] for row in found["forget"]} == {(None, 6000), ("memory", 7000)}
    focused = [row[2:] for row in found["reversal"] if row[0] == "inhibition"]
    assert len(focused) == 9
    assert all(arrow != facing or look == "hat" or figure == "fex" for arrow, facing, look, figure in focused)


def test_a_set_level_is_taken_up_once(db, fextask, anna):
    assert "level 1 of 19: the witch with the purple die" in fextask("level", "anna")
    assert "level 5 of 19" in fextask("level", "anna", 5)
    first, second = (scored(db, coached(db, anna), "level") for _ in range(2))
    assert first[0] == 5 and second[0] >= first[-1] > 5
    fextask("level", "anna", 5)
    assert scored(db, coached(db, anna), "level")[0] == 5
    assert "levels 1 to 19, not 20" in fextask("level", "anna", 20, refused=True)
    assert "has no level to set" in fextask("level", "anna", 2, "--protocol", "witch-brief", refused=True)


def test_the_console_sets_the_level(db, anna):
    browser, page = opened(db.path), f"/children/{anna.uuid}/level"
    assert "Choose one from the list" in browser.post(page, form="level", level="99").text
    assert "level 14 of 19" in browser.post(page, form="level", level="14").text
    assert scored(db, coached(db, anna), "level", "distractor")[0] == (14, 1)


def test_a_resumed_session_stands_where_it_stood_whatever_was_set_meanwhile(db, anna):
    wrong = {("move", n): [] for n in (5, 9, 10)}
    whole = coached(db, enrolled(db, "ben"), Scripted(wrong))
    session = coached(db, anna, Scripted(wrong | {("gap", 15): [Press(1, key="ctrl+q")]}))
    set_level(db, anna, COACH, 2)
    coached(db, anna, resume=True)
    columns = ("level", "guided", "pips", "target_cauldron", "correct")
    assert trials(db, session, *columns) == trials(db, whole, *columns)
    assert scored(db, coached(db, anna), "level")[0] == 2


@pytest.mark.parametrize(
    ("levels", "block", "said"),
    [
        ([{}, {"distractor": True, "delay_ms": 0}], {}, "level 2: a distractor fills the delay"),
        ([{}, {}, {"dice_m": 3}], {}, 'level 3: unknown key "dice_m". Did you mean "dice_ms"'),
        ([{"figures": ["witch", "fex"]}], {}, "level 1: two figures need the orange die"),
        ([{"response": "any"}], {}, "level 1: .* has no right answer"),
        ([{}], {"practice": {}}, "teaches moves as it goes"),
    ],
)
def test_a_faulty_level_is_named(levels, block, said):
    with pytest.raises(ProtocolError, match=said):
        protocol({"trials": 3} | block, coach={"levels": levels})
