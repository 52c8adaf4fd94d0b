"""`merge`, the study file, and two records under one ID."""

import shutil
from datetime import date

import pytest

from fextask.children.details import find_child
from fextask.results.calibration.queries import insert_calibration, saved_calibrations
from fextask.store.backup.writing import back_up
from fextask.store.database import Database
from fextask.store.merge import sessions
from fextask.store.people.children import edit_child
from fextask.store.played.sessions import session_lock
from tests.support.laptops import stopping
from tests.support.playing import enrolled, play, protocol
from tests.support.soup_sessions import people, soup
from tests.support.studying import PLAN, give, locked_study, on_disk, records, sql, write_plan

SHORT = protocol({"trials": 4})


@pytest.fixture
def other(tmp_path):
    with Database(tmp_path / "other laptop" / "fextask.db", write=True) as database:
        yield database


def test_a_merge_copies_both_games_exactly_and_only_reads_its_file(db, other, fextask, tmp_path):
    anna, ben = enrolled(other, "anna", "Anna", date(2020, 1, 2)), enrolled(other, "ben")
    play(other, SHORT, who=[anna])
    play(other, SHORT)
    play(other, soup(2, witches=["honest", "sly"]), people(2), who=[anna, ben])
    back_up(other, tmp_path / "copy.db")
    before = (tmp_path / "copy.db").read_bytes()
    assert "Merged 2 new children and 3 sessions" in fextask("merge", tmp_path / "copy.db")
    assert records(db.path) == records(other.path)
    assert fextask("merge", tmp_path / "copy.db", other.path) == "Merged nothing new.\n"
    assert (tmp_path / "copy.db").read_bytes() == before
    (kept,) = (tmp_path / "test.db.backups").iterdir()
    assert sql(kept, "SELECT * FROM children") == []


def test_a_study_file_carries_the_study_and_nothing_else(db, other, fextask, tmp_path):
    anna = enrolled(db, "anna", "Anna Unmistakable", date(2020, 1, 2))
    edit_child(db, anna.uuid, {"note": "Private note"})
    play(db, SHORT, who=[enrolled(db, "outsider")])
    locked_study(db, [anna])
    fextask("study", "pack", "-o", tmp_path / "study.db")
    assert not any(
        text in on_disk(tmp_path / "study.db") for text in (b"Unmistakable", b"2020-01", b"Private", b"outsider")
    )
    for path in tmp_path.glob("*.toml"):
        path.unlink()

    fextask("merge", tmp_path / "study.db", "--db", other.path)
    there = find_child(other, "anna")
    assert (there.uuid, there.name) == (anna.uuid, None)
    give(other, there, "next")
    age = (date.today().year - 2020) * 12 + date.today().month - 1 - (date.today().day < 2)
    fextask("export", "-o", tmp_path / "there", "--db", other.path)
    assert f',{age},"complete"' in (tmp_path / "there" / "sessions.csv").read_text()
    fextask("merge", other.path)
    assert sql(db.path, "SELECT visit, age_months FROM seats WHERE child = ?", anna.uuid) == [("pre", age)]

    fextask("study", "pack", "-o", tmp_path / "named.db", "--names")
    assert b"Unmistakable" in on_disk(tmp_path / "named.db") and b"Private" not in on_disk(tmp_path / "named.db")
    assert "already exists" in fextask("study", "pack", "-o", tmp_path / "named.db", refused=True)


def test_two_children_under_one_id_are_kept_apart_until_one_is_renamed(db, other, fextask, exported, tmp_path):
    ours, theirs = enrolled(db, "C01", "Anna", date(2020, 1, 2)), enrolled(other, "C01", "Ben", date(2019, 5, 6))
    play(db, SHORT, who=[ours])
    play(other, SHORT, who=[theirs])
    codes = [f"C01#{each.uuid[:8]}" for each in (ours, theirs)]
    said = fextask("merge", other.path)
    assert '2 records have the ID "C01"' in said and all(code in said for code in codes)
    assert [row["child"] for row in exported()["sessions"]] == codes
    (tmp_path / "class.csv").write_text("child\nC01\n")
    for command in (("consent", "C01"), ("child", "import", tmp_path / "class.csv")):
        assert codes[0] in fextask(*command, refused=True)
    assert "already a child" in fextask("child", "add", "C01", refused=True)
    assert "different birth dates" in fextask("child", "link", *codes, "--yes", refused=True)
    fextask("child", "rename", codes[1], "C02")
    assert [row["child"] for row in exported()["sessions"]] == ["C01", "C02"]


def test_a_child_registered_twice_is_linked_and_an_erasure_of_either_record_takes_both(db, other, fextask, exported):
    ours, theirs = enrolled(db, "C01", "Anna Unmistakable", date(2020, 1, 2)), enrolled(other, "C01")
    play(db, SHORT, who=[ours])
    play(other, SHORT, who=[theirs])
    fextask("merge", other.path)
    codes = [f"C01#{each.uuid[:8]}" for each in (ours, theirs)]
    assert "Add --yes" in fextask("child", "link", *codes, refused=True)
    fextask("child", "link", *codes, "--yes")
    rows = exported()["sessions"]
    assert [row["child"] for row in rows] == ["C01", "C01"] and rows[1]["age_months"] == rows[0]["age_months"] != ""
    fextask("child", "erase", "C01", "--yes", "--db", other.path)
    assert "1 child erased" in fextask("merge", other.path)
    assert b"Unmistakable" not in on_disk(db.path) and exported()["sessions"] == []


def test_an_old_copy_brings_back_no_erased_child_and_no_withdrawn_consent(db, fextask, tmp_path):
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben-unmistakable", "Ben Unmistakable")
    play(db, soup(2, witches=["honest", "sly"]), people(2), who=[anna, ben])
    back_up(db, tmp_path / "old.db")
    fextask("child", "erase", ben.code, "--yes")
    fextask("consent", "anna", "--withdraw", "research")
    expected = records(db.path)
    assert fextask("merge", tmp_path / "old.db") == "Merged nothing new.\n"
    assert records(db.path) == expected and b"nmistakable" not in on_disk(db.path)

    said = fextask("merge", db.path, "--db", tmp_path / "old.db")
    assert "withdrawn for 1" in said and "1 child erased" in said
    assert records(tmp_path / "old.db") == expected and b"nmistakable" not in on_disk(tmp_path / "old.db")


def test_two_studies_under_one_name_are_kept_apart_until_one_is_renamed(db, other, fextask, exported, tmp_path):
    ours, theirs = locked_study(db, [enrolled(db, "anna")]), locked_study(other, [enrolled(other, "ben")])
    assert 'Another study is also called "trial"' in fextask("merge", other.path)
    assert f"trial#{theirs.uuid[:8]}" in fextask("export", "--study", "trial", "-o", tmp_path / "x", refused=True)
    assert {row["child"] for row in exported("--study", f"trial#{ours.uuid[:8]}")["visits"]} == {"anna"}
    renamed = write_plan(tmp_path, PLAN.replace('"trial"', '"theirs"'))
    fextask("study", "add", renamed, "--study", f"trial#{theirs.uuid[:8]}", "--amend", "a clash")
    assert {(row["study"], row["child"]) for row in exported()["visits"]} == {("trial", "anna"), ("theirs", "ben")}


def test_a_study_file_keeps_only_a_count_of_a_withdrawn_child_and_no_guest(db, other, fextask, exported, tmp_path):
    anna, ben = enrolled(db, "anna-unmistakable", "Anna Unmistakable"), enrolled(db, "ben")
    _, typed_in = play(db, SHORT, who=[ben])
    locked_study(db, [anna, ben])
    give(db, anna, "next")
    play(db, soup(2, witches=["honest", "sly"]), people(2), who=[ben, None])
    fextask("consent", anna.code, "--withdraw", "research")
    fextask("study", "pack", "--names", "-o", tmp_path / "study.db")
    assert b"nmistakable" not in on_disk(tmp_path / "study.db")
    assert sql(tmp_path / "study.db", "SELECT uuid FROM sessions") == [(typed_in,)]
    fextask("merge", tmp_path / "study.db", "--db", other.path)
    assert fextask("child", "list", "--format", "csv", "--db", other.path).splitlines()[1:] == ["ben,,,0,"]
    assert exported("--db", other.path)["flow"] == exported()["flow"]


def test_a_child_erased_on_a_laptop_that_knew_no_arm_is_counted_in_it(db, other, fextask, exported):
    anna = enrolled(db, "anna")
    fextask("merge", db.path, "--db", other.path)
    locked_study(db, [anna])
    fextask("child", "erase", "anna", "--yes", "--db", other.path)
    fextask("merge", db.path, "--db", other.path)
    assert [(row["group"], row["stage"]) for row in exported("--db", other.path)["flow"] if row["children"] == "1"] == [
        ("", "enrolled"),
        ("training", "allocated"),
        ("training", "erased"),
    ]


def test_a_withdrawal_outlives_a_restore_and_then_a_merge(db, fextask, tmp_path):
    back_up(db, tmp_path / "empty.db")
    enrolled(db, "anna")
    back_up(db, tmp_path / "granted.db")
    fextask("consent", "anna", "--withdraw", "research")
    fextask("restore", tmp_path / "empty.db")
    fextask("merge", tmp_path / "granted.db")
    assert "research: withdrawn" in fextask("consent", "anna")


def test_a_visit_done_on_two_laptops_is_flagged_and_the_first_counts(db, other, fextask, exported):
    locked_study(db, [anna := enrolled(db, "anna")], began=3)
    fextask("merge", db.path, "--db", other.path)
    later, earlier = give(db, anna, "next", ago=1), give(other, anna, "next", ago=2)
    assert '"anna" did the visit "pre" twice' in fextask("merge", other.path)
    tables = exported()
    assert [(row["session"], bool(row["excluded_reason"])) for row in tables["sessions"]] == [
        (earlier, False),
        (later, True),
    ]
    assert [row["repeated"] for row in tables["visits"]] == ["1", "0", "0", "0"]
    assert [row["session"] for row in tables["deviations"] if row["kind"] == "visit_repeated"] == [later]
    assert exported("--since", date.today().replace(year=2000), "--child", "anna")["sessions"] == tables["sessions"]


def test_only_the_laptop_that_recorded_a_session_resumes_it(db, other, fextask):
    play(other, SHORT, stopping(2), who=[anna := enrolled(other, "anna")])
    fextask("merge", other.path)
    with pytest.raises(Exception, match="recorded here"):
        play(db, SHORT, who=[anna], resume=True)
    play(other, SHORT, who=[anna], resume=True)
    fextask("merge", other.path)
    assert records(db.path) == records(other.path)


def test_a_session_resumed_in_two_copies_of_one_file_is_reported_and_ends_the_same_both_ways(db, fextask, tmp_path):
    play(db, SHORT, stopping(2), who=[anna := enrolled(db, "anna")])
    back_up(db, tmp_path / "twin.db")
    play(db, SHORT, stopping(2), who=[anna], resume=True)
    with Database(tmp_path / "twin.db", write=True) as twin:
        play(twin, SHORT, who=[anna], resume=True)
    finished = records(tmp_path / "twin.db")["witch_trials"]
    assert "resumed in two copies" in fextask("merge", db.path, "--db", tmp_path / "twin.db")
    assert "resumed in two copies" in fextask("merge", tmp_path / "twin.db")
    assert records(db.path) == records(tmp_path / "twin.db") and records(db.path)["witch_trials"] == finished


def test_one_name_for_two_calibrations_keeps_both(db, other, fextask):
    insert_calibration(other, "ours", {"prior_sd": 1})
    insert_calibration(db, "ours", {"prior_sd": 2})
    fextask("merge", other.path)
    assert [(name[:5], each["prior_sd"]) for name, each in saved_calibrations(db).items()] == [
        ("ours", 1),
        ("ours#", 2),
    ]


def test_a_bad_file_a_full_disk_or_a_running_session_changes_nothing(db, other, fextask, tmp_path, monkeypatch):
    play(other, SHORT, who=[enrolled(other, "anna")])
    back_up(other, good := tmp_path / "good.db")
    shutil.copyfile(good, tmp_path / "newer.db")
    sql(tmp_path / "newer.db", "UPDATE alembic_version SET version_num = '9999'")
    sql(tmp_path / "foreign.db", "CREATE TABLE theirs (x)")
    for name, content in {"empty.db": b"", "text.db": b"child,site\n" * 99, "cut.db": good.read_bytes()[:9000]}.items():
        (tmp_path / name).write_bytes(content)
    before = records(db.path)
    causes = {"newer": "newer version", "foreign": "another program", "empty": "empty", "text": "not a fextask"}
    for name, cause in (causes | {"cut": "cut short", "absent": "missing", "test": "itself"}).items():
        said = fextask("merge", good, tmp_path / f"{name}.db", refused=True)
        assert cause in said and f"{name}.db" in said
    with session_lock(db, "running"):
        assert "A session is running" in fextask("merge", good, refused=True)

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(sessions, "_settle_titles", full)
    assert "Nothing was merged" in fextask("merge", good, refused=True)
    assert records(db.path) == before and not any((tmp_path / "test.db.backups").iterdir())
