"""Nothing that tells who a child is becomes a covariate or an outcome, unless the user asks for it."""

from datetime import date

import pytest

from fextask.children.covariate_queries import select_covariates
from fextask.children.details import add_child
from fextask.store.played.selection import Selection
from tests.support.importing import values

CHILDREN = {
    "A1": ("Ida Berg", date(2018, 1, 23)),
    "A2": ("Tom White", date(2019, 2, 7)),
    "A3": ("Mia Roth", date(2017, 9, 30)),
}


@pytest.fixture(autouse=True)
def _children(db):
    for code, (name, born) in CHILDREN.items():
        add_child(db, code, name, born)


@pytest.fixture
def bring(fextask, tmp_path):
    def run(kind, text, *options, refused=False):
        (path := tmp_path / "t.csv").write_text(text, "utf-8")
        return fextask(kind, "import", path, *options, refused=refused)

    return run


def beside(first_columns, heading, cells):
    headings, row = first_columns
    return f"child;{headings};{heading}\n" + "".join(
        f"{code};{row};{cell}\n" for code, cell in zip(CHILDREN, cells, strict=False)
    )


def covariate_names(db):
    return {each.name for each in select_covariates(db, Selection())}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Mère", ["Ana Lopez", "Eva Kahn", "Lu Chen"]),
        ("Spitzname", ["Idi", "Tommi", "Mimi"]),
        ("class teacher", ["Fry", "Fry", "Holt"]),
        ("Carer", ["Black", "Green", "Brown"]),
        ("v7", ["T.V.", "A.B.", "M.F."]),
        ("village", ["Upton", "Upton", "Dene"]),
        ("group", ["Ida", "Tom", "Mia"]),
        ("group", ["Mrs Fry", "Mrs Fry", "Mr Holt"]),
        ("Gruppe", ["Ana Lopez", "Eva Kahn", "Lu Chen"]),
        ("diagnosis", ["ADHD", "none", "ADHD, says Frau Roth"]),
        ("diagnosis", ["23.01.2018", "none", "none"]),
        ("ano", [2018, 2019, 2017]),
        ("Monat", [1, 2, 9]),
        ("duration_sec", [300, 310, 290]),
        ("päivä", [23, 7, 30]),
        ("v1", [230118, 70219, 300917]),
        ("v2", [43123, 43503, 43008]),  # as a spreadsheet counts days
        ("ikä", ["7.283", "6.242", "7.598"]),  # on 2025-05-06
        ("v3", [2660, 2280, 2775]),  # days, on the same day
    ],
)
def test_a_column_that_could_identify_is_left_out_of_covariates_and_listed(db, bring, heading, cells):
    text = beside(("sex", "f"), heading, cells)
    assert f'): "{heading}".' in bring("covariate", text, "--dry-run")
    bring("covariate", text)
    assert covariate_names(db) == {"sex"}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Geschlecht", [1, 2, 1]),
        ("Muttersprache", ["Deutsch", "Türkisch", "Polnisch"]),
        ("ethnicity", ["White", "Asian", "White British"]),
        ("maternal education", ["degree", "A levels", "GCSE"]),
        ("glasses", ["yes", "no", "no"]),
        ("v4", ["ADHD", "dyslexia", "none"]),
        ("siblings", [1, 2, 0]),
        ("rank", [1, 2, 9]),  # three rows can match the months of birth by chance
        ("birth weight", [3200, 2950, 3410]),
    ],
)
def test_what_is_plainly_harmless_is_taken_with_no_question(db, bring, heading, cells):
    bring("covariate", beside(("iq", "101"), heading, cells))
    assert covariate_names(db) == {"iq", heading}


def test_other_text_is_taken_when_named_but_a_childs_name_is_asked_about(db, bring):
    bring("covariate", beside(("sex", "f"), "village", ["Upton"]), "--column", "covariate=village")
    text = beside(("sex", "f"), "alias", ["Ida"])
    assert "--keep alias" in bring("covariate", text, "--column", "covariate=alias", refused=True)
    assert covariate_names(db) == {"sex", "village"}
    bring("covariate", text, "--column", "covariate=alias", "--keep", "alias")
    assert "alias" in covariate_names(db)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("StartDate,Status,Progress,Duration (in seconds),Finished,ResponseId", "2025-05-06,0,100,300,1,R_1a"),
        ("lfdn,tester,dispcode,lastpage,quality,duration", "17,0,31,4411,0.4,212"),
        ("id,submitdate,lastpage,startlanguage,seed", "4,2025-05-06,2,de,17"),
        ("CASE,SERIAL,QUESTNNR,MODE,TIME001,FINISHED,MISSING", "11,4,base,interview,31,1,0"),
        ("Time Started,Status,Language,Points awarded,Time spent,Completed", "2025-05-06,Complete,English,3,41,yes"),
    ],
)
def test_a_survey_tools_own_columns_are_no_covariates(db, bring, headings, cells):
    bring("covariate", f"{headings},child,sex\n{cells},A1,2\n")
    assert covariate_names(db) == {"sex"}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Year born", [2018]),
        ("Geburtsmonat", [1]),
        ("v1", [2018]),
        ("v2", ["7.283"]),
        ("v3", ["87,4"]),  # months
        ("yrs", ["7.3"]),
        ("v4", [2660]),
        ("v5", [87, 74, 91]),
        ("v6", [23, 7, 30]),
    ],
)
def test_birth_details_are_no_outcomes(db, bring, heading, cells):
    bring("outcome", beside(("date;reading age", "2025-05-06;7.5"), heading, cells))
    assert {name for _, _, name, _ in values(db)} == {"reading age"}


def test_nor_are_they_in_a_long_table(db, bring):
    bring("outcome", "child,date,measure,value\nA1,2025-05-06,calm,4\nA1,2025-05-06,x1,2018\nA1,2025-05-06,x2,23\n")
    assert values(db) == [("A1", "2025-05-06", "calm", 4)]
    assert "a child's name" in bring("outcome", "child,date,measure,value\nA1,2025-05-06,Ida's sleep,4\n", refused=True)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("outcome", "child,name,date,calm\nA1,Tom White,2025-05-06,4\n"),
        ("outcome", 'child,imię,date,calm\nA3,Mia Roth,2025-05-06,4\nA1,"White, Tom",2025-05-06,4\n'),
        ("covariate", "ID,Vorname,Nachname,sex\nA1,Tom,White,m\n"),
        ("covariate", "ID,first name,sex\nA1,Tom,m\n"),
        ("child", "ID,Name\nA1,Tom White\n"),
    ],
)
def test_a_name_that_belongs_to_another_id_is_refused(bring, kind, text):
    assert 'is the name of "A2", not of "A1"' in bring(kind, text, refused=True)


def test_a_registered_child_under_a_new_id_is_asked_about(bring):
    assert "--keep ID=B1" in bring("child", "ID,Name\nB1,Ida Berg\n", refused=True)
    assert "Added 1" in bring("child", "ID,Name\nB1,Ida Berg\n", "--keep", "B1")
    assert "Added 1" in bring("child", "ID,Name,Born\nB2,Tom White,2020-03-14\n")
