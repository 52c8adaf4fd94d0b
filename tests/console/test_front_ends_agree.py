"""The command line and the console call the same use cases, and so give the same answers."""

import html
import json
from datetime import date

import pytest

from fextask.children.details import usual_settings
from fextask.play.simulated import tap
from fextask.store.audit import latest_log
from fextask.store.people.children import child_by_uuid
from fextask.store.people.consents import consent_history
from tests.support.console import import_table, opened
from tests.support.playing import Scripted, enrolled
from tests.support.studying import PLAN, days_ago, give, locked_study

RULED = PLAN.replace("[84]", '[84]\n[analysis]\nexclude = ["stuck_on_one_answer"]')
LONG_PROBE = 'greet = false\npurpose = "assessment"\nblock = [{ trials = 20, teach = "none", response = "cauldron" }]\n'


@pytest.fixture
def browser(db):
    return opened(db.path)


def stuck_at_first(db, codes, plan=RULED):
    """Each child taps one cauldron all through the pre-test, and gets the post-test right. Returns the pre-tests."""
    (db.path.parent / "probe.toml").write_text(LONG_PROBE)
    children = [enrolled(db, code) for code in codes]
    locked_study(db, children, began=21, text=plan)
    stuck = Scripted({"move": lambda scene: [tap(scene, "cauldron:1", 2000)]})
    with db.writing():
        pre_tests = {child: give(db, child, "pre", ago=21, who=stuck) for child in children}
        for child in children:
            give(db, child, "post")
    return pre_tests


@pytest.mark.parametrize(("plan", "counts"), [(RULED, False), (PLAN, True)], ids=["rule", "no rule"])
def test_a_session_that_a_studys_rule_excludes_is_left_out_everywhere(db, fextask, browser, tmp_path, plan, counts):
    ((anna, pre_test),) = stuck_at_first(db, ["anna"], plan).items()
    fextask("report", "anna", "-o", tmp_path / "report.html")
    fextask("report", "anna", "--for", "parents", "-o", tmp_path / "parents.html")
    for shown in (
        fextask("analyze", "--child", "anna"),
        (tmp_path / "report.html").read_text("utf-8"),
        browser.get(f"/children/{anna.uuid}/").text,
        browser.get(f"/children/{anna.uuid}/report-clinician.html").text,
    ):
        assert ("1 session flagged as disengaged" in shown, "1 excluded session" in shown) == (counts, not counts)
        assert "a rise larger than noise" not in shown
    assert ("seemed to lose interest" in (tmp_path / "parents.html").read_text("utf-8")) == counts
    page = browser.get(f"/children/{anna.uuid}/sessions/{pre_test}").text
    assert ("study rule: stuck_on_one_answer" in page) != counts and "Count it again" not in page


def test_nor_towards_a_calibration(db, fextask):
    stuck_at_first(db, [f"c{n}" for n in range(30)])
    assert "Saved from 30 children" in fextask("calibrate", "ours")
    (settings,) = db.unwrapped("SELECT settings FROM calibrations")[0]
    assert json.loads(settings)["weights"]["base"] < -2  # every counted answer was right, so it is easier than thought


def test_a_report_is_logged_once_it_is_written(db, fextask, browser, tmp_path):
    anna = enrolled(db, "anna")
    fextask("report", "anna", "-o", tmp_path / "r.html")
    fextask("report", "anna", "-o", tmp_path / "r.html", refused=True)
    browser.get(f"/children/{anna.uuid}/report-parents.html")
    logged = [(row.child, row.detail) for row in latest_log(db, 99) if row.action == "report"]
    assert logged == [(anna.uuid, "parents"), (anna.uuid, "clinician")]


def test_a_report_is_written_from_a_read_only_copy_and_says_that_it_was_not_logged(db, fextask, tmp_path):
    enrolled(db, "anna")
    fextask("backup", copy := tmp_path / "copy.db")
    copy.chmod(0o444)
    assert "could not be logged" in fextask("report", "anna", "-o", tmp_path / "r.html", "--db", copy)
    assert (tmp_path / "r.html").exists()


@pytest.mark.parametrize("front_end", ["command", "console"])
def test_consent_is_granted_again_only_on_a_new_form(db, fextask, browser, front_end):
    fextask("child", "add", "anna")
    ((uuid,),) = db.unwrapped("SELECT uuid FROM children")

    def grant(day=None, version="1"):
        if front_end == "command":
            dated = ["--date", day] if day else []
            fextask("consent", "anna", "--grant", "tasks", "--form-version", version, *dated)
        else:
            browser.post(f"/children/{uuid}/consent", tasks="on", day=str(day or date.today()), version=version)
        return len(consent_history(db, uuid))

    assert [grant(days_ago(30)), grant(), grant(days_ago(30)), grant(days_ago(40))] == [1, 1, 1, 1]
    assert [grant(days_ago(2)), grant(version="2")] == [2, 3]


def test_granting_again_on_another_laptop_does_not_undo_a_withdrawal(db, fextask, tmp_path):
    other = ("--db", tmp_path / "other.db")
    fextask("child", "add", "anna")
    fextask("consent", "anna", "--grant", "research", "--date", days_ago(30), "--form-version", "2")
    fextask("merge", db.path, *other)
    fextask("consent", "anna", "--withdraw", "research")
    assert "(form 2)" in fextask("consent", "anna", "--grant", "tasks,research", *other)
    fextask("merge", other[1])
    now = fextask("consent", "anna")
    assert "research: withdrawn" in now and "tasks: granted" in now


AIDS = {"language": "en", "input": "mouse", "repeat_filter_ms": "0", "deadline_factor": "1"}


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("repeat_filter_ms", "5001", "0 to 5000 ms, not 5001"),
        ("repeat_filter_ms", "-1", "0 to 5000 ms, not -1"),
        ("deadline_factor", "0.5", "1 to 20, not 0.5"),
        ("deadline_factor", "21", "1 to 20, not 21"),
    ],
)
def test_accommodations_have_one_set_of_limits(db, fextask, browser, name, value, said):
    anna = enrolled(db, "anna")
    assert said in fextask("run", "witch-demo", "--guest", f"--{name.replace('_', '-')}={value}", refused=True)
    assert said in browser.post(f"/children/{anna.uuid}/accommodations", **AIDS | {name: value}).text
    assert child_by_uuid(db, anna.uuid).settings is None


@pytest.mark.parametrize(
    ("name", "typed", "saved"),
    [
        ("repeat_filter_ms", " 1000 ", 1000),
        ("repeat_filter_ms", "1,000", None),
        ("repeat_filter_ms", "1.000", None),
        ("repeat_filter_ms", "", None),
        ("deadline_factor", "1,5", 1.5),
        ("deadline_factor", "1,500", None),
        ("deadline_factor", "nan", None),
    ],
)
def test_a_number_in_a_form_is_read_rightly_or_refused_as_it_was_typed(db, browser, name, typed, saved):
    anna = enrolled(db, "anna")
    page = browser.post(f"/children/{anna.uuid}/accommodations", **AIDS | {name: typed}).text
    anna = child_by_uuid(db, anna.uuid)
    if saved is None:
        assert anna.settings is None and page.count('role="alert"') == 1 and f'value="{typed}"' in page
    else:
        assert getattr(usual_settings(anna).accommodations, name) == saved


def test_filters_are_refused_in_the_same_words(fextask, browser):
    said = "The first day, 2026-02-01, is after the last, 2026-01-01."
    assert said in fextask("export", "-o", "unused", "--since", "2026-02-01", "--until", "2026-01-01", refused=True)
    assert said in browser.post("/data", form="export", style="csv", since="2026-02-01", until="2026-01-01").text
    page = html.unescape(browser.post("/data", form="export", style="csv", child="nobody").text)
    assert 'Unknown child "nobody"' in page and "fextask child add" not in page


def test_each_front_end_names_its_own_setting_and_leaves_the_users_text_alone(db, fextask, browser, tmp_path):
    enrolled(db, "anna")
    table = "child;date;--dates;notes\nanna;01/02/2024;1,234;x\n"
    (tmp_path / "t.csv").write_text(table)
    said = fextask("outcome", "import", tmp_path / "t.csv", refused=True)
    assert "with --dates day-first|month-first" in said and "with --decimal point|comma" in said

    def upload(**choices):
        return import_table(browser, table.encode(), kind="outcomes", **choices)

    page = upload()
    assert 'the choice "Dates": day-first' in page and 'the choice "Decimals": point' in page
    assert 'under "--dates"' in page
    assert "1 added, 0 changed, 0 already there." in upload(dates="day-first", decimal="comma")
