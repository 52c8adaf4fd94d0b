"""An answer changes only what was asked about, and what needs no question gets none."""

import html
import io
import re
import shlex
from datetime import date

import pandas as pd
import pyreadstat
import pytest

from fextask.children.details import add_child
from fextask.errors import FextaskError
from fextask.files.tables.choices import Spelling, codes
from fextask.imports.reference.sample import read_reference
from fextask.store.people.erasure import erase
from tests.support.console import hidden_fields
from tests.support.importing import names, values
from tests.support.readings import births, covariates

pytestmark = pytest.mark.usefixtures("db")
RATED = [("A1", 99, 1), ("A2", 120, 99), ("A3", 85, 2), ("A4", 101, 3)]
WIDE = "child;date;IQ;{0}\n" + "".join(f"{child};2025-05-06;{iq};{rating}\n" for child, iq, rating in RATED)
LONG = "child;date;outcome;value\n" + "".join(
    f"{child};2025-05-06;IQ;{iq}\n{child};2025-05-06;{{0}};{rating}\n" for child, iq, rating in RATED
)
TWO_DATES = "child,brief_date,brief_total,sdq_date,sdq_total,mood,sleep\nA1,2025-03-01,55,2025-03-05,12,1,2\n"


def offered(said, words):
    """The options of each answer with these words, as a shell would pass them on."""
    return [shlex.split(options) for options in re.findall(f"{re.escape(words)}: add (.*)", said)]


def stored(db, name):
    return [value for _, _, outcome, value in values(db) if outcome == name]


def answered_in_the_console(client, text, *labels):
    page = client.post("/import/preview", table=(io.BytesIO(text.encode()), "t.csv"), kind="outcomes").text
    radios = re.findall(r'type="radio" id="[^"]*" name="([^"]*)" value="([^"]*)"', page)
    sent = {"kind": "outcomes"}
    for group, label in zip(dict(radios), labels, strict=True):
        answers = [html.unescape(value) for name, value in radios if name == group]
        sent[group] = next(answer for answer in answers if answer.endswith(label))
    page = client.post("/import/confirm", **hidden_fields(page), **sent, form="update").text
    client.post("/import/confirm", **hidden_fields(page), **sent, form="confirm")


@pytest.mark.parametrize("name", ["Rating", "Mood, rated (1=low)"])
@pytest.mark.parametrize("layout", [WIDE, LONG], ids=["wide", "long"])
def test_a_missing_code_counts_only_where_it_was_asked_about(db, run_import, layout, name):
    text = layout.format(name)
    (answer,) = offered(run_import("outcome", text, refused=True), "Yes, missing")
    run_import("outcome", text, *answer)
    assert (stored(db, "IQ"), stored(db, name)) == ([99, 120, 85, 101], [1, 2, 3])


def test_so_it_does_in_the_console(db, browser):
    for code, *_ in RATED:
        add_child(db, code)
    answered_in_the_console(browser, WIDE.format("Rating"), "Yes, missing")
    assert (stored(db, "IQ"), stored(db, "Rating")) == ([99, 120, 85, 101], [1, 2, 3])


def test_a_code_with_no_heading_counts_everywhere_and_a_wrong_heading_is_refused(db, run_import):
    assert 'Did you mean "Rating"' in run_import(
        "outcome", WIDE.format("Rating"), "--missing", "Ratng=99", refused=True
    )
    run_import("outcome", WIDE.format("Rating"), "--missing=-99,99")
    assert (stored(db, "IQ"), stored(db, "Rating")) == ([120, 85, 101], [1, 2, 3])


def test_a_code_may_hold_an_equals_sign(db, run_import):
    text = "child;date;calm\nA1;2025-05-06;4\nA2;2025-05-06;9 = unknown\nA3;2025-05-06;>=90\n"
    run_import("outcome", text, "--missing", ">=90,9 = unknown")
    assert stored(db, "calm") == [4]


def test_one_code_can_be_kept_in_one_column_and_missing_in_another(db, run_import):
    text = "child,sex,errors\nA1,1,0\nA2,2,1\nA3,1,9\nA4,9,2\n"
    asked = run_import("covariate", text, refused=True)
    missing, kept = offered(asked, "Yes, missing")[0], offered(asked, "No, measured")[1]
    assert '"sex"' in run_import("covariate", text, *kept, refused=True)
    run_import("covariate", text, *missing, *kept)
    assert covariates(db)["A3", "errors"] == "9" and ("A4", "sex") not in covariates(db)


def test_many_columns_with_one_code_get_one_question(db, run_import):
    rows = [f"{child};2025-05-06;{iq}" + f";{rating}" * 6 for child, iq, rating in RATED]
    text = "\n".join(["child;date;IQ;q1;q2;q3;q4;q5;q6", *rows])
    (answer,) = offered(run_import("outcome", text, refused=True), "Yes, missing")
    run_import("outcome", text, *answer)
    assert (stored(db, "IQ"), stored(db, "q6")) == ([99, 120, 85, 101], [1, 2, 3])


def test_the_answer_for_a_reference_sample_names_its_own_heading(tmp_path):
    (path := tmp_path / "t.csv").write_text("Monate,ability\n80,1\n90,2\n999,3\n")
    with pytest.raises(FextaskError) as asked:
        read_reference(path)
    ((_, listed),) = offered(str(asked.value), "Yes, missing")
    assert read_reference(path, Spelling(missing=codes([listed])))["age_months"].dropna().tolist() == [80, 90]


def test_each_score_in_doubt_can_get_either_date_and_no_other_score_moves(db, run_import):
    asked = run_import("outcome", TWO_DATES, refused=True)
    mood, sleep = offered(asked, 'That under "brief_date"')[0], offered(asked, 'That under "sdq_date"')[1]
    assert '"sleep"' in run_import("outcome", TWO_DATES, *mood, refused=True)
    run_import("outcome", TWO_DATES, *mood, *sleep)
    assert {name: day[-1] for _, day, name, _ in values(db)} == {
        "brief_total": "1",
        "sdq_total": "5",
        "mood": "1",
        "sleep": "5",
    }


def test_so_it_can_in_the_console(db, browser):
    add_child(db, "A1")
    answered_in_the_console(browser, TWO_DATES, '"sdq_date"', '"brief_date"')
    assert {name for _, day, name, _ in values(db) if day == "2025-03-05"} == {"sdq_total", "mood"}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("age_months", (93, 81, 70)), ("Alter", (7, 6, 5)), ("v9", (93, 81, 70)), ("Alter des Kindes", (7, 6, 5))],
)
def test_a_whole_age_is_left_out_unless_it_is_named(db, run_import, heading, cells):
    """The ages are those on 20 March 2025."""
    run_import("child", "ID,born\nB1,2017-06-02\nB2,2018-05-28\nB3,2019-05-09\n")
    text = f"child,sex,{heading}\n" + "".join(f"B{n},f,{cell}\n" for n, cell in enumerate(cells, 1))
    run_import("covariate", text)
    assert {name for _, name in covariates(db)} == {"sex"}
    assert "as you asked, but it could give" in run_import(
        "covariate", text, "--column", f"covariate={heading}", "--dry-run"
    )


def test_the_labels_of_an_spss_file_count_as_headings_and_those_of_its_values_stay_out(db, fextask, tmp_path):
    for code in ("A1", "A2"):
        add_child(db, code)
    columns = {"id": ["A1", "A2"], "v7": [69117, 69120], "v8": [81, 93], "group": ["Sabine", "Uwe"], "v9": [1, 2]}
    labels = {"v7": "Postleitzahl", "v8": "Alter in Monaten", "group": "Vorname der Mutter", "v9": "Gruppe"}
    pyreadstat.write_sav(
        pd.DataFrame(columns),
        tmp_path / "t.sav",
        column_labels=labels,
        variable_value_labels={"v9": {1: "Frau Dray", 2: "Herr Ohm"}},
    )
    fextask("covariate", "import", tmp_path / "t.sav")
    assert covariates(db) == {("A1", "v9"): "1", ("A2", "v9"): "2"}


@pytest.mark.parametrize(("kind", "heading"), [("covariate", "Klasse"), ("outcome", "Lesen")])
def test_unregistered_children_who_have_gone_are_left_out(db, run_import, kind, heading):
    add_child(db, "0041")
    add_child(db, "0042")
    text = f"ID;Datum;Status;{heading}\n0041;2025-05-06;aktiv;2\n0042;2025-05-06;abgemeldet;2\n"
    said = run_import(kind, text + "0044;2025-05-06;abgemeldet;2\n", "--dry-run")
    assert '(not registered, and "Status" is "abgemeldet"): line 4 "0044"' in said and "2 to add" in said
    assert "unknown child" in run_import(kind, text + "0044;2025-05-06;aktiv;2\n", refused=True)
    assert "lost its zeros" in run_import(kind, text + "41;2025-05-06;abgemeldet;2\n", refused=True)
    text += "0045;2025-05-06;beurlaubt;2\n"
    (answer,) = offered(run_import(kind, text, refused=True), "Yes, leave them out")
    assert "2 added" in run_import(kind, text, *answer)


@pytest.mark.parametrize(("erased", "listed"), [("0046", "46"), ("46", "0046"), ("0046", "46.0"), ("K07", "k7")])
def test_an_erased_id_does_not_return_with_other_zeros(db, run_import, erased, listed):
    erase(db, add_child(db, erased).uuid)
    assert "but for its zeros, was erased" in run_import("child", f"ID\n{listed}\n460\n", "--dry-run")
    run_import("child", f"ID\n{listed}\n460\n")
    assert list(names(db)) == ["460"]


@pytest.mark.parametrize("record", ["record_id", "lfd"])
def test_the_id_is_filled_in_within_a_record(db, run_import, record):
    text = (
        f"{record},redcap_event_name,study_code,date,calm\n"
        "1,pre,A2,2025-03-01,1\n2,pre,,2025-03-01,2\n1,post,,2025-05-01,3\n2,post,A1,2025-05-01,4\n"
    )
    for more in ("3,pre,,2025-06-01,5\n", "1,late,A3,2025-06-01,5\n"):  # a record with no ID, and one with two
        assert "ID is missing" in run_import("outcome", text + more, refused=True)
    run_import("outcome", text)
    assert sorted((child, value) for child, *_, value in values(db)) == [("A1", 2), ("A1", 4), ("A2", 1), ("A2", 3)]


def test_a_records_later_rows_add_no_child(db, run_import):
    text = "record_id,redcap_event_name,study_code,dob\n1,pre,B1,2019-03-02\n1,post,,\n"
    run_import("child", text, "--column", "child=study_code")
    assert list(names(db)) == ["B1"]


@pytest.mark.parametrize("heading", ["Geburtsdatum", "Geb.-Datum", "geboren am", "Fecha de nacimiento"])
def test_dots_under_a_german_or_spanish_heading_put_the_day_first(db, run_import, heading):
    text = f"ID;{heading}\nB1;01.12.2019\n"
    assert "read as day.month.year" in run_import("child", text, "--dry-run")
    assert "2019-01-12" in run_import("child", text, "--dry-run", "--dates", "month-first")
    assert "line 3" in run_import("child", text + "B2;05.13.2019\n", refused=True)
    run_import("child", text)
    assert births(db) == [str(date(2019, 12, 1))]


@pytest.mark.parametrize("text", ["ID;born\nB1;01.12.2019\n", "ID;Geburtsdatum\nB1;01/12/2019\n"])
def test_other_dates_are_still_asked_about_in_the_consoles_own_words(browser, text):
    page = browser.post("/import/preview", table=(io.BytesIO(text.encode()), "t.csv"), kind="roster").text
    assert 'the choice "Dates": day-first or month-first' in html.unescape(page) and "first|" not in page
