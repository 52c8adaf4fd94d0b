"""A child's class: its commands, and what becomes of it in exports, merges, restores and erasures."""

import csv
from datetime import date

from fextask.children.consent import granted
from fextask.children.details import add_child, find_child, link_children
from fextask.store.backup.writing import back_up
from fextask.store.database import Database
from fextask.store.people.children import class_names, search_children
from tests.support.pdf import pages
from tests.support.playing import enrolled, play, protocol
from tests.support.studying import locked_study


def files_with(text, folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_adding_editing_and_listing(db, fextask):
    fextask("child", "add", "C1", "--class", "2b", "--name", "Ada", "--born", "2019-04-03")
    fextask("child", "add", "C2", "--class", " 2 B ")
    fextask("child", "add", "C3", "--class", "=3a")
    listed = csv.DictReader(fextask("child", "list", "--format", "csv").splitlines())
    assert [row["class"] for row in listed] == ["2b", "2b", "'=3a"]
    assert "C3" not in fextask("child", "list", "--class", "2B")
    assert 'Nobody is in the class "4c"' in fextask("child", "list", "--class", "4c", refused=True)
    assert fextask("child", "edit", "C1", "--class=") == "name: Ada\nborn: 2019-04-03\nclass: none\n"
    assert "class: 2 B" in fextask("child", "edit", "C2", "--class", "2 B")  # nobody else is in it now


def test_consent_and_reports_for_a_class(db, fextask, tmp_path):
    ada, bo, cy = (add_child(db, code, class_name=name) for code, name in (("C1", "2b"), ("C2", "2b"), ("C3", "3a")))
    fextask("consent", "--class", "2b", "--grant", "tasks")
    assert [list(granted(db, child)) for child in (ada, bo, cy)] == [["tasks"], ["tasks"], []]
    assert "one child at a time" in fextask("consent", "C1", "C2", "--withdraw", "tasks", refused=True)
    fextask("consent", "C2", "--withdraw", "tasks")
    assert "C2: Consent for tasks was withdrawn" in fextask("consent", "C3", "C2", "--grant", "tasks", refused=True)
    assert not granted(db, cy)
    assert "either" in fextask("consent", "--grant", "tasks", refused=True)

    fextask("report", "--class", "2 B", "--for", "parents", "-o", tmp_path / "2b.pdf")
    printed = pages((tmp_path / "2b.pdf").read_bytes())
    assert ["ID C1" in printed[0], printed[1], "ID C2" in printed[2], printed[3]] == [True, "", True, ""]
    assert ".zip" in fextask("report", "--class", "2b", "-o", tmp_path / "2b.html", refused=True)


def test_two_laptops_spellings_are_one_class_after_a_merge_and_a_link_keeps_the_class(db, fextask, tmp_path):
    add_child(db, "C1", class_name="2b")
    with Database(tmp_path / "other.db", write=True) as other:
        add_child(other, "C2", class_name="2 B")
        add_child(other, "C3")
        back_up(other, tmp_path / "copy.db")
    fextask("merge", tmp_path / "copy.db")
    (name,) = class_names(db)
    assert [child.code for child in search_children(db, "", False, 0, 10, name)] == ["C1", "C2"]
    link_children(db, find_child(db, "C3"), find_child(db, "C1"))
    assert find_child(db, "C3").class_name == "2b"


def test_the_class_is_in_the_familys_record_and_backups_but_in_no_data_for_research(db, fextask, tmp_path):
    ada = enrolled(db, "C1", "Ada", date(2020, 3, 14), False, "Zq-Owls")
    play(db, protocol({"trials": 1}), who=[ada])
    locked_study(db, [ada])
    out = tmp_path / "out"
    out.mkdir()
    fextask("export", "--all", "--format", "csv", "-o", out / "csv")
    fextask("study", "pack", "-o", out / "study.db")
    fextask("study", "pack", "--names", "-o", out / "named.db")
    fextask("child", "export", "C1", "-o", out / "family")
    back_up(db, out / "backup.db")
    assert sorted(files_with("Zq-Owls", out)) == ["backup.db", "record.json"]


def test_a_restore_brings_the_class_back_and_an_erasure_leaves_nothing_of_it(fextask, tmp_path):
    fextask("child", "add", "C1", "--class", "Zq-Owls")
    with Database(tmp_path / "test.db", write=True) as db:
        back_up(db, tmp_path / "backup.db")
    fextask("child", "edit", "C1", "--class", "3a")
    fextask("restore", tmp_path / "backup.db", "--yes")
    assert "Zq-Owls" in fextask("child", "list")
    (tmp_path / "backup.db").unlink()
    fextask("child", "erase", "C1", "--yes")
    assert files_with("Zq-Owls", tmp_path) == []
