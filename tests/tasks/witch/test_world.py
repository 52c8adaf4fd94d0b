"""The child's world: what earns it, how it grows, and how it follows them."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from fextask.assets import art_path
from fextask.children.details import find_child
from fextask.files.languages import load_language
from fextask.play.overlay import HAND
from fextask.play.records import Accommodations, Press, Settings, Status
from fextask.play.scene import HEIGHT, MIN_TARGET, WIDTH, Style
from fextask.play.simulated import tap
from fextask.sessions.levels import next_level, starting_state
from fextask.sessions.tickets.collecting import collect
from fextask.stages.window import raster
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.people.erasure import erase
from fextask.studies.plan import locking
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.world.catalogue import PLACES, THINGS
from fextask.tasks.witch.play.world.creatures import creature
from fextask.tasks.witch.play.world.pictures import PlacePicture
from fextask.tasks.witch.play.world.state import World
from fextask.tasks.witch.play.world.story import PAGES
from tests.support.playing import Scripted, child, enrolled, picking, play, protocol, trials, varied_child
from tests.support.studying import PLAN, locked_study, sql
from tests.support.tickets import Tablet, in_days, issue, results_file
from tests.support.unshipped import once_shipped

COACH, EARLIER = load_protocol("witch-coach"), once_shipped("witch-coach-with-shelf")
_BLOCK = {"trials": 20, "response": "cauldron", "feedback": "explain", "step_ms": 10}
SHORT = protocol(_BLOCK, name="short", purpose="training", world=True)  # one thing, and two potions over
STOP = [Press(1, key="ctrl+q")]


@pytest.fixture
def anna(db):
    return enrolled(db, "anna")


def world_of(db, who, plan=SHORT):
    return World.of(starting_state(db, who, plan))


def names(world):
    return {thing.name for thing in world.built}


def test_every_answer_earns_a_potion_and_each_that_is_shown_is_kept(db):
    for name, player in (("right", picking()), ("wrong", picking(fallback=varied_child(guesses_after=0)))):
        who = enrolled(db, name)
        play(db, SHORT, player, [who])
        world = world_of(db, who)
        assert len(player.scenes("potion")) == player.scenes("finale")[0].picture.bottles == world.earned == 20
        assert (names(world), world.potions, world.companion) == ({"rabbit"}, 2, "cat")


def test_a_trial_with_no_answer_earns_none_and_the_day_still_ends_warmly(db, anna):
    player = picking(script={"move": []})
    play(db, SHORT, player, [anna])
    assert world_of(db, anna).earned == 0 and player.lines[-1] == "world_goodnight"


def test_the_companion_can_be_changed_until_the_green_button(db, anna):
    taps = {("pick_companion", n): name for n, name in enumerate(("owl", "piglet", "go"), 1)}
    script = {when: lambda scene, name=name: [tap(scene, name, 1500)] for when, name in taps.items()}
    play(db, SHORT, picking(script=script), [anna])
    play(db, SHORT, again := picking(), [anna])
    assert world_of(db, anna).companion == "piglet" and not again.scenes("pick_companion")


def test_it_grows_in_each_of_forty_sessions_tells_the_whole_story_and_then_stays(db, anna):
    quick = protocol(_BLOCK | {"trials": 31, "feedback": "none"}, name="short", world=True)
    built, woods, lines = [], [], []
    with db.writing():
        for _ in range(44):
            play(db, quick, player := picking(), [anna])
            built.append(len(world_of(db, anna).built))
            woods.append(player.scenes("move")[0].backdrop)
            lines += player.lines
    assert all(a < b for a, b in pairwise([0, *built[:40]])) and built[-1] == 72
    assert all(a != b for a, b in pairwise(woods[:40]))
    assert [line for line in lines if line.startswith("story")] == [f"story_{n}" for n in range(1, 17)]
    assert set(lines) <= set(load_language("en").clips)


def test_the_control_has_the_same_activities_and_builds_as_much(db):
    found = []
    for name in ("witch-coach", "witch-coach-control"):
        who, plan = enrolled(db, name), load_protocol(name)
        _, session = play(db, plan, picking(), [who])
        scored = [row[0] for row in trials(db, session, "activity", "practice") if not row[1]]
        found.append((scored, world_of(db, who, plan).earned >= 31))
    assert found[0] == found[1] and found[0][1]
    assert set(trials(db, session, "covered", "figure", "arrow", "look")) == {(0, "witch", None, None)}


@pytest.mark.parametrize("aids", [Accommodations(), Accommodations(deadline_factor=20, adult_entry=True)])
def test_free_play_ends_within_two_minutes_whatever_the_child_does(db, aids):
    class Playing(Scripted):
        def __call__(self, scene):
            if scene.name == "pause":
                return [tap(scene, "go", 1000)]
            return super().__call__(scene)

    script = {"free_play": lambda scene: [tap(scene, "rabbit", 5000)], ("free_play", 10): [Press(1, "escape")]}
    player = Playing(picking().script | script)
    ending, _ = play(db, SHORT, player, settings=Settings(accommodations=aids))
    greeted = [scene for scene in player.scenes("free_play") if scene.picture.tapped == "rabbit"]
    assert ending.status is Status.COMPLETE and 10 < len(greeted) <= 120 / 5
    assert "heart" in [item.art for item in greeted[0].picture.draw(400, Style()) if hasattr(item, "art")]


def test_stopping_after_the_last_trial_completes_the_session_and_keeps_the_potions(db, anna):
    script = {"pick_thing": [Press(900, x=HAND.x, y=HAND.y)], "stop_choice": lambda scene: [tap(scene, "home", 1500)]}
    ending, _ = play(db, SHORT, picking(script=script), [anna])
    assert ending.status is Status.COMPLETE and world_of(db, anna).potions == 20
    play(db, SHORT, picking(), [anna])
    assert len(world_of(db, anna).built) == 2


def test_a_tablet_that_is_switched_off_in_the_shop_lets_the_child_build_and_still_offers_a_session(db, anna):
    def flat_battery(scene):
        raise TimeoutError

    tablet, ticket = Tablet(), issue(db, anna, SHORT, days_a_week=7)
    with pytest.raises(TimeoutError):
        tablet.play(ticket, in_days(0), picking(script={"pick_thing": flat_battery}))
    assert tablet.play(ticket, in_days(1), finishing := picking()).status is Status.COMPLETE
    tablet.play(ticket, in_days(1), picking())
    collect(db, "results.txt", results_file(tablet))
    assert finishing.scenes("built") and finishing.lines[-1] == "world_goodnight"
    assert not finishing.scenes("free_play") and world_of(db, anna).earned == 40


def test_what_is_built_on_a_tablet_and_at_the_laptop_meanwhile_is_all_kept(db, anna):
    play(db, SHORT, picking("puppy", "rabbit"), [anna])
    tablet, ticket = Tablet(), issue(db, anna, SHORT, days_a_week=7)
    at_home = tablet.play(ticket, in_days(0), picking("sunflowers"))
    play(db, SHORT, picking("tower"), [anna])
    assert names(World.of(at_home.state)) == {"rabbit", "sunflowers"}

    renewed = issue(db, anna, SHORT, days_a_week=7)
    on_the_tablet = World.of(tablet.due(renewed, in_days(1)).alone.heading.start)
    assert (names(on_the_tablet), on_the_tablet.companion) == ({"rabbit", "sunflowers", "tower"}, "puppy")
    tablet.play(renewed, in_days(1), picking())
    collect(db, "results.txt", results_file(tablet))
    world = world_of(db, anna)
    assert names(world) > {"rabbit", "sunflowers", "tower"} and (world.earned, world.potions) == (80, 8)


def test_a_thing_that_is_built_on_two_laptops_is_paid_for_once(db, anna, tmp_path):
    with Database(tmp_path / "other.db", write=True) as other:
        merge_files(other, [db.path])
        play(other, SHORT, picking(), [find_child(other, "anna")])
        play(db, SHORT, picking(), [anna])
        merge_files(db, [other.path])
    assert (names(world_of(db, anna)), world_of(db, anna).potions) == ({"rabbit"}, 22)


def test_a_child_who_trained_with_the_shelf_keeps_their_level_friends_and_potions(db, anna):
    with db.writing():
        for seed in range(3):
            play(db, EARLIER, child(-2, seed), [anna], seed)
        _, stopped = play(db, EARLIER, Scripted({("gap", 3): STOP}), [anna])
        play(db, COACH, who=[anna], resume=True)
    assert set(trials(db, stopped, "activity")) == {None} and len(trials(db, stopped, "trial")) >= 33
    level, world = next_level(db, anna, EARLIER), world_of(db, anna, COACH)
    assert (names(world), world.earned) == ({"rabbit", "hedgehog"}, 4 * 33)
    _, session = play(db, COACH, player := picking("find"), [anna])
    assert player.lines.index("world_moving_in") < player.lines.index("pick_game")
    assert level > 5 and next(each for each in trials(db, session, "level") if each) == level
    assert len(world_of(db, anna, COACH).built) == 5


def test_an_assessment_knows_nothing_of_it(db, anna):
    play(db, SHORT, picking(), [anna])
    assert starting_state(db, anna, load_protocol("witch-assess")) == {}


def test_a_locked_study_keeps_its_training_through_an_upgrade(db, anna, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(
            "fextask.studies.plan.file.load_protocol",
            lambda name: EARLIER if name == COACH.name else load_protocol(name),
        )
        locked_study(db, [anna], text=PLAN.replace("hard.toml", "witch-coach"))
    monkeypatch.setattr(locking, "__version__", "99.0")
    study, changed = locking.add_plan(db, db.path.parent / "plan.toml", "upgraded fextask")
    assert changed and study.protocol("witch-coach").digest() == EARLIER.digest() != COACH.digest()


def test_the_choices_are_exported_and_go_with_an_erasure(db, anna, exported):
    play(db, SHORT, picking("owl", "swing"), [anna])
    rows = [(row["kind"], row["options"], row["choice"]) for row in exported()["witch_choices"]]
    assert rows == [("companion", "cat owl puppy piglet", "owl"), ("thing", "rabbit apple_tree swing", "swing")]
    erase(db, anna.uuid)
    assert sql(db.path, "SELECT * FROM witch_choices") == []


def test_stored_worlds_keep_their_meaning():
    stored = {"world": {"companion": "owl", "built": "800000000000008021", "earned": 80, "pages_told": 2}}
    assert names(World.of(stored)) == {"rabbit", "hedgehog", "mouse", "crown_dragon"}
    assert World.of(stored).as_state() == stored


def covered(sprites):
    """Which units of the canvas they cover, with a margin of 200 all round."""
    mask = np.zeros((HEIGHT + 400, WIDTH + 400), bool)
    for each in sprites:
        alpha = np.asarray(raster.art(each.art, round(each.width)))[..., 3] > 127
        top, left = round(each.y - len(alpha) / 2) + 200, round(each.x - each.width / 2) + 200
        mask[top : top + len(alpha), left : left + alpha.shape[1]] |= alpha
    return mask


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.name)
def test_nothing_overlaps_or_is_cut_off_when_all_is_built(place):
    everything = World("cat", frozenset(THINGS))
    masks = {"companion": covered(creature("cat", 512, place.companion_y, 160))}
    for thing in (each for each in everything.things_in(place) if each.kind != "crown"):
        alone = PlacePicture(replace(everything, companion=None, built=frozenset({thing})), place)
        masks[thing.name] = covered(alone.draw(0, Style())[1:])
    if place.name != "pond":  # things float on it
        masks["landmark"] = covered([place.landmark])
    assert [(a, b) for a, b in combinations(masks, 2) if (masks[a] & masks[b]).any()] == []
    between_caption_and_buttons = (slice(260, 880), slice(200, 200 + WIDTH))
    assert [name for name, mask in masks.items() if mask.sum() != mask[between_caption_and_buttons].sum()] == []
    targets = PlacePicture(everything, place).targets()
    assert len(targets) == 21 and min(each.size for each in targets) >= MIN_TARGET


def test_every_page_of_the_story_has_its_art():
    assert all(art_path(item.art).is_file() for page in PAGES for item in page.picture("owl").items)
    assert all(art_path(page.backdrop).is_file() for page in PAGES)
