"""Undoing an import loses nothing else, and an import never undoes an erasure unawares."""

import shutil
from datetime import date

import pytest

from fextask.children.consent import record_consent
from fextask.children.details import add_child, find_child, rename_child
from fextask.children.outcomes import add_outcome
from fextask.errors import FextaskError
from fextask.imports.children.roster import ROSTER
from fextask.imports.undoing import undo_import
from fextask.imports.values.outcomes import OUTCOMES
from fextask.imports.writing import ImportKind
from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.people.erasure import erase
from tests.support.importing import bring, names, values
from tests.support.playing import play, protocol
from tests.support.studying import sql, write_plan

DAY = date(2025, 5, 6)


def test_undoing_a_class_list_keeps_whoever_has_other_records(db):
    add_child(db, "old", "Al")
    text = "ID,Name,DOB\nold,Al,2020-01-13\n" + "".join(f"A{n},Ida,2020-01-13\n" for n in range(1, 6))
    bring(db, ROSTER, text)
    bring(db, ROSTER, text)  # stores nothing, so the first is still the one to undo
    record_consent(db, find_child(db, "A1"), [Scope.TASKS], [], DAY, "1")
    play(db, protocol({"trials": 1}), who=[find_child(db, "A1")])
    add_outcome(db, find_child(db, "A2"), "calm", 1, DAY)
    rename_child(db, find_child(db, "A3"), "B3")
    record_consent(db, find_child(db, "A4"), [Scope.TASKS], [], DAY, "1")
    assert undo_import(db, ImportKind.ROSTER) == (
        "Removed 1 child. Cleared 1 name or birth date. Kept 4 children with records made since the import: "
        "A1, A2, A4 and B3."
    )
    assert names(db) == {"A1": "Ida", "A2": "Ida", "A4": "Ida", "B3": "Ida", "old": "Al"}
    assert (find_child(db, "old").born, find_child(db, "A1").born) == (None, date(2020, 1, 13))
    with pytest.raises(FextaskError, match="no import to undo"):
        undo_import(db, ImportKind.ROSTER)


def test_undoing_outcomes_puts_back_what_they_replaced(db):
    child = add_child(db, "A1")
    add_outcome(db, child, "a", 1, DAY)
    bring(db, OUTCOMES, "ID,date,a,b,c\nA1,2025-05-06,7,8,9\n")
    add_outcome(db, child, "c", 3, DAY)
    said = undo_import(db, ImportKind.OUTCOMES)
    assert said == "Removed 1 value, and put back 1 earlier one. Kept 1 that changed after the import."
    assert [row[2:] for row in values(db)] == [("a", 1), ("c", 3)]


def test_an_undo_takes_nothing_from_another_laptop(db, empty_database, tmp_path):
    bring(db, ROSTER, "ID,Name\nA1,Ida\n")
    bring(db, OUTCOMES, "ID,date,a,b\nA1,2025-05-06,7,8\n")
    with Database(shutil.copy(empty_database, tmp_path / "other.db"), write=True) as other:
        merge_files(other, [db.path])
        add_outcome(other, find_child(other, "A1"), "a", 2, DAY)
        undo_import(db, ImportKind.OUTCOMES)
        merge_files(other, [db.path])
        assert undo_import(db, ImportKind.ROSTER) == "Removed 1 child."
        merge_files(other, [db.path])
        assert (names(other), values(other)) == ({"A1": "Ida"}, [("A1", "2025-05-06", "a", 2)])


def test_after_an_erasure_nothing_advises_importing_the_list_again(db, fextask, tmp_path):
    fextask("study", "add", write_plan(tmp_path))
    text = "ID,Name,Site,Consent\nA1,Ida Berg,north,tasks research\nA2,Tom,north,tasks research\nTotal: 2\n"
    (path := tmp_path / "class.csv").write_text(text)
    assert "erased" not in bring(db, ROSTER, text)
    assert "Enrolled: 2." in fextask("study", "enrol", path)
    child = find_child(db, "A1")
    erase(db, child.uuid)
    assert "Enrolled: 0. Changed: 0. Already there: 1." in fextask("study", "enrol", path)
    path.write_text(text.replace("A1", "A3"))
    said = fextask("study", "enrol", path, refused=True)
    assert "child import" not in said and "If this child was erased" in said
    kept_for_undo = str(sql(db.path, "SELECT * FROM laptop"))
    assert not any(trace in kept_for_undo for trace in (child.uuid, "A1", "Ida"))
    assert "Somebody was erased" in fextask("child", "import", path, "--dry-run")
