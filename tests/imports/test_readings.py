"""Cells that could be read in two ways: each is read rightly, or the import asks."""

import re

import pytest

import fextask as package
from fextask.imports.reference.sample import read_reference
from tests.support.importing import names, values
from tests.support.playing import enrolled, play, protocol
from tests.support.readings import births, covariates


def scores(*cells):
    return "child;date;calm\n" + "".join(f"A{n};2025-05-06;{cell}\n" for n, cell in enumerate(cells, 1))


@pytest.mark.parametrize(
    ("cells", "codes", "kept"),
    [
        ([12, -99, 9, 999], "-99,999", [12, 9]),
        ([12, "-77,0", 9], "-77", [12, 9]),
        ([12, 99, 20], "99", [12, 20]),
        ([12, 88, 3, 20], "88", [12, 3, 20]),
        ([650, 9999], "9999", [650]),
        ([3, -9, 0], "-9", [3, 0]),
        ([3, -1, 5, 2], "-1", [3, 5, 2]),
        ([1, 2, 3, 4, 5, 4, 3, 2, 9], "9", [1, 2, 3, 4, 5, 4, 3, 2]),
    ],
)
def test_a_likely_code_for_missing_is_asked_about(db, run_import, cells, codes, kept):
    assert re.search(
        f"--missing calm={codes}\n.*--keep calm={codes}", run_import("outcome", scores(*cells), refused=True)
    )
    assert f"{len(cells)} to add" in run_import("outcome", scores(*cells), f"--keep={codes}", "--dry-run")
    assert 'Read as missing under "calm"' in run_import("outcome", scores(*cells), f"--missing={codes}", "--dry-run")
    run_import("outcome", scores(*cells), f"--missing={codes}")
    assert [value for *_, value in values(db)] == kept


@pytest.mark.parametrize("cells", [[96, 99, 104, 88], [-2, -1, 0, 1], [-1, 1, 2], [650, 999, 720], [2, 9, 4], [99]])
def test_ordinary_values_are_not(db, run_import, cells):
    run_import("outcome", scores(*cells))
    assert [value for *_, value in values(db)] == cells


def test_one_code_does_not_answer_for_another_and_words_can_be_codes(db, run_import):
    assert "--missing calm=999" in run_import("outcome", scores(12, -99, 999), "--missing=-99", refused=True)
    assert "--missing" in run_import("outcome", scores(12, "absent"), refused=True)
    run_import("outcome", scores(12, "Absent", "not done"), "--missing", "absent, not done")
    assert len(values(db)) == 1
    run_import("child", "ID,born\n999,unknown\n", "--missing", "999,unknown")
    assert "999" in names(db)
    assert "--missing iq=-99" in run_import("covariate", "child,iq\nA1,101\nA2,-99\n", refused=True)


@pytest.mark.parametrize("cell", ["#NULL!", "#DIV/0!", "#WERT!", "#¡NULO!", ".a", "<NA>", "NA"])
def test_what_programs_write_for_no_value_is_missing_and_said(db, run_import, cell):
    text = f"child,iq,diagnosis\nA1,101,ADHD\nA2,{cell},none\nA3,96,{cell}\n"
    assert f'Read as missing under "diagnosis": "{cell}" (1 cell).' in run_import("covariate", text, "--dry-run")
    run_import("covariate", text)
    assert sorted(covariates(db).values()) == ["101", "96", "ADHD", "none"]


def test_codes_stay_as_typed_through_to_the_export(db, fextask, run_import, tmp_path):
    for code in ("A1", "A2", "A3"):
        play(db, protocol({"trials": 1}), who=[enrolled(db, code)])
    run_import("covariate", "child,ICD-9,class,ethnicity\nA1,314.00,2E1,NA\nA2,299.800,1,EU\nA3,,,AS\n")
    for name, value in (("dsm code", "315.10"), ("room", "3E2"), ("height", "1.20")):
        fextask("covariate", "set", "A3", name, value)
    fextask("export", "--all", "--covariates", "--format", "csv", "-o", tmp_path / "out")
    table = package.load(tmp_path / "out")["covariates"]
    assert set(table["value"]) == {"314.00", "2E1", "NA", "299.800", "1", "EU", "AS", "315.10", "3E2", "1.20"}
    assert table["number"].dropna().tolist() == [1.2]


@pytest.mark.parametrize(
    "text",
    [
        "record_id,sex,dx___1,dx___2,intake_complete\nA1,1,0,0,2\nA2,,0,0,0\n",
        "record_id,sex,dx___1,dx___2\nA1,1,0,0\nA2,,0,0\n",
        "Record ID,Sex,Dx (choice=ADHD),Dx (choice=ASD),Complete?\nA1,f,Unchecked,Unchecked,Complete\n"
        "A2,,Unchecked,Unchecked,Incomplete\n",
    ],
)
def test_a_form_that_nobody_opened_gives_nothing(db, run_import, text):
    run_import("covariate", text)
    assert [code for code, _ in covariates(db)] == ["A1"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "child,SD01\nCode des Kindes,Geschwister\nA1,3\n",
        "child,SD01\nQuel enfant?,Fratrie\nstring,numeric\nA1,3\n",
    ],
)
def test_rows_of_labels_are_left_out_and_listed(db, run_import, text):
    assert "(a further row of headings): line 2" in run_import("covariate", text, "--dry-run")
    run_import("covariate", text)
    assert covariates(db) == {("A1", "SD01"): "3"}


def test_a_first_child_with_a_slip_is_no_row_of_labels(run_import):
    assert "line 2" in run_import("child", "ID,born\nB1,soon\nB2,2020-03-14\n", refused=True)
    assert "Added 1" in run_import("child", "ID,Name\nB1,Ida Berg\nTotal,1\n")


@pytest.mark.parametrize(
    "text",
    [
        "child,visit_date,sdq,brief_date,brief\nA1,2025-03-02,12,2025-06-01,68\n",
        "child,sdq,SDQ-Datum,brief,BRIEF-Datum\nA1,12,2025-03-02,68,2025-06-01\n",
        "child,brief,sdq,date,brief taken,date entered\nA1,68,12,2025-03-02,2025-06-01,2025-07-01\n",
    ],
)
def test_each_score_gets_its_own_date(db, run_import, text):
    run_import("outcome", text)
    assert values(db) == [("A1", "2025-03-02", "sdq", 12), ("A1", "2025-06-01", "brief", 68)]


def test_a_second_date_that_names_no_score_is_asked_about(db, run_import):
    text = "child,date,sdq,seen again,brief\nA1,2025-03-02,12,2025-06-01,68\n"
    assert '--date-of "brief=seen again"' in run_import("outcome", text, refused=True)
    run_import("outcome", text, "--column", "later-date=seen again")
    assert values(db) == [("A1", "2025-03-02", "sdq", 12), ("A1", "2025-06-01", "brief", 68)]


def test_per_cent_and_bare_numbers_are_not_mixed(db, run_import):
    assert 'line 3: "90" for "calm" has no % sign' in run_import("outcome", scores("85%", 90), refused=True)
    assert "no % sign" in run_import("covariate", "child,attendance\nA1,85%\nA2,90\n", refused=True)
    run_import("outcome", "child,date,outcome,value\nA1,2025-05-06,done,85%\nA1,2025-05-06,sdq,12\n")
    assert [value for *_, value in values(db)] == [0.85, 12]


@pytest.mark.parametrize(
    "cells",
    [
        ["2019-03-31T22:00:00.000Z", "2019-12-31T23:00:00.000Z"],  # Berlin
        ["2019-03-31T23:00:00Z", "2020-01-01T00:00:00Z"],  # London
        ["2019-03-31 18:30:00+00:00", "2019-12-31 18:30:00+00:00"],  # Delhi
        ["2019-04-01T04:00:00Z", "2020-01-01T05:00:00Z"],  # New York
        ["2019-04-01T00:00:00+02:00", "2020-01-01T00:00:00+01:00"],
    ],
)
def test_a_birth_at_midnight_elsewhere_keeps_its_day(db, run_import, cells):
    run_import("child", f"child,born\nB1,{cells[0]}\nB2,{cells[1]}\n")
    assert births(db) == ["2019-04-01", "2020-01-01"]


def test_other_times_in_utc_need_a_time_zone(db, run_import):
    text = "child,born\nB1,2019-12-31T11:00:00Z\n"
    assert "--time-zone" in run_import("child", text, refused=True)
    assert "no time zone" in run_import("child", text, "--time-zone", "Middle/Earth", refused=True)
    run_import("child", text, "--time-zone", "Pacific/Auckland")
    assert births(db) == ["2020-01-01"]
    text = "child,date,calm\nB1,2025-05-06T23:41:07Z,4\n"
    assert "--time-zone" in run_import("outcome", text, refused=True)
    run_import("outcome", text, "--time-zone", "Europe/Berlin")
    assert values(db) == [("B1", "2025-05-07", "calm", 4)]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Born (dd.mm.yyyy)", "03.04.2020"),
        ("Geburtsdatum TT.MM.JJ", "03.04.20"),
        ("DOB [MM/DD/YYYY]", "04/03/2020"),
        ("Fecha de nacimiento (día/mes/año)", "3/4/2020"),
        ("born (yy-mm-dd)", "20-04-03"),
        ("born (yy/mm/dd)", "20/04/03"),
    ],
)
def test_a_heading_settles_the_order_of_a_date(db, run_import, heading, cell):
    run_import("child", f"child,{heading}\nB1,{cell}\n")
    assert births(db) == ["2020-04-03"]


def test_a_date_that_contradicts_its_heading_is_refused(run_import):
    assert "does not fit its heading" in run_import("child", "child,Born (dd.mm.yyyy)\nB1,04.13.2020\n", refused=True)


@pytest.mark.parametrize(
    ("heading", "there", "gone"),
    [
        ("Status", "Active", "Left"),
        ("Schülerstatus", "aktiv", "abgemeldet"),
        ("Estado", "Matriculado", "Baja"),
        ("Position", "On roll", "Leaver"),
        ("Enrolment", "Current", "Moved school"),
        ("Ausgetreten", "nein", "ja"),
        ("Active", "yes", "no"),
        ("Left", "", "x"),
        ("Leaving date", "", "2024-07-19"),
    ],
)
def test_children_who_have_left_are_listed_and_not_added(db, run_import, heading, there, gone):
    text = f"ID,Name,{heading}\nB1,Ida Berg,{there}\nB2,Tom Wood,{gone}\n"
    assert re.search(r'1 row left out .*line 3 "B2"', run_import("child", text, "--dry-run"))
    run_import("child", text)
    assert list(names(db)) == ["B1"]


def test_an_unknown_status_is_asked_about(db, run_import):
    text = "ID,Status\nB1,Active\nB2,On leave\nB3,Z9\n"
    asked = run_import("child", text, refused=True)
    assert '--keep "Status=On leave"' in asked and "--gone Status=Z9" in asked
    run_import("child", text, "--keep", "On leave", "--gone", "Z9")
    assert list(names(db)) == ["B1", "B2"]


def test_an_adult_on_a_class_list_is_asked_about_once(run_import):
    text = "ID,born\nB1,2020-03-14\nB2,1984-03-14\n"
    assert re.search(r"(?s)Line 3: .*--keep born=1984", run_import("child", text, refused=True))
    assert "Added 2" in run_import("child", text, "--keep", "1984")
    assert "2 were already there" in run_import("child", text)


@pytest.mark.parametrize(
    ("headings", "cells", "months", "said"),
    [
        ("age_years", ["7", "8"], [90, 102], "middle of that year"),
        ("years,months", ["7,0", "8,11"], [84, 107], "plus the months"),
        ("Alter,Monate", ["7,0", "8,11"], [84, 107], "plus the months"),
        ("age_years,age_months", ["7,84", "8,107"], [84, 107], "from 84 to 107 months"),
        ("age", ["7:0", "8y 11m"], [84, 107], "years and months"),
    ],
)
def test_the_ages_of_a_reference_sample(tmp_path, headings, cells, months, said):
    (path := tmp_path / "t.csv").write_text(f"id,{headings},ability\n1,{cells[0]},0.5\n2,{cells[1]},1\n")
    told = []
    assert read_reference(path, tell=told.append)["age_months"].tolist() == months
    assert said in told[0]
