"""witch-probe: which form a child gets, and that forms are kept apart."""

from datetime import date, timedelta

import pytest

import fextask as package
from fextask import scoring
from fextask.errors import ProtocolError
from fextask.play.records import Press
from fextask.play.simulated import tap
from fextask.results.loading import load_sessions
from fextask.store.people.children import edit_child
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.moves import Rule
from tests.support.console import opened
from tests.support.playing import BOTH, Scripted, enrolled, play, protocol, trials, varied_child
from tests.support.studying import PLAN, give, locked_study

PROBE, ASSESS = load_protocol("witch-probe"), load_protocol("witch-assess")


def aged(db, years, code="anna"):
    return enrolled(db, code, None, date.today() - timedelta(days=round(365.25 * years) + 20))


def given(db, plan, child, player=None, **options):
    with db.writing():
        return play(db, plan, player, [child], **options)[1]


def form_of(db, session):
    return load_sessions(db, Selection(sessions=[session]))["form"].iloc[0]


def rules_in(db, session):
    rows = trials(db, session, "arrow", "look", "figure", "sign")
    used = [(arrow, look, figure == "fex", sign) for arrow, look, figure, sign in rows]
    return [rule for rule, cells in zip(Rule, zip(*used, strict=True), strict=True) if any(cells)]


@pytest.mark.parametrize(
    ("missed", "form"), [(Rule.GREEN, "purple"), (Rule.BLUE, "green"), (Rule.FEX, "blue"), (Rule.ORANGE, "fex")]
)
def test_the_probe_has_just_the_rules_that_the_assessment_found_learned(db, missed, form):
    anna = aged(db, 9)
    given(db, ASSESS, anna, varied_child(never_learns=frozenset({missed})))
    session = given(db, PROBE, anna)
    assert (form_of(db, session), rules_in(db, session)) == (form, list(Rule)[: list(Rule).index(missed)])


def test_a_child_who_failed_the_first_rung_starts_with_visible_dice_and_lit_stones(db):
    anna = aged(db, 9)
    given(db, ASSESS, anna, varied_child(logits={"miscount": 50}))
    session = given(db, PROBE, anna)
    assert (form_of(db, session), trials(db, session, "covered", "counting_aid")[2]) == ("first-steps", (0, 1))


def test_without_an_assessment_the_form_goes_by_age(db):
    children = [aged(db, 4, "a"), aged(db, 7, "b"), aged(db, 10, "c"), enrolled(db, "no birth date"), None]
    assert [form_of(db, given(db, PROBE, each)) for each in children] == ["green", "blue", "fex", "green", "green"]


def test_age_gives_way_to_a_rule_that_is_known_not_to_be_learned(db, fextask):
    block = BOTH | {"trials": 30, "response": "cauldron"}
    given(db, protocol(block), aged(db, 10), varied_child(never_learns=frozenset({Rule.FEX})))
    assert '"blue", which leaves out a rule' in fextask("series", "anna")


def test_the_form_is_held_until_a_new_series_and_forms_are_never_pooled(db, fextask, tmp_path):
    anna = aged(db, 5)
    given(db, PROBE, anna)
    given(db, ASSESS, anna)
    edit_child(db, anna.uuid, {"born": date(2015, 1, 1)})
    given(db, PROBE, anna)
    assert '"green", as last time' in fextask("series", "anna")
    assert '"both", from the latest assessment, which reached rung 5' in fextask("series", "anna", "--new")
    assert "the series goes on" in fextask("series", "anna", "--new")
    assert 'Did you mean "purple"?' in fextask("series", "anna", "--form", "purpel", refused=True)
    given(db, PROBE, anna)

    tables = package.load(db.path)
    probes = tables["sessions"].query("protocol == 'witch-probe'")
    assert probes["form"].tolist() == ["green", "green", "both"]
    changes = tables["changes"].query("protocol == 'witch-probe'").set_index("form")
    assert (changes["sessions_before"] + changes["sessions_after"]).to_dict() == {"green": 2, "both": 1}
    with pytest.raises(package.FextaskError, match="mix protocols or forms"):
        scoring.reliability(probes, tables["witch_trials"])
    fextask("report", "anna", "-o", tmp_path / "report.html")
    assert all(f"witch-probe, form {form}" in (tmp_path / "report.html").read_text("utf-8") for form in changes.index)


def test_a_probe_that_the_child_refused_holds_no_form(db):
    anna = aged(db, 5)
    given(db, PROBE, anna, Scripted({"assent": lambda scene: [tap(scene, "home", 900)]}))
    given(db, ASSESS, anna)
    assert form_of(db, given(db, PROBE, anna)) == "both"


def test_a_stopped_probe_resumes_in_its_own_form(db, fextask):
    anna = aged(db, 5)
    session = given(db, PROBE, anna, Scripted({("move", 6): [Press(1, key="ctrl+q")]}))
    fextask("series", "anna", "--form", "both")
    assert given(db, PROBE, anna, resume=True) == session and rules_in(db, session) == [Rule.GREEN]


def test_a_reference_sample_counts_only_the_same_form(db, fextask, tmp_path):
    given(db, PROBE, aged(db, 5))
    rows = [f"{form},{n / 10}" for form, count in (("green", 6), ("both", 7), ("", 8)) for n in range(count)]
    (tmp_path / "sample.csv").write_text("\n".join(["form,ability", *rows]))
    table = fextask("analyze", "--reference", tmp_path / "sample.csv").split("Against your reference")[1]
    assert table.splitlines()[2].split()[:2] == ["Ability", "6"]


def test_the_console_offers_the_form_that_fits_now(db):
    anna = aged(db, 5)
    given(db, PROBE, anna)
    given(db, ASSESS, anna)
    browser, page = opened(db.path), f"/children/{anna.uuid}/level"
    assert "A new series would be in the form <strong>both" in browser.get(page).text
    assert "A new series would" not in browser.post(page, form="series", probe_form="both").text
    assert form_of(db, given(db, PROBE, anna)) == "both"


def test_in_a_study_a_form_is_no_deviation(db, fextask):
    anna = aged(db, 7)
    locked_study(db, [anna], text=PLAN.replace("probe.toml", "witch-probe"))
    with db.writing():
        assert form_of(db, give(db, anna, "pre")) == "blue"
    assert "changed_protocol" not in fextask("study", "deviations")


@pytest.mark.parametrize(
    ("forms", "blocks", "said"),
    [("ab", "a", 'no block has form = "b"'), ("a", "ac", r'form = "c", but no \[\[form'), ("aa", "a", "same name")],
)
def test_forms_and_their_blocks_must_match(forms, blocks, said):
    with pytest.raises(ProtocolError, match=said):
        protocol(*({"trials": 1, "form": name} for name in blocks), form=[{"name": name} for name in forms])
