"""Covariates: entered, imported, exported only when asked for, and erased."""

import pytest

import fextask as package
from fextask.exports.kinds import ExportFormat
from tests.support.playing import enrolled, play, protocol
from tests.support.studying import locked_study, on_disk

TABLE = """Class 1a;;;;;;
ID;Name;Geburtsdatum;Sex;Diagnosis;SES;Telefon
007;Anna Quirk;14.03.2020;f;Apraxia;1,5;030 1234567
008;Ben Yoyo;02.01.2020;m;none;-2;030 7654321
"""


@pytest.fixture
def children(db):
    found = [enrolled(db, code) for code in ("007", "008")]
    for child in found:
        play(db, protocol({"trials": 1}), who=[child])
    return found


def values(exported):
    rows = exported("--covariates")["covariates"]
    return {(row["child"], row["covariate"]): (row["value"], row["number"]) for row in rows}


def test_a_value_is_entered_corrected_and_removed_without_trace(db, children, fextask, exported):
    assert "Added" in fextask("covariate", "set", "007", "Diagnosis", "Apraxia")
    assert "Already there" in fextask("covariate", "set", "007", "diagnosis", " Apraxia ")
    assert "Changed" in fextask("covariate", "set", "007", "DIAGNOSIS", "=F90.0")
    for name, value in (("ses", "-1,5"), ("code", "012")):
        fextask("covariate", "set", "008", name, value)
    assert values(exported) == {
        ("007", "Diagnosis"): ("'=F90.0", ""),
        ("008", "code"): ("012", ""),
        ("008", "ses"): ("'-1.5", "-1.5"),
    }
    assert b"Apraxia" not in on_disk(db.path)
    fextask("covariate", "remove", "007", "diagnosis")
    assert "F90" not in fextask("covariate", "list") and b"F90.0" not in on_disk(db.path)
    assert "has no covariate" in fextask("covariate", "remove", "007", "diagnosis", refused=True)
    assert "1,000" in fextask("covariate", "set", "007", "income", "1,000", refused=True)


def test_an_import_leaves_out_what_identifies_and_can_be_undone(db, children, fextask, exported, tmp_path):
    (table := tmp_path / "class.csv").write_text(TABLE, encoding="utf-8")
    fextask("covariate", "set", "007", "sex", "m")
    assert "5 to add, 1 to change" in fextask("covariate", "import", table, "--dry-run")
    assert "5 added, 1 changed" in fextask("covariate", "import", table)
    assert "0 added, 0 changed" in fextask("covariate", "import", table)
    assert {key: value for key, (value, _) in values(exported).items()} == {
        **{("007", "sex"): "f", ("007", "Diagnosis"): "Apraxia", ("007", "SES"): "1.5"},
        **{("008", "sex"): "m", ("008", "Diagnosis"): "none", ("008", "SES"): "'-2"},
    }
    fextask("covariate", "import", "--undo")
    assert values(exported) == {("007", "sex"): ("m", "")} and b"Apraxia" not in on_disk(db.path)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("7,f", "lost its zeros"), ("007,f\n007,m", 'another "sex"'), ("007,f\n099,m", "unknown child")],
)
def test_a_bad_row_stores_nothing(children, fextask, exported, tmp_path, rows, cause):
    (table := tmp_path / "class.csv").write_text(f"child,sex\n{rows}\n008,m\n")
    assert cause in fextask("covariate", "import", table, refused=True)
    assert values(exported) == {}


def test_one_word_among_numbers_is_asked_about(db, children, fextask, tmp_path):
    enrolled(db, "009")
    (table := tmp_path / "class.csv").write_text("child,iq\n007,101\n008,about 90\n009,95\n")
    asked = fextask("covariate", "import", table, refused=True)
    assert '--missing "iq=about 90"' in asked and "--column covariate=iq" in asked
    assert "2 added" in fextask("covariate", "import", table, "--missing", "about 90")
    assert "1 added" in fextask("covariate", "import", table, "--column", "covariate=iq")


def test_they_leave_the_laptop_only_when_asked_for_and_go_with_erasure(db, children, fextask, exported, tmp_path):
    locked_study(db, children)
    for code in ("007", "008"):
        fextask("covariate", "set", code, "diagnosis", f"Apraxia {code}")
    assert exported()["covariates"] == [] and package.load(db.path)["covariates"].empty
    for style in (ExportFormat.BIDS, ExportFormat.REDCAP, ExportFormat.SPSS):
        for asked in ([], ["--covariates"]):
            fextask("export", "--format", style, "-o", (folder := tmp_path / f"{style}{asked}"), *asked)
            assert any(b"Apraxia" in path.read_bytes() for path in folder.rglob("*.*")) == bool(asked)
    fextask("study", "pack", "--names", "-o", tmp_path / "study.db")
    assert b"Apraxia" not in (tmp_path / "study.db").read_bytes()
    fextask("child", "export", "007", "-o", tmp_path / "family")
    assert "Apraxia 007" in (tmp_path / "family" / "covariates.csv").read_text("utf-8")

    fextask("consent", "008", "--withdraw", "research")
    assert package.load(db.path, covariates=True)["covariates"]["child"].tolist() == ["007"]
    fextask("child", "erase", "007", "--yes")
    assert b"Apraxia 007" not in on_disk(db.path)
