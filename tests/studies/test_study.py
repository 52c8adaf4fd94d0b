"""A study on one laptop: its plan, allocation, schedule, lock, deviations and tables."""

import hashlib
import json
import re
from collections import Counter
from datetime import date

import pytest

import fextask as package
from fextask.children.details import find_child
from fextask.errors import FextaskError
from fextask.play.records import Press
from fextask.play.simulated import tap
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.children import edit_child
from fextask.store.played.sessions import exclude
from fextask.studies.blinding import set_assessor_mode
from fextask.studies.plan import locking
from fextask.studies.plan.stored import find_study
from fextask.studies.schedule import due
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from tests.support.playing import Scripted, enrolled, protocol
from tests.support.studying import PLAN, PROTOCOL, days_ago, give, locked_study, sql, write_plan

STOP = {("move", 1): [Press(100, "ctrl+q")]}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("sites =", "site =", 'unknown key "site". Did you mean "sites"?'),
        ('"south"', '"North"', 'the site "north" is there twice'),
        ("control = [", "contrl = [", 'unknown arm "contrl". Did you mean "control"?'),
        ("repeat = 2", "repeat = 2\nassessor = true", "visit 2: an assessor would tell the arm"),
        ("repeat = 2", 'repeat = "2"', 'visit 2: repeat is "2", but must be a whole number'),
        ('"post"', '"play-2"', 'the visit "play-2" is there twice'),
        ('"post"', '"next"', 'cannot be called "next"'),
        (
            "hard.toml",
            "witch-caoch",
            'visit "play": There is no protocol or file "witch-caoch". Did you mean "witch-coach"',
        ),
        ("hard.toml", "soup-dyad", "is for 2 players"),
        ("[84]", "[84, 72]", "must rise"),
        ("[84]", "[7]", "age_bands_months is 7, but must be at least 24"),
        ("[84]", '[84]\n[analysis]\ntrimming = "sd 3"', 'Did you mean "sd3"?'),
        ("[84]", '[84]\n[analysis]\nexclude = ["too fast"]', 'Did you mean "too_fast"?'),
        ("[84]", '[84]\n[analysis]\ncalibration = "ours"', 'no calibration or file "ours"'),
    ],
)
def test_a_faulty_plan_is_explained_and_not_stored(fextask, tmp_path, old, new, said):
    assert said in fextask("study", "add", write_plan(tmp_path, PLAN.replace(old, new)), refused=True)
    assert "There is no study here" in fextask("study", "status", refused=True)


def test_a_class_list_is_enrolled_and_allocated_all_or_nothing(db, fextask, exported, tmp_path):
    fextask("study", "add", write_plan(tmp_path))
    rows = ["ID;Born;School;Start date;Consent;Arm", "007;2019-03-14;North;14.01.2026;tasks, research;Control"]
    rows += ["008;2019-01-10;south;;tasks research;training", "009;;nord;;tasks;none"]
    (path := tmp_path / "class.csv").write_text("\n".join(rows))
    assert "fextask child import FILE" in fextask("study", "enrol", path, refused=True)
    fextask("child", "import", path)
    assert 'line 4: the plan has no site "nord"' in fextask("study", "enrol", path, refused=True)
    path.write_text("\n".join(rows).replace("nord", "north"))
    assert 'line 4: "009" has no consent for research' in fextask("study", "enrol", path, refused=True)
    assert sql(db.path, "SELECT * FROM consents") == sql(db.path, "SELECT * FROM enrolments") == []

    path.write_text("\n".join(rows[:3]))
    assert "Enrolled: 2." in fextask("study", "enrol", path, "--start", "2026-01-09")
    fextask("study", "allocate", "--from", path)
    visits = [row for row in exported()["visits"] if row["visit"] == "pre"]
    assert [[row[name] for name in ("child", "site", "group", "opens", "closes", "age_months")] for row in visits] == [
        ["007", "north", "control", "2026-01-14", "2026-01-18", "81"],
        ["008", "south", "training", "2026-01-09", "2026-01-13", "83"],
    ]
    fextask("consent", "007", "--withdraw", "tasks")
    assert "Already there: 2." in fextask("study", "enrol", path, "--start", "2026-03-01")
    assert "tasks: withdrawn" in fextask("consent", "007")

    path.write_text("child,group\n008,control")
    assert "--reallocate" in fextask("study", "allocate", "--from", path, refused=True)
    fextask("study", "allocate", "--from", path, "--reallocate")
    assert re.search(r"008 +reallocated +training, then control", fextask("study", "deviations"))
    assert "Put it back" in fextask("study", "add", write_plan(tmp_path, PLAN.replace("south", "west")), refused=True)


def test_a_draw_needs_ages_keeps_earlier_arms_and_records_its_seed(db, fextask, exported, tmp_path):
    fextask("study", "add", write_plan(tmp_path))
    children = [enrolled(db, code, None, date(2020, 1, 1) if code != "d" else None) for code in "abcd"]
    (tmp_path / "class.csv").write_text("child\na\nb\nc\nd\n")
    fextask("study", "enrol", tmp_path / "class.csv", "--site", "north", "--start", "2026-01-01")
    assert "no birth date for: d" in fextask("study", "allocate", refused=True)
    edit_child(db, children[3].uuid, {"born": date(2020, 2, 1)})
    assert fextask("study", "allocate", "--seed", 5) == "Allocated 4 children, with seed 5.\n"
    assert "No enrolled child is waiting" in fextask("study", "allocate", "--seed", 6)
    visits = [row for row in exported()["visits"] if row["visit"] == "pre"]
    assert Counter(row["group"] for row in visits) == {"training": 2, "control": 2}
    assert [(row["allocated_by"], row["age_months"]) for row in visits[2:]] == [("seed 5", "71"), ("seed 5", "70")]


@pytest.mark.parametrize(
    ("day", "trainer", "assessor"),
    [
        (-1, None, None),
        (0, "pre", "pre"),
        (6, "pre", "pre"),
        (7, "play-1", None),
        (20, "play-2", None),
        (90, "post", "post"),
    ],
)
def test_a_visit_is_due_in_its_window_and_late_until_the_next_opens(db, day, trainer, assessor):
    study = locked_study(db, [enrolled(db, "anna")], began=day)
    for blind, expected in ((False, trainer), (True, assessor)):
        set_assessor_mode(db, blind)
        assert [each.visit.name for each in due(db, study, date.today())] == ([expected] if expected else [])


def test_each_arm_plays_its_own_protocol_from_the_studys_copy_and_departs_from_nothing(db, fextask, exported, tmp_path):
    locked_study(db, children := [enrolled(db, "anna"), enrolled(db, "ben")], began=7)
    (tmp_path / "hard.toml").write_text(PROTOCOL.format("training", 9))
    assert re.search(r"anna +north +play-1 +hard +until.*\n *ben +north +play-1 +easy", fextask("study", "due"))
    for child in children:
        give(db, child, "next")
    tables = exported("--study", "trial")
    assert [[row[name] for name in ("study", "site", "group", "visit", "protocol")] for row in tables["sessions"]] == [
        ["trial", "north", "training", "play-1", "hard"],
        ["trial", "north", "control", "play-1", "easy"],
    ]
    assert len(tables["witch_trials"]) == 3 and tables["deviations"] == []
    assert fextask("study", "due") == "Nobody is due today.\n"
    for visit, said in (("next", "No visit is due"), ("play-1", "has done the visit"), ("psot", 'Did you mean "post"')):
        assert said in fextask("run", "--child", "anna", "--visit", visit, refused=True)


def test_a_visit_of_two_protocols_is_done_when_both_are(db, exported):
    text = PLAN.replace('["probe.toml"]', '["probe.toml", "hard.toml"]', 1)
    study = locked_study(db, [anna := enrolled(db, "anna")], text=text)
    give(db, anna, "next")
    stopped = give(db, anna, "next", who=Scripted(STOP))
    (waiting,) = due(db, study, date.today())
    assert (waiting.remaining, waiting.resumable.session) == (["hard"], stopped)
    give(db, anna, "next")
    tables = exported()
    assert tables["visits"][0]["status"] == "done"
    assert [bool(row["excluded_reason"]) for row in tables["sessions"]] == [False, True, False]


def test_the_locked_file_holds_the_whole_plan_and_its_own_fingerprint(db, fextask, tmp_path):
    text = PLAN.replace('"north"', '"St. <b>Mary|s"').replace("[84]", '[84]\n[analysis]\nexclude = ["too_fast"]')
    fextask("study", "add", write_plan(tmp_path, text))
    assert "Cannot write" in fextask("study", "lock", "-o", tmp_path / "absent" / "plan.md", refused=True)
    assert "is a database" in fextask("study", "lock", "-o", db.path, "--overwrite", refused=True)
    assert not find_study(db, None).locks
    said = fextask("study", "lock", "-o", tmp_path / "plan.md")
    document = (tmp_path / "plan.md").read_text("utf-8")
    prose, line = re.fullmatch(r"(.*)```json\n(.*)\n```\n", document, re.S).groups()
    assert (fingerprint := hashlib.sha256(line.encode()).hexdigest()) in said and fingerprint in prose
    assert load_protocol(str(tmp_path / "hard.toml")).digest() in prose
    for fact in (f"fextask {package.__version__}", "provisional-1", "below 200 ms", "`too_fast`", r"St. \<b\>Mary\|s"):
        assert fact in prose
    assert "| play-1 to play-2 | 7 to 13, then every 7 days | training: hard; control: easy | no |" in prose
    assert json.loads(line)["calibration"]["weights"] == PROVISIONAL.weights and str(tmp_path) not in document
    fextask("study", "lock", "-o", tmp_path / "again.md")
    assert (tmp_path / "again.md").read_text("utf-8") == document


def test_a_locked_plan_changes_only_by_an_amendment(db, fextask, tmp_path):
    locked_study(db, [])
    assert "No change" in fextask("study", "add", tmp_path / "plan.toml")
    (tmp_path / "hard.toml").write_text(PROTOCOL.format("training", 9))
    assert "this changes: protocol hard: block 1 trials from 2 to 9." in fextask(
        "study", "add", tmp_path / "plan.toml", refused=True
    )
    fextask("study", "add", tmp_path / "plan.toml", "--amend", "too short")
    assert re.search(
        "amendment +protocol hard: block 1 trials from 2 to 9. Reason: too short", fextask("study", "deviations")
    )
    fextask("study", "lock", "-o", tmp_path / "plan.md")
    assert "trials from 2 to 9. Reason: too short" in (tmp_path / "plan.md").read_text("utf-8")


def test_an_amendment_leaves_done_visits_done_and_makes_no_second_study(db, fextask, exported, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna")], began=15)
    give(db, anna, "play-1", ago=8)
    amend = ("study", "add", tmp_path / "plan.toml", "--amend", "a reason")
    for old, new, said in (('"play"', '"game"', 'lacks the visit "play-1"'), ('"trial"', '"trial2"', "no study")):
        write_plan(tmp_path, PLAN.replace(old, new))
        assert said in fextask(*amend, refused=True)
    write_plan(tmp_path, PLAN.replace("hard.toml", "probe.toml"))
    fextask(*amend)
    assert [(row["status"], row["protocols"]) for row in exported()["visits"][1:3]] == [
        ("done", "hard"),
        ("due", "probe"),
    ]


def test_a_session_given_outside_its_visit_can_be_assigned_to_it(db, fextask, exported, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna")], began=20)
    session = give(db, anna, plan=load_protocol(str(tmp_path / "probe.toml")))
    assert re.search(f"{session[:8]} +anna +unplanned_session", fextask("study", "deviations"))
    assert "does not name one session" in fextask("study", "assign", "zzzzzzzz", "post", refused=True)
    fextask("study", "assign", session[:8], "post")
    tables = exported()
    assert (tables["sessions"][0]["visit"], tables["visits"][-1]["status"]) == ("post", "done")
    assert {row["kind"] for row in tables["deviations"]} == {"assigned_by_hand", "outside_window", "not_blind"}
    fextask("study", "assign", session, "--undo")
    assert exported()["visits"][-1]["status"] == "upcoming"


def test_a_new_plan_is_named_after_its_file_and_is_valid(fextask, tmp_path):
    fextask("study", "new", tmp_path / "Zoë's study.toml")
    assert '"Zoë\'s study": 3 sites, 2 arms, 14 visits in 50 days' in fextask(
        "study", "add", tmp_path / "Zoë's study.toml"
    )


def test_whatever_is_run_otherwise_is_a_deviation(db, fextask, exported, tmp_path, monkeypatch):
    children = {code: enrolled(db, code) for code in "abcdefghi"}
    with monkeypatch.context() as patch:
        patch.setattr(locking, "lock", lambda db, study: study)
        draft = locked_study(db, children.values(), began=9)
    give(db, children["a"], "next")
    locking.lock(db, draft)
    give(db, children["b"], plan=protocol({"trials": 1}))
    give(db, children["c"], "play-1", plan=load_protocol(str(tmp_path / "easy.toml")))
    give(db, children["d"], plan=protocol({"trials": 5}, name="easy"))
    with monkeypatch.context() as patch:
        patch.setattr("fextask.store.played.recorder.__version__", "9.9")
        give(db, children["e"], "next")
    give(db, children["f"], "play-2")
    give(db, children["g"], "pre", ago=9)
    exclude(db, give(db, children["h"], "next"), 1, "Ben's mother came in")
    fextask("study", "assessor", "on")
    give(db, children["i"], "pre", ago=3)
    fextask("study", "assessor", "off")
    found = exported()["deviations"]
    assert {row["child"]: row["kind"] for row in found} == {
        **{"a": "before_lock", "b": "unplanned_session", "c": "wrong_protocol", "d": "changed_protocol"},
        **{
            "e": "other_version",
            "f": "outside_window",
            "g": "not_blind",
            "h": "excluded_by_hand",
            "i": "outside_window",
        },
    }
    assert len(found) == 9 and {"5 day(s) early", "2 day(s) late", "easy, not hard"} <= {row["detail"] for row in found}


def test_a_laptop_that_missed_an_amendment_is_found_out_by_the_merge(db, fextask, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna")], began=7)
    fextask("backup", tmp_path / "lead.db")
    (tmp_path / "hard.toml").write_text(PROTOCOL.format("training", 9))
    fextask("study", "add", tmp_path / "plan.toml", "--amend", "too short", "--db", tmp_path / "lead.db")
    give(db, anna, "next")
    assert fextask("study", "deviations") == "No deviations.\n"
    fextask("merge", tmp_path / "lead.db")
    assert re.search("anna +play-1 +old_plan +protocol hard", fextask("study", "deviations"))


def test_a_study_is_scored_and_excluded_as_locked_and_any_other_way_is_logged(db, fextask, exported, tmp_path):
    weights = {"name": "ours", "weights": PROVISIONAL.weights | {"base": 0.0}, "prior_sd": 1.0}
    (tmp_path / "ours.json").write_text(json.dumps(weights))
    analysis = '[84]\n[analysis]\ncalibration = "ours.json"\ntrimming = "sd3"\nexclude = ["too_fast"]'
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")
    locked_study(db, [anna, ben], text=PLAN.replace("[84]", analysis))
    (tmp_path / "ours.json").unlink()
    fextask("study", "assessor", "on")
    give(db, anna, "next")
    give(db, ben, "next", who=Scripted({"move": lambda scene: [tap(scene, "cauldron:1", 300)]}))
    assert "assessor's mode" in fextask("export", "-o", tmp_path / "out", refused=True)
    fextask("study", "assessor", "off")
    give(db, enrolled(db, "outsider"), plan=protocol({"trials": 3}))

    tables = exported("--study", "trial")
    assert [row["excluded_reason"] for row in tables["sessions"]] == ["", "study rule: too_fast"]
    assert [row["excluded"] for row in tables["visits"] if row["visit"] == "pre"] == ["0", "1"]
    assert {(row["calibration"], row["trimming"]) for row in tables["scores"]} == {("", ""), ("ours", ""), ("", "sd3")}
    assert "1 excluded session was left out" in fextask("analyze", "--study", "trial")
    assert set(package.load(db.path, study="trial")["scores"]["calibration"].dropna()) == {"ours"}
    assert fextask("study", "deviations") == "No deviations.\n"

    assert "calibration provisional-1, not ours" in fextask("export", "-o", tmp_path / "out")
    fextask("analyze", "--child", "outsider")
    assert [row["kind"] for row in exported("--study", "trial")["deviations"]] == ["analysis"]
    assert package.load(tmp_path / "out", study="trial")["sessions"]["child"].tolist() == ["anna", "ben"]
    for source in (db.path, tmp_path / "out"):
        with pytest.raises(FextaskError, match='Did you mean "trial"'):
            package.load(source, study="trail")


def test_the_visit_table_and_the_flow_account_for_every_child(db, fextask, exported):
    codes = ("all", "none", "stops", "leaves", "withdraws", "erased", "moves")
    locked_study(db, [enrolled(db, code) for code in codes], began=23)
    for code in ("all", "stops", "leaves", "withdraws", "erased", "moves"):
        give(db, find_child(db, code), "next", ago=23)
        give(db, find_child(db, code), "next", ago=16, who=Scripted(STOP if code == "stops" else {}))
    for ago in (9, 1):
        give(db, find_child(db, "all"), "next", ago=ago)
    fextask("study", "leave", "leaves", "declined", "--date", days_ago(8))
    fextask("study", "leave", "moves", "moved", "--date", days_ago(1))
    assert "long before" in fextask("study", "leave", "stops", "other", "--date", "1026-01-01", refused=True)
    fextask("study", "leave", "stops", "other")
    fextask("study", "leave", "stops", "--undo")
    fextask("consent", "withdraws", "--withdraw", "research")
    fextask("child", "erase", "erased", "--yes")

    tables = exported()
    assert {code: [row["status"] for row in tables["visits"] if row["child"] == code] for code in codes} == {
        "all": ["done", "done", "done", "done"],
        "none": ["missed", "missed", "missed", "due"],
        "stops": ["done", "incomplete", "missed", "due"],
        "leaves": ["done", "done", "left", "left"],
        "withdraws": [],
        "erased": [],
        "moves": ["done", "done", "missed", "left"],
    }
    flow = {
        " ".join(filter(None, map(row.get, ("group", "stage", "detail")))): int(row["children"])
        for row in tables["flow"]
    }
    assert {stage: count for stage, count in flow.items() if count} == {
        **{"enrolled": 7, "training allocated": 4, "control allocated": 3},
        **{"training research_consent_withdrawn": 1, "control erased": 1},
        **{"training in_analysis": 3, "control in_analysis": 2, "training left moved": 1, "control left declined": 1},
        **{"training began_intervention": 2, "control began_intervention": 1, "training completed_intervention": 1},
        **{"training visit_done pre": 3, "control visit_done pre": 1, "control visit_lost pre": 1},
        **{"training visit_done post": 1, "training visit_lost post": 1, "control visit_lost post": 1},
    }
    assert re.search(r"stops +north +training +✓ ½ ✗ ○", fextask("study", "status"))
    assert [each.child.code for each in due(db, find_study(db, None), date.today())] == ["none", "stops"]


def test_in_assessors_mode_no_command_shows_an_arm_training_or_a_score(db, fextask, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna")], began=21)
    give(db, anna, "play-1")
    fextask("study", "assessor", "on")
    hidden = ["analyze", "export -o x", "report anna -o x.pdf", "child export anna -o x", "outcome list --child anna"]
    for command in (*hidden, "study status", "study deviations", "study allocate", "study add plan.toml"):
        assert "assessor's mode" in fextask(*command.split(), refused=True)
    fextask("study", "assessor", "off", "--db", tmp_path / "empty.db")
    fextask("restore", tmp_path / "empty.db")
    assert in_assessor_mode(db) and find_study(db, None).locks
    fextask("restore", next((tmp_path / "test.db.backups").iterdir()))
    said = fextask("study", "due") + fextask("run", "--child", "anna", "--visit", "play-2", refused=True)
    assert "post" in said and not re.search("training|hard|play-1", said)
