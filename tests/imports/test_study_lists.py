"""Lists of enrolment and of allocation, and old lists that are brought again."""

from datetime import date

import pytest

from fextask.children.consent import granted
from fextask.children.details import find_child
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices, Spelling
from fextask.imports.studies.allocation_table import read_allocation
from fextask.imports.studies.enrolment import Defaults, import_enrolments
from fextask.studies.plan.stored import find_study
from fextask.studies.queries import select_enrolments
from tests.support.importing import names
from tests.support.studying import days_ago, write_plan

OLD = "child,born,site,consent,consent date\n" + "".join(
    f"{code},2019-03-14,north,tasks research,2025-08-20\n" for code in ("A1", "A2")
)


@pytest.fixture
def saved(db, fextask, tmp_path):
    def save(text):
        (path := tmp_path / "t.csv").write_text(text, "utf-8")
        return path

    fextask("study", "add", write_plan(tmp_path))
    fextask("child", "import", save(OLD))
    return save


def enrol(db, path):
    said = []
    import_enrolments(db, find_study(db, None), path, Defaults(), tell=said.append)
    return "\n".join(said)


def starts(db):
    return {each.code: each.start for each in select_enrolments(db, find_study(db, None).uuid)}


def consents(db, code):
    return {str(scope): each.day for scope, each in granted(db, find_child(db, code)).items()}


@pytest.mark.parametrize(
    "headings",
    ["start day,consent,date signed", "Studienbeginn,Einwilligung,unterschrieben am", "start,consent,Consent_Date"],
)
def test_dates_are_taken_as_given_and_other_columns_are_listed(db, saved, headings):
    said = enrol(
        db, saved(f"child,site,{headings},arm,shoe\nA1,north,2026-02-01,tasks research,2025-08-20,control,31\n")
    )
    assert starts(db) == {"A1": date(2026, 2, 1)}
    assert consents(db, "A1") == {"tasks": "2025-08-20", "research": "2025-08-20"}
    assert 'allocate --from FILE): "arm".' in said and '): "shoe".' in said


def test_dates_under_unknown_headings_are_asked_about(db, fextask, saved):
    path = saved("child,né,site,aloitus,consent,päiväys\nA1,2019-03-14,north,2026-02-01,tasks research,2025-08-20\n")
    asked = fextask("study", "enrol", path, refused=True)
    assert "--column start=aloitus" in asked and "--column consent-date=päiväys" in asked and "né" not in asked
    assert starts(db) == {} and consents(db, "A1") == {}
    fextask("study", "enrol", path, "--column", "start=aloitus", "--column", "consent-date=päiväys")
    assert starts(db) == {"A1": date(2026, 2, 1)} and consents(db, "A1")["tasks"] == "2025-08-20"


def test_it_says_what_it_dated_today(db, saved):
    said = enrol(db, saved("child,site,start,consent\nA1,north,NA,tasks research\n"))
    assert all(part in said for part in ('missing under "start"', "No start is given", "No date of consent is given"))


def test_a_child_who_left_is_not_enrolled_but_one_who_left_later_keeps_their_arm(db, fextask, saved):
    enrol(db, saved("child,site,consent,status\nA1,north,tasks research,active\nA2,north,tasks research,left\n"))
    assert list(starts(db)) == ["A1"]
    path = saved("child,arm,status\nA1,control,withdrawn\nA2,training,left\n")
    assert "an arm for 1 child" in fextask("study", "allocate", "--from", path)


def test_an_old_list_brings_back_no_erased_child(db, fextask, saved):
    fextask("child", "erase", "A1", "--yes")
    assert 'was erased; if it is now another child\'s, add that child by hand): line 2 "A1"' in fextask(
        "child", "import", saved(OLD), "--dry-run"
    )
    fextask("child", "import", saved(OLD))
    assert list(names(db)) == ["A2"]
    fextask("child", "add", "A1")
    assert '"A1" was not given consent for tasks and research' in enrol(db, saved(OLD))
    assert consents(db, "A1") == {} and list(starts(db)) == ["A2"]


def test_an_old_list_brings_back_no_withdrawn_consent_and_a_later_form_does(db, fextask, saved):
    fextask("consent", "A1", "--grant", "tasks,research", "--date", "2025-08-20")
    fextask("consent", "A1", "--withdraw", "research", "--date", days_ago(5))
    for text in (OLD, OLD.replace("2025-08-20", "")):
        said = enrol(db, saved(text))
        assert '"A1" was not given consent for research' in said and '(consent was withdrawn): line 2 "A1"' in said
        assert list(consents(db, "A1")) == ["tasks"] and list(starts(db)) == ["A2"]
    enrol(db, saved(OLD.replace("2025-08-20", str(days_ago(1)))))
    assert consents(db, "A1")["research"] == str(days_ago(1))


def test_arms_for_an_analysis_are_read_like_any_table(tmp_path):
    text = "Zuteilung\nKind;Gruppe;Schule;Status\n007;Control;Süd;left\nA2;control;-9;active\nA3;NA;Süd;\nSumme;3\n"
    (path := tmp_path / "arms.csv").write_text(text, "cp1252")
    said = []
    arms = read_allocation(path, {"007"}, Choices(Spelling(missing=["-9"])), said.append)
    assert arms.to_dict("index") == {
        "007": {"group": "Control", "site": "Süd", "cluster": ""},
        "A2": {"group": "Control", "site": "", "cluster": ""},
    }
    assert '(it has no arm): line 5 "A3"' in said[0]
    path.write_text("child,group\n7,control\n")
    with pytest.raises(FextaskError, match="lost its zeros"):
        read_allocation(path, {"007"}, Choices(), print)
    path.write_text("child,group\n007,\n")
    with pytest.raises(FextaskError, match="gives no child an arm"):
        read_allocation(path, {"007"}, Choices(), print)
