"""An export holds only the children that its filters select."""

from datetime import date

import pytest

from fextask.children.outcomes import add_outcome
from tests.support.playing import enrolled, play, protocol
from tests.support.soup_sessions import DYAD, people
from tests.support.studying import give, locked_study


@pytest.fixture
def three(db, fextask):
    """Anna played "mine" today, and Ben "probe" long ago. Cleo has not played, and has today's outcome."""
    anna, ben, cleo = children = [enrolled(db, code) for code in ("anna", "ben", "cleo")]
    locked_study(db, children, began=30)
    play(db, protocol({"trials": 2}, name="mine"), who=[anna])
    give(db, ben, "pre", ago=30)
    for child in children:
        add_outcome(db, child, "reading", 1, date.today() if child is cleo else date(2020, 1, 1))
        fextask("covariate", "set", child.code, "sex", "f")


@pytest.mark.parametrize(
    ("filters", "selected"),
    [
        (["--protocol", "mine"], {"anna"}),
        (["--protocol", "probe"], {"ben"}),
        (["--protocol", "probe", "--study", "trial"], {"ben"}),
        (["--since", date.today()], {"anna", "cleo"}),
        (["--child", "cleo"], {"cleo"}),
        ([], {"anna", "ben", "cleo"}),
    ],
)
def test_no_table_has_another_child(three, exported, filters, selected):
    files = exported("--covariates", *filters)
    assert {row["child"] for rows in files.values() for row in rows if row.get("child")} == selected
    assert {row["child"] for row in files["covariates"]} == {row["child"] for row in files["visits"]} == selected


def test_nor_has_a_shared_game_the_other_childs_turns(db, exported):
    play(db, DYAD, people(2), who=[enrolled(db, "anna"), enrolled(db, "ben")])
    both, one = exported("--all"), exported("--child", "anna")
    assert {row["seat"] for row in both["soup_turns"]} - {row["seat"] for row in one["soup_turns"]} == {"2"}
    assert one["scores"] == [row for row in both["scores"] if row["child"] == "anna"]
