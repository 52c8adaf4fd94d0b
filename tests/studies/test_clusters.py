"""A study that allocates whole classes, from the list of enrolment to the export."""

import re
from collections import Counter

import pytest

from fextask.children.details import find_child
from fextask.errors import FextaskError
from fextask.files.tables.choices import NO_CHOICES
from fextask.imports.studies.allocation_table import read_allocation
from fextask.studies.blinding import set_assessor_mode
from tests.support.console import opened
from tests.support.playing import enrolled
from tests.support.studying import PLAN, give, on_disk, sql, write_plan

BY_CLUSTER = PLAN.replace("age_bands_months = [84]", 'age_bands_months = [84]\nallocate_by = "cluster"')
CLASSES = "child,site,cluster\na,north,1a\nb,north,1A\nc,north,1b\nd,north,1 b\ne,south,1a\nf,south,1b\n"
ARMS = "child,group\na,training\nb,training\nc,control\nd,control\ne,control\nf,training\n"


@pytest.fixture
def study(db, fextask, tmp_path):
    """Runs `fextask study ...`, with a table's text in place of its path. The children a to h are registered."""
    for code in "abcdefgh":
        enrolled(db, code)
    fextask("study", "add", write_plan(tmp_path, BY_CLUSTER))

    def run(*arguments, refused=False):
        for each in arguments:
            if "\n" in str(each):
                (tmp_path / "list.csv").write_text(each, "utf-8")
        return fextask(
            "study", *(tmp_path / "list.csv" if "\n" in str(each) else each for each in arguments), refused=refused
        )

    return run


@pytest.fixture
def told(monkeypatch):
    said = []
    monkeypatch.setattr("fextask.cli.studies.setup.tell", said.append)
    return said


def places(tables):
    return {row["child"]: (row["cluster"], row["group"]) for row in tables["visits"]}


def test_whole_classes_get_an_arm_and_a_late_joiner_gets_theirs(db, study, exported):
    study("enrol", CLASSES.replace("cluster", "Klasse"))
    assert "training has 2 clusters with 3 children" in study("allocate", "--seed", 1)
    study("enrol", "child,site,cluster\ng,south,1B\n")
    assert '"g" joined the cluster "south/1b"' in study("allocate")
    give(db, find_child(db, "b"), "pre")
    found = places(tables := exported())
    assert [found[code][0] for code in "abceg"] == ["north/1a", "north/1a", "north/1b", "south/1a", "south/1b"]
    assert found["a"] == found["b"] and found["c"] == found["d"] and found["f"] == found["g"]
    assert found["a"][1] != found["c"][1] and found["e"][1] != found["f"][1]
    assert tables["sessions"][0]["cluster"] == "north/1a"

    shifted = exported("--shift-dates")
    assert {cluster for cluster, _ in places(shifted).values()} == {f"cluster {n}" for n in range(1, 5)}
    assert shifted["sessions"][0]["cluster"] == places(shifted)["b"][0]


def test_a_child_with_no_cluster_is_refused_unless_the_sites_can_be_the_clusters(db, study, exported, tmp_path):
    assert 'line 3: "b" has no cluster' in study("enrol", CLASSES.replace("1A", "NA"), refused=True)
    study("enrol", "child,site\na,north\nb,north\nc,south\n")
    assert "no cluster for: a, b and c" in study("allocate", refused=True)

    study("add", write_plan(tmp_path, BY_CLUSTER.replace('"south"', '"south", "east", "west"')))
    study("enrol", "child,site\nd,east\ne,west\n")
    assert "whole sites were allocated" in study("allocate")
    study("enrol", "child,site,cluster\nf,north,2c\n")
    study("allocate")
    found = places(exported())
    assert found["a"] == found["b"] == found["f"] and found["a"][0] == "north"
    assert Counter(arm for _, arm in set(found.values())) == {"training": 2, "control": 2}

    give(db, find_child(db, "a"), "pre")
    study("enrol", "child,site\na,east\n")
    tables = exported()
    assert tables["visits"][0]["site"] == tables["sessions"][0]["site"] == tables["sessions"][0]["cluster"] == "north"


def test_a_list_of_arms_may_bring_the_clusters_but_not_split_one(db, study, exported):
    study("enrol", "child,site\na,north\nb,north\nc,north\nd,south\n")
    assert '"a" has no cluster' in study("allocate", "--from", "child,group\na,training\n", refused=True)
    arms = "child,cluster,group\na,1a,training\nb,1A,control\nd,1a,control\n"
    assert 'would split the cluster "north/1a"' in study("allocate", "--from", arms, refused=True)
    assert not sql(db.path, "SELECT * FROM enrolments WHERE field IN ('arm', 'cluster')")
    study("allocate", "--from", arms.replace("1A,control", "1A,training"))
    for text in ("child,cluster,group\nc,1a,control\n", "child,group\nb,control\n"):
        assert "would split" in study("allocate", "--from", text, "--reallocate", refused=True)
    assert "is enrolled in the cluster" in study(
        "allocate", "--from", "child,cluster,group\nb,2,training\n", refused=True
    )
    study("allocate", "--from", "child,group\na,control\nb,control\n", "--reallocate")
    study("enrol", "child,site,cluster\nc,north,1a\n")
    assert "seed" not in study("allocate")
    arms = {(row["first_group"], row["group"]) for row in exported()["visits"] if row["cluster"] == "north/1a"}
    assert arms == {("training", "control")}


def test_a_child_who_moves_keeps_their_arm_and_cluster_and_a_renamed_class_stays_one(db, study, exported, told):
    study("enrol", CLASSES)
    study("allocate", "--from", ARMS)
    study("enrol", "child,site,cluster\nb,north,1b\ne,south,2a\ng,south,2a\nh,north,1b\n")
    assert 'another arm, which is a deviation: "b".' in told[-1]
    study("allocate")
    found = places(tables := exported())
    assert [found[code] for code in "bhg"] == [
        ("north/1a", "training"),
        ("north/1b", "control"),
        ("south/1a", "control"),
    ]
    assert [(row["child"], row["kind"]) for row in tables["deviations"]] == [("b", "moved_cluster")]
    assert "north" not in str(exported("--shift-dates"))
    assert re.search(r"b +north +1b \(allocated in north/1a\) +training", study("status"))

    set_assessor_mode(db, True)
    study("enrol", "child,site,cluster\nf,south,2a\n")
    assert not re.search("another arm|training|control", told[-1])
    assert "<td>1b</td>" not in opened(db.path).get("/study/").text
    assert "assessor's mode" in study("methods", refused=True)
    set_assessor_mode(db, False)
    assert all("<td>1b</td>" in opened(db.path).get(page).text for page in ("/study/", "/study/progress"))


def test_the_flow_counts_the_clusters_of_erased_and_withdrawn_children_on_every_laptop(db, fextask, study, tmp_path):
    study("enrol", CLASSES.replace("south,1b", "south,Hedgehogs"))
    study("allocate", "--from", ARMS)
    fextask("child", "erase", "f", "--yes")
    fextask("consent", "e", "--withdraw", "research")
    assert b"edgehogs" not in on_disk(db.path)
    study("pack", "-o", tmp_path / "file.db")
    fextask("merge", tmp_path / "file.db", "--db", tmp_path / "other.db")
    for path in (db.path, tmp_path / "other.db"):
        status = study("status", "--db", path)
        assert "Enrolled: 6, in 4 clusters." in status
        assert re.search(r"Clusters allocated +2 +2", status) and re.search(r"Clusters in the analysis +1 +1", status)


def test_two_laptops_that_split_a_class_are_found_out(fextask, study, tmp_path):
    other = ("--db", tmp_path / "other.db")
    study("enrol", "child,site,cluster\nc,north,1b\n")
    fextask("backup", other[1])
    for code, name, arm, where in (("a", "1a", "training", ()), ("b", "1A", "control", other)):
        study("enrol", f"child,site,cluster\n{code},north,{name}\n", *where)
        study("allocate", "--from", f"child,group\n{code},{arm}\n", *where)
    fextask("merge", other[1])
    assert re.search("split_cluster +north/1a: control and training", study("deviations"))
    study("enrol", "child,site,cluster\nd,north,1a\n")
    assert "Give them all one arm" in study("allocate", refused=True)
    study("allocate", "--from", "child,group\nb,training\n", "--reallocate")
    assert "got its arm: training" in study("allocate") and "split_cluster" not in study("deviations")


def test_a_column_of_clusters_is_never_dropped_in_silence(study, exported, told, tmp_path):
    assert "several values" in study("enrol", "child,site,year,class\na,north,1,a\nb,north,2,a\n", refused=True)
    study("add", write_plan(tmp_path, PLAN))
    study("enrol", CLASSES.replace("cluster", "class"))
    assert "--column cluster=HEADING" in told[-1] and places(exported())["a"][0] == ""
    study("enrol", CLASSES)
    assert 'allocate_by = "cluster"' in told[-1] and places(exported())["b"][0] == "north/1a"


def test_an_analysis_takes_classes_as_clusters_only_if_each_lies_in_one_arm(tmp_path):
    def clusters(text):
        (tmp_path / "arms.csv").write_text(text)
        return read_allocation(tmp_path / "arms.csv", "abc", NO_CHOICES, print)["cluster"].tolist()

    whole = "child,site,class,group\na,N,1a,t\nb,N,1A,t\nc,S,1a,c\n"
    assert clusters(whole) == ["N/1a", "N/1a", "S/1a"]
    mixed = whole.replace("1A,t", "1A,c")
    assert clusters(mixed) == ["", "", ""] and clusters(mixed.replace("class", "cluster"))[1] == "N/1a"
    with pytest.raises(FextaskError, match="line 3: the cluster is empty"):
        clusters(whole.replace("1A", ""))


def test_the_methods_say_how_arms_were_really_given(db, study, tmp_path):
    assert "fextask study lock" in study("methods", refused=True)
    fingerprint = study("lock", "-o", tmp_path / "locked.md").split()[-1]
    assert "Whole clusters go to an arm" in (tmp_path / "locked.md").read_text("utf-8")
    assert not re.search("drawn|imported", study("methods"))
    study("enrol", CLASSES)
    study("allocate", "--from", "child,group\ne,control\nf,training\n")
    assert "2 children were imported" in (text := study("methods")) and "random " not in text.split("\n")[0]
    study("allocate", "--seed", 9)
    give(db, find_child(db, "a"), "pre")
    study("add", write_plan(tmp_path, BY_CLUSTER.replace("day = 21", "day = 28")), "--amend", "a holiday")
    text = study("methods")
    for fact in (
        "4 children were drawn at random by fextask (seed 9)",
        "training: 3 children in 2 clusters",
        '"post" was open on days 28 to 34',
        "on for 0 of the 1 session",
        "visit post: day from 21 to 28",
        "not blind: 1",
        fingerprint,
    ):
        assert fact in text
    assert "age band" not in text


def test_the_methods_account_for_the_erased_the_leavers_and_a_late_lock(db, study, fextask):
    study("enrol", CLASSES, "--start", "2026-01-05")
    study("allocate", "--seed", 9)
    study("lock", "-o", db.path.with_name("locked.md"))
    assert "not recorded as having left" in study("leave", "b", "--undo", refused=True)
    study("leave", "b", "moved")
    fextask("child", "erase", "a", "--yes")
    text = study("methods")
    for fact in (
        "5 children were drawn",
        "no longer recorded for 1 child of these",
        "1 child left the study (moved: 1)",
        'Of 5 visits "pre", 0 were completed.',
        "By the day of the lock, 5 children had already started.",
    ):
        assert fact in text
