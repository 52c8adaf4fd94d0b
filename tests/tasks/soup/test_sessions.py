"""Witches' Soup through the runner, the store and the exports."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, product
from random import Random

import pytest
from scipy.stats import hypergeom

from fextask.play.overlay import HAND
from fextask.play.records import Ending, Press, Status
from fextask.play.scene import HEIGHT, Scene
from fextask.play.simulated import tap
from fextask.results.loading import load_results
from fextask.store.played.recorder import stored_rows
from fextask.store.played.selection import Selection
from fextask.tasks.soup.data.scoring import chance_of_bluff
from fextask.tasks.soup.play.course.steps import Ask, Show
from fextask.tasks.soup.play.protocol.board_game import board_game_protocol
from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.rules.turns import Awaiting
from fextask.tasks.soup.play.rules.view import view
from fextask.tasks.soup.play.screens import scenes
from fextask.tasks.soup.play.screens.pictures import Cast
from tests.support.playing import enrolled, play
from tests.support.soup_games import indistinguishable
from tests.support.soup_sessions import ASSESS, DYAD, people, soup


def results(db, plan, player, **options):
    with db.writing():
        _, session = play(db, plan, player, **options)
    return load_results(db, Selection(sessions=[session]))


def score(found, measure):
    return found.scores.set_index("measure").loc[measure]


def test_the_assessment_teaches_gives_enough_chances_and_debriefs(db):
    player = people()
    found = results(db, ASSESS, player)
    decisions, turns = found.frames["soup_decisions"], found.frames["soup_turns"]
    assert (decisions["kind"] == "judge").sum() == (turns["seat"] != 1).sum() >= 60
    assert decisions["free"].sum() >= 15
    assert decisions["rt_ms"][decisions["kind"] != "rest"].gt(0).all()
    assert player.lines.index("soup_computer") < player.lines.index("check_own") < player.lines.index("soup_judge")
    assert (player.lines.count("soup_debrief"), player.lines[-2:]) == (2, ["soup_debrief", "soup_thanks"])
    names = [scene.name for scene in player.seen if scene.name in ("ask_guess", "count")]
    assert names == (["ask_guess"] * 3 + ["count"]) * found.frames["soup_players"]["game"].nunique()
    assert all(target.size >= 0.09 * HEIGHT for scene in player.seen for target in scene.targets)
    assert not any(scene.picture.motion_ms for scene in player.seen if scene.targets)


def test_no_face_goes_with_a_character_and_each_witch_keeps_hers_for_the_session():
    casts = [
        [{witch.character: witch.look for witch in each.witches} for each in ASSESS.ordered(seed)] for seed in range(40)
    ]
    assert {first["sly"] for first, _ in casts} == {1, 2, 3, 4, 5}
    assert all(first["sly"] == second["sly"] for first, second in casts)


def test_the_childs_call_comes_before_any_witchs(db):
    eager = [{"character": "suspicious", "doubt": 1, "guard": 1, "look": look} for look in (1, 2, 3)]
    found = results(db, soup(witches=eager), people(doubt=0))
    judged = (
        found.frames["soup_decisions"].query("kind == 'judge'").merge(found.frames["soup_turns"], on=["game", "turn"])
    )
    assert set(judged["choice"]) == {"call", "believe"}
    assert ((judged["caller"] == 1) == (judged["choice"] == "call")).all()


def test_a_slow_childs_sitting_still_ends_within_its_limit(db):
    found = results(db, ASSESS.model_copy(update={"blocks": ASSESS.blocks[:1], "orders": ()}), people(speed=0.9))
    assert 12 < found.sessions["active_minutes"][0] <= 15
    assert "unfinished" not in set(found.frames["soup_players"]["ended"])


def test_a_failed_check_repeats_that_lesson_and_flags_the_scores(db):
    player = people(script={"check_own": lambda scene: [tap(scene, "red", 900)]})
    found = results(db, soup(teach="full"), player)
    assert player.lines.count("soup_good") == 4
    assert (score(found, "checks_passed")["value"], score(found, "bluff_rate")["flag"]) == (
        3 / 4,
        "tutorial_not_passed",
    )


def test_tells_come_at_their_validity_and_a_child_who_reads_them_scores_for_it(db):
    witches = [{"character": "sly", "tell_validity": 0.9, "look": look} for look in (1, 2, 3)]
    reader, blind = (results(db, soup(witches=witches, games=20), people(doubt=0, tell=tell)) for tell in (40, 0))
    judged = reader.frames["soup_decisions"].query("kind == 'judge'")
    assert ((judged["tell"] == 1) == (judged["bluff"] != "none")).mean() == pytest.approx(0.9, abs=0.05)
    assert score(reader, "tell_use")["value"] == 1
    assert score(reader, "dprime")["value"] == pytest.approx(2.56, abs=0.5)  # z(0.9) - z(0.1)
    assert score(reader, "dprime_ideal")["value"] == pytest.approx(score(reader, "dprime")["value"], abs=0.2)
    assert score(blind, "dprime")["ci_low"] < 0 < score(blind, "dprime")["ci_high"]


@pytest.mark.parametrize(("logit", "rate"), [(-50, 0), (50, 1)])
def test_the_bluff_rate_counts_only_free_turns(db, logit, rate):
    found = results(db, soup(games=4, deals="fair"), people(bluff=logit))
    own = found.frames["soup_turns"].query("seat == 1")
    assert score(found, "bluff_rate")["value"] == rate
    assert score(found, "forced_bluff_rate")["value"] == (own["bluff"] == "forced").mean() > 0


def test_an_honest_witch_is_forced_as_often_as_a_fair_draw_says():
    expected = [hypergeom.pmf(0, 24, 6, size) for size in (1, 6)]
    assert [chance_of_bluff(size, 0, float("nan"), float("nan")) for size in (1, 6)] == pytest.approx(expected)


@pytest.mark.parametrize("scene", [("ask_judge", 5), ("ask_throw", 3), ("throw", 7), ("ask_guess", 2), ("count", 1)])
def test_a_game_stopped_at_any_point_resumes_as_the_same_game(db, scene):
    def steady(extra):
        script = {
            name: lambda scene: [tap(scene, scene.targets[-1].name, 900)]
            for name in ("ask_throw", "ask_give", "ask_guess", "ask_salt", "ask_judge")
        }
        return people(script=script | extra)

    plan = soup(games=2, witches=["reasoning", "sly", "suspicious"])
    whole = results(db, plan, steady({}))
    ending, session = play(db, plan, steady({scene: [Press(1, key="ctrl+q")]}))
    assert ending.status is Status.STOPPED
    assert play(db, plan, steady({}), resume=True)[0].status is Status.COMPLETE
    resumed = load_results(db, Selection(sessions=[session]))
    for table in ("turns", "players"):
        assert (
            resumed.frames[f"soup_{table}"]
            .drop(columns="session")
            .equals(whole.frames[f"soup_{table}"].drop(columns="session"))
        )
    assert resumed.frames["soup_decisions"]["choice"].equals(whole.frames["soup_decisions"]["choice"])


def test_the_second_sitting_can_wait_for_another_day(db):
    ending, session = play(db, ASSESS, people(script={"stop_choice": lambda scene: [tap(scene, "home", 900)]}))
    assert ending == Ending(Status.STOPPED, "rest")
    play(db, ASSESS, people(), resume=True)
    found = load_results(db, Selection(sessions=[session]))
    assert set(found.frames["soup_players"]["block"]) == {1, 2} and score(found, "dprime")["n"] >= 60


def test_a_child_who_stops_early_is_debriefed(db):
    player = people(
        script={
            ("ask_judge", 1): [Press(9, x=HAND.x, y=HAND.y)],
            "stop_choice": lambda scene: [tap(scene, "home", 900)],
        }
    )
    assert play(db, soup(), player)[0] == Ending(Status.STOPPED, "child")
    assert "soup_debrief" in player.lines


def test_a_decision_is_stored_with_what_the_player_could_know(db):
    _, session = play(db, soup(), people())
    judged = next(row for row in stored_rows(db, session)["soup_decisions"] if row["kind"] == "judge")
    assert sum(judged["known"]["hand"]) == judged["known"]["hand_sizes"][0]
    assert judged["known"]["turn"]["mushroom"] is None and judged["bluff"] is not None


@pytest.mark.parametrize(("count", "swap_rule"), list(product([1, 2, 3, 4], [False, True])))
def test_play_soup_ends_and_a_curtain_comes_between_any_two_hands(db, count, swap_rule):
    player = people(count)
    found = results(db, board_game_protocol(count, None, 1, swap_rule, True), player)
    assert found.sessions["status"].tolist() == ["complete"] * count
    assert ("swap" in set(found.frames["soup_turns"]["action"])) == swap_rule
    in_play = ("curtain", "secret", "roll", "call", "ask_open", "ask_start", "ask_throw", "ask_give", "ask_offer")
    seen = [
        scene.name if scene.name == "curtain" else scene.picture.view.seat
        for scene in player.seen
        if scene.name in in_play
    ]
    assert count == 1 or all(before in (now, "curtain") for before, now in pairwise(seen) if isinstance(now, int))
    assert count == 1 or not any(scene.picture.view.seat for scene in player.scenes("ask_open") + player.scenes("roll"))


def test_in_a_dyad_each_child_gets_their_own_record_and_the_export_adds_up(db, exported):
    play(db, DYAD, people(2), [enrolled(db, "007"), enrolled(db, "008")])
    tables = exported("--overwrite")
    assert [row["child"] for row in tables["sessions"]] == ["007", "008"]
    assert Counter(row["child"] for row in tables["scores"] if row["measure"] == "bluff_rate" and row["value"]) == {
        "007": 1,
        "008": 1,
    }
    assert len(tables["soup_players"]) == 4
    for player in tables["soup_players"]:
        pot = [
            row
            for row in tables["soup_turns"]
            if (row["game"], row["rolled"], row["dropped"]) == (player["game"], player["colour"], "1")
        ]
        points = (
            sum(1 if row["mushroom"] == player["colour"] else -1 for row in pot)
            + int(player["potion"])
            - int(player["salt"])
        )
        assert int(player["score"]) == max(0, points)


def test_what_a_seat_cannot_see_never_changes_its_screen():
    sitting, drawn = Sitting(), Counter()

    def screens(game, seat):
        cast = Cast(len(game.hands), (), ())
        seen = view(game, seat)
        shown = scenes.event_scenes(
            Show("secret", seen), cast, sitting, lambda name, picture, line: Scene(name, picture)
        )
        if game.awaiting is Awaiting.CALL:
            shown += scenes.event_scenes(Show("throw", seen), cast, sitting, None)
            shown.append(scenes.question(Ask("judge", seen, (seat,), game.turns[-1].seat), cast, sitting))
        shown.append(scenes.question(Ask("give", seen, (seat,)), cast, sitting))
        drawn.update(scene.name for scene in shown)
        return [(replace(scene, picture=None), scene.items(0), scene.items(900)) for scene in shown]

    for seed in range(1000):
        game, other, seat = indistinguishable(Random(seed))
        assert screens(game, seat) == screens(other, seat)
    assert drawn["ask_judge"] > 100


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('witches = ["honset"]', 'character cannot be "honset". Did you mean "honest"?'),
        ('witches = [{ character = "sly", bluf = 1 }]', 'unknown key "bluf". Did you mean "bluff"?'),
        ('witches = ["sly", "sly"]', "look alike"),
        ("witches = []", "make 1 seats"),
        ('witches = [{ character = "reasoning", bluff = 1 }]', "decides for herself"),
    ],
)
def test_an_impossible_table_is_explained(fextask, tmp_path, settings, message):
    (tmp_path / "p.toml").write_text(f'game = "soup"\n[[block]]\n{settings}')
    assert message in fextask("protocol", "check", tmp_path / "p.toml", refused=True)
