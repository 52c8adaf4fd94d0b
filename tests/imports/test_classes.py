"""The class on a class list."""

import io
from datetime import date

import openpyxl
import pytest

from fextask.children.details import add_child
from fextask.imports.children.roster import ROSTER
from fextask.imports.undoing import undo_import
from fextask.imports.writing import ImportKind
from fextask.store.people.children import select_children
from tests.support.importing import bring


def classes(db):
    return [child.class_name for child in select_children(db)]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("ID,Class\nC1,2b\nC2,2 B\nC3,Class 02-b\nC4,n/a\n", ["2b", "2b", "2b", None]),
        ("ID;Klasse\nC1;2,0\nC2;2.0\nC3;1/2\nC4;12\nC5;1.2\n", ["2", "2", "1/2", "12", "1/2"]),
        ("ID,Year,Reg Group\nC1,2,Oak\nC2,3,Elm\n", ["Oak", "Elm"]),
        ("ID;Jahrgang;Klasse\nC1;1;a\nC2;2.0;a\n", ["1a", "2a"]),
        ("ID;Curso;Grupo\nC1;1º;A\nC2;2º;A\nC3;2°;a\n", ["1º A", "2º A", "2º A"]),
        ("ID;Grupo\nC1;1ºA\nC2;1 A\n", ["1ºA", "1ºA"]),
        ("ID,Grade\nC1,K\nC2,1\n", ["K", "1"]),
        ("Class,2b\nID,Name\nC1,Ada\n", [None]),
        ("ID,Group\nC1,control\nC2,training\n", [None, None]),
        ("ID,Grade,Group\nC1,2,A\nC2,2,B\n", ["2", "2"]),
        ("ID,Year,Form\nC1,2019,A\nC2,2020,B\n", [None, None]),
    ],
)
def test_classes_as_schools_list_them(db, table, expected):
    bring(db, ROSTER, table)
    assert classes(db) == expected


def test_a_column_under_any_heading_can_be_named_or_left_out(db):
    bring(db, ROSTER, "ID,Class,Gruppe\nC1,2b,Igel\n", **{"class": "Gruppe"})
    bring(db, ROSTER, "ID,Class\nC2,2b\n", ignore="Class")
    assert classes(db) == ["Igel", None]


def test_a_class_that_cannot_be_read_is_reported_and_the_child_is_still_added(db):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["ID", "Class"], ["C1", 2.0], ["C2", date(2026, 2, 1)], ["C3", "2:00 AM"], ["C4", "1a"], ["C4", "1b"]):
        book.active.append(row)
    book.save(content)
    said = bring(db, ROSTER, content.getvalue())
    assert classes(db) == ["2", None, None, None]
    assert "No class is taken from line 3 and 4" in said and 'No class is taken for "C4"' in said


def test_next_years_list_moves_the_children_and_undoing_it_moves_them_back(db):
    bring(db, ROSTER, "ID,Class\nC1,1b\nC2,1b\nC3,1b\nC4,\n")
    assert "4 were already there" in bring(db, ROSTER, "ID,Class\nC1,1 B\nC2,\nC3,1b\nC4,\n")
    said = bring(db, ROSTER, "ID,Class\nC1,2b\nC2,2b\nC4,2b\nC5,2b\n")
    assert "2 from 1b to 2b" in said and "left in their class: C3 (1b)" in said
    assert "Added 1 child, completed 1, moved 2 to another class, and 0 were already there." in said
    assert classes(db) == ["2b", "2b", "1b", "2b", "2b"]
    assert undo_import(db, ImportKind.ROSTER) == "Removed 1 child. Put the class back as it was for 3 children."
    assert classes(db) == ["1b", "1b", "1b", None]


def test_undoing_keeps_a_class_that_was_changed_since(db, fextask):
    add_child(db, "C1", class_name="1b")
    bring(db, ROSTER, "ID,Class\nC1,2b\n")
    fextask("child", "edit", "C1", "--class", "2c")
    undo_import(db, ImportKind.ROSTER)
    assert classes(db) == ["2c"]


def test_one_class_for_the_whole_list(db, fextask, tmp_path):
    (tmp_path / "list.csv").write_text("Name,Grade\nAda Vale,2\nBo Kestrel,2\n")
    options = ["child", "import", tmp_path / "list.csv", "--make-ids", "--class"]
    assert "limit is 64" in fextask(*options, "b" * 65, refused=True)
    fextask(*options, "2b")
    assert classes(db) == ["2b", "2b"]
