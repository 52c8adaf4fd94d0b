"""What every front end says of children who are not the usual kind."""

import html
import re

import pytest

from fextask.play.simulated import tap
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.moves import Rule
from tests.support.console import opened
from tests.support.playing import Scripted, enrolled, play, varied_child

ASSESS, BRIEF = load_protocol("witch-assess"), load_protocol("witch-brief")


@pytest.fixture
def told(db, fextask):
    """Give one child these sessions. Returns what the adults who work with them read, and what the parents read."""

    def give(protocol, *players):
        anna = enrolled(db, "anna")
        with db.writing():
            for seed, player in enumerate(players):
                play(db, protocol, player, [anna], seed)
        browser = opened(db.path)
        ends = ("", "report-clinician.html", "report-parents.html")
        pages = [browser.get(f"/children/{anna.uuid}/{end}").text for end in ends]
        texts = [fextask("analyze", "--child", "anna"), *(html.unescape(re.sub("<[^>]*>", " ", p)) for p in pages)]
        *professionals, parents = (" ".join(text.split()) for text in texts)
        return professionals, parents

    return give


def test_a_child_who_never_learns_fexs_rules(told):
    professionals, parents = told(ASSESS, *(varied_child(never_learns=frozenset({Rule.FEX})) for _ in range(2)))
    for text in professionals:
        assert "child has not yet learned Fex's back-to-front rules." in text
        assert "child has learned the purple die's steps, the green die's arrow and the blue die's hat." in text
    assert all("reached rung 3 of" in text for text in professionals)
    assert "has learned to count out steps, follow a change of direction and check an extra sign before" in parents
    assert "not yet learned to do the opposite of a familiar rule." in parents and "Do the opposite Not yet" in parents


def test_a_child_who_climbs_the_whole_ladder_is_shown_no_cost_scores(told):
    professionals, parents = told(ASSESS, varied_child())
    for text in (*professionals, parents):
        assert ("reached rung 5, the top of" in text or text.count("Can do ") == 5) and "not yet learned" not in text
        assert not re.search("Switch cost|Reversal cost|Mixing cost|Perseverations", text)


def test_a_child_who_miscounts(told):
    players = [varied_child(seed, logits={"miscount": -0.5}) for seed in range(4)]
    professionals, parents = told(BRIEF, *players)
    assert all("Standing out as a weakness: counting (" in text for text in professionals)
    assert "harder to count steps exactly" in parents


def test_a_child_who_drifts_off_is_not_said_to_forget(told):
    _, parents = told(BRIEF, *(varied_child(seed, drifting=-1.8) for seed in range(4)))
    assert "looked like guesses" in parents and "harder to hold something in mind" not in parents


@pytest.mark.parametrize(
    ("planted", "for_professionals", "for_parents"),
    [
        ({"guesses_after": 12}, "1 session flagged as disengaged", "seemed to lose interest"),
        ({"quits_after": 8}, "1 session not finished", "that stopped early"),
    ],
)
def test_a_child_who_gives_up_is_not_said_to_have_got_worse(told, planted, for_professionals, for_parents):
    professionals, parents = told(BRIEF, varied_child(), varied_child(), varied_child(**planted))
    assert all(for_professionals in text and "a fall" not in text for text in professionals)
    assert for_parents in parents and "less well" not in parents


def test_a_child_who_never_answers_has_no_ability(told, exported):
    (analysis, *_), parents = told(ASSESS, varied_child(silent_after=0))
    [ability] = [row for row in exported()["scores"] if row["measure"] == "ability"]
    assert ability["value"] == "" and {"no_answers", "timed_out"} <= set(ability["flag"].split())
    assert "timed_out" in analysis and "no games to tell you about" in parents


def test_a_session_that_the_child_refused_was_not_played(told, exported):
    refusing = Scripted({"assent": lambda scene: [tap(scene, "home", 900)]})
    (_, _, clinician), parents = told(BRIEF, varied_child(), refusing)
    assert "1 session on" in clinician and "has played once" in parents
    assert [row["answered"] for row in exported()["sessions"]] == ["1", "0"]
