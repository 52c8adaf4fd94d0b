from datetime import date

import openpyxl
import pytest

CLEAN = "child,name,born\n007,Zoë Müller,2020-03-14\nB2,Ben,2019-04-05\n"
LISTED = "child,name,born,simulated,class\n007,Zoë Müller,2020-03-14,0,\nB2,Ben,2019-04-05,0,\n"


@pytest.fixture
def roster(fextask, tmp_path):
    def bring(content, *options, refused=False):
        (tmp_path / "class.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return fextask("child", "import", tmp_path / "class.csv", *options, refused=refused)

    return bring


def listed(fextask):
    return fextask("child", "list", "--format", "csv")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Klasse 1b;;;\n\nID;Vorname;Name;Geburtsdatum\n007;Zoë;Müller;14.03.2020\n;;;\nB2;Ben;;05.04.2019\n".encode(
            "cp1252"
        ),
        "\ufeffDate of Birth,Room,CHILD ID,First name,Surname\n3/14/2020,1b, 007 ,Zoë,Müller\n4/5/2019,1b,B2,Ben,\n",
        'Participant,Full name,DOB\n007,Zoë Müller,14 March 2020\nB2,Ben,"Apr 5, 2019"\nB2,Ben,2019-04-05\n',
    ],
)
def test_however_it_was_saved_it_is_the_same_class_and_can_be_repeated(fextask, roster, saved):
    assert "Added 2" in roster(saved)
    assert "Added 0 children, completed 0, and 2 were already there" in roster(saved)
    assert listed(fextask) == LISTED


def test_a_workbook(fextask, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Class 1b"],
        [],
        ["ID", "Name", "Born"],
        ["007", "Zoë Müller", date(2020, 3, 14)],
        ["B2", "Ben", date(2019, 4, 5)],
    ):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    fextask("child", "import", tmp_path / "class.xlsx")
    assert listed(fextask) == LISTED


def test_ambiguous_dates_name_the_option_that_settles_them(fextask, roster):
    assert "--dates" in roster("child,born\na,03/04/2020\n", refused=True)
    roster("child,born\na,03/04/2020\n", "--dates", "day-first")
    assert "a,,2020-04-03" in listed(fextask)


def test_every_bad_row_is_reported_and_nothing_is_imported(fextask, roster):
    roster(CLEAN)
    said = roster("child,name,born\nok,,\n,No ID,\nx,,soon\ny,,2999-01-01\nok,Twice,\n007,Another,\n", refused=True)
    assert all(
        part in said for part in ("ID is empty", "not a date", "in the future", "earlier row", "already registered")
    )
    assert listed(fextask) == LISTED


def test_a_later_list_fills_gaps_and_erases_nothing(fextask, roster):
    roster("child,name\n007,Zoë Müller\nB2,Ben\n")
    assert "completed 2" in roster("child,born\n007,2020-03-14\nB2,2019-04-05\n")
    assert listed(fextask) == LISTED


def test_a_roster_past_the_limit_is_refused(roster):
    assert "20,000" in roster("child\n" + "".join(f"c{n}\n" for n in range(20_001)), refused=True)
