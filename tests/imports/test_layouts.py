"""Tables in the layouts of schools' systems and survey tools."""

import io
import re
from datetime import date, time

import pytest
from openpyxl import Workbook

from fextask.children.details import add_child
from fextask.errors import FextaskError
from fextask.imports.children.roster import ROSTER
from fextask.imports.values.outcomes import OUTCOMES
from tests.support.importing import bring, names, values

BOTH = {"A1": "Ida Berg", "A2": "Tom Wood"}
LIST = "ID,Name\nA1,Ida Berg\nA2,Tom Wood\n"


def workbook(*rows, hidden=()):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for line in hidden:
        book.active.row_dimensions[line].hidden = True
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("sourcedId,role,givenName,familyName\nT1,aide,Al,Fry\nA1,student,Ida,Berg\nA2,student,Tom,Wood", '"aide"'),
        ("ID,Name,Is a\nA1,Ida Berg,Pupil\nA2,Tom Wood,Pupil\nT1,Al Fry,Teacher\n", 'the role is "Teacher"'),
        ("Code,Pupil\nA1,Ida Berg\nA2,Tom Wood\n", 'Column "Pupil": name.'),
        ("Schülernummer;Name des Kindes\nA1;Ida Berg\nA2;Tom Wood\n", 'Column "Schülernummer": ID.'),
        ("NIA;Apellido 1;Apellido 2;Nombre\nA1;Berg;;Ida\nA2;;Wood;Tom\n", 'Column "Apellido 2": second surname.'),
        (
            "ID,Name,Subject,Pupil no\nA1,Ida Berg,Art,7\nA2,Tom Wood,Art,9\n",
            '(another column gives the ID): "Pupil no"',
        ),
        ("Owls\nID,Name\nA1,Ida Berg\n\nWrens\nID,Name\nA2,Tom Wood\n", 'footer): line 5 "Wrens"'),
        (f"{LIST}Total,2\n-----\nTeacher:,Al Fry\nOak School\n3/12/2025\nPage 1,x,y\n", "6 rows left out (a title"),
        ("Nr;ID;Name\n1;A1;Ida Berg\n2;A2;Tom Wood\n3;;\nGesamt;2\n", "2 rows left out (a title"),
    ],
)
def test_a_class_list_gives_its_children_and_no_others(db, text, said):
    assert said in bring(db, ROSTER, text)
    assert names(db) == BOTH


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("child,name\nFox,Ida Berg\nRed Owl,Tom Wood\n", ["Fox", "Red Owl"]),
        ("ID,Name\nClass 1-01,Ida\nClass 1-02,\n", ["Class 1-01", "Class 1-02"]),
        ("ID,Name\n1,Ida\n\nB-2,\n", ["1", "B-2"]),
        ("Student,Student number\nS1,55\nS2,66\n", ["S1", "S2"]),
        ("ID,Date,Grade\n1E5,2025-01-01,1\n", ["1E5"]),
        ("Kind\nKind A\nKind B\n", ["Kind A", "Kind B"]),
    ],
)
def test_unusual_ids_are_still_ids(db, text, codes):
    bring(db, ROSTER, text)
    assert list(names(db)) == codes


def test_hidden_rows_are_left_out_and_counted(db):
    rows = [["ID", "Name"], ["A1", "Ida Berg"], ["B1", "Al Fry"], ["A2", "Tom Wood"], ["B2", "Bo Fry"]]
    assert "2 rows left out (hidden in the workbook): line 3 and line 5." in bring(
        db, ROSTER, workbook(*rows, hidden=[3, 5])
    )
    assert names(db) == BOTH


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("No.,Pupil\n1,Ida Berg\n2,Tom Wood\n", "names and no IDs"),
        ("Alumno\nIda\nTom\n", "names and no IDs"),
        ("Pupil no,Name\n1,Ida\n2,Tom\n", "names and no IDs"),
        ("ID,Class\nA1,b\nA2,b\nIda Berg,b\n", 'line 4: "Ida Berg" looks like a name'),
        ("ID,Name\nA1,Al Fry\nA2,Bo Fry\nida.berg2,Ida Berg\n", "line 4: .* looks like a name"),
        ("ID;Name\n7,1E+11;Ida\n", "line 2: .* changed into a rounded number. Format the column as text"),
        ("ID,Name\n02-Mar,Ida\n", "line 2: .* changed into a date"),
        (workbook(["ID", "Name"], [time(9, 5), "Ida"], [date(2025, 2, 1), "Tom"]), "(?s)line 2: .*line 3: .*changed"),
        ("uid,sort\nu1,student\nu2,teacher\n", 'line 1: there is no "child" column among "uid"'),
        (f"{LIST}Name,ID\nAl,A3\n", "line 4: a second table"),
        ("ID,Name,Date,reading\nA1,Ida,2025-01-01,12\n", "table of outcomes"),
        ("ID,Test,Score\nA1,SDQ,12\n", "table of outcomes"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "workbook",
)
def test_what_must_not_become_a_child(db, content, cause):
    with pytest.raises(FextaskError, match=cause):
        bring(db, ROSTER, content)
    assert names(db) == {}


def test_the_user_may_name_any_column_as_the_id_but_needs_a_header(db):
    bring(db, ROSTER, "Alumno\nIda\n", child="alumno")
    assert names(db) == {"Ida": None}
    with pytest.raises(FextaskError, match="Put a row of headings"):
        bring(db, ROSTER, "A1,Ida\nA2,Tom\n", child="#1")


def test_ids_are_made_once(db):
    text = "No.,Pupil,DOB\n1,Ida Berg,2020-01-13\n2,Ida Berg,2019-05-14\nPrinted 2025\n"
    assert "Added 2" in bring(db, ROSTER, text, make_ids=True)
    assert "2 were already there" in bring(db, ROSTER, text, make_ids=True)
    assert [name for code, name in names(db).items() if re.fullmatch(r"C-\w{5}", code)] == ["Ida Berg"] * 2
    for doubtful, cause in (("Name\nIda Berg\n", "may be the child"), ("Name\nAl\nAl\n", "line 2 has the same name")):
        with pytest.raises(FextaskError, match=cause):
            bring(db, ROSTER, doubtful, make_ids=True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "StartDate,EndDate,Progress,Duration (in seconds),LocationLatitude,Q1,calm\n"
            "Start Date,End Date,Progress,Duration (in seconds),Location Latitude,Child ID,How calm?\n"
            '"{""ImportId"":""startDate""}",x,x,x,x,x,x\n'
            "2025-05-05 23:58:00,2025-05-06 00:03:00,100,300,52.5,A1,4\n",
            '(a survey tool\'s bookkeeping): "StartDate", "Progress", "Duration (in seconds)"',
        ),
        (
            "record_id,redcap_repeat_instance,rating_date,calm,rating_complete\nA1,,,,\nA1,1,2025-05-06,4,0\n",
            "1 row left out (it holds no value): line 2",
        ),
        ("id,submitdate,lastpage,seed,code,calm\n1,2025-05-06 10:00:00,2,77,A1,4\n", '"lastpage", "seed"'),
        ("Timestamp,Child code,calm,Zip\n2025/05/06 6:01:10 PM GMT+1,A1,4,90210\n", 'or a place): "Zip"'),
        ("ID;Fecha;Tel. madre;Wohnort-PLZ;home_lat;Hausnr.;calm\nA1;2025-05-06;1234;10115;52,5;7;4\n", "4 columns"),
        ("ID,date,Mum,Age (years),calm\nA1,2025-05-06,07700900123,6,4\n", 'other codes): "Mum"'),
        ("ID,date,variable,value\nA1,2025-05-06,calm,4\nA1,2025-05-06,postcode,10115\n", "or a place): line 3"),
        ("ID,date,test,score,percentile\nA1,2025-05-06,calm,4,55\n", 'under "score"): "percentile"'),
    ],
    ids=range(8),
)
def test_only_the_outcome_becomes_an_outcome(db, text, said):
    add_child(db, "A1")
    account = bring(db, OUTCOMES, text)
    assert values(db) == [("A1", "2025-05-06", "calm", 4)]
    assert said in account and 'exports carry: "calm" (1 value).' in account


def test_outcomes_that_only_sound_private_and_those_asked_for_by_name(db):
    add_child(db, "A1")
    bring(db, OUTCOMES, "ID,date,progress,phone use,phonemes,PLZ,Tel\nA1,2025-05-06,1,2,3,4,5\n", value="PLZ")
    bring(db, OUTCOMES, "ID,date,test,score,T\nA1,2025-05-06,SDQ,6,7\n", score="T")
    stored = {name: value for _, _, name, value in values(db)}
    assert stored == {"progress": 1, "phone use": 2, "phonemes": 3, "PLZ": 4, "SDQ": 6, "SDQ T": 7}
