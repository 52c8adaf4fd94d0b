from datetime import date

import pytest

from fextask.children.details import add_child, find_child
from fextask.children.outcome_table import outcome_frame
from fextask.store.played.selection import Selection

LONG = "child,date,outcome,value\n007,2024-03-14,GAS,-1.5\n007,2024-03-14,reading,12\nNA,2024-02-01,GAS,0\n"
STORED = [
    ["007", "2024-03-14", "GAS", -1.5, 0],
    ["007", "2024-03-14", "reading", 12, 0],
    ["NA", "2024-02-01", "GAS", 0, 0],
]


@pytest.fixture(autouse=True)
def _children(db):
    add_child(db, "007", born=date(2017, 5, 1))
    add_child(db, "NA")


@pytest.fixture
def imported(fextask, tmp_path):
    def run(text, *options, refused=False):
        (path := tmp_path / "outcomes.csv").write_text(text, "utf-8")
        return fextask("outcome", "import", path, *options, refused=refused)

    return run


def stored(db, **selection):
    return outcome_frame(db, Selection(**selection)).to_numpy().tolist()


def test_add_correct_list_and_remove(fextask, db):
    assert "Added" in fextask("outcome", "add", "007", "GAS", "-2", "--date", "2024-03-14")
    assert "Changed" in fextask("outcome", "add", "007", "gas", "-1.5e-1", "--date", "2024-03-14")
    fextask("outcome", "add", "NA", "reading", "0,5")
    today = ["NA", date.today().isoformat(), "reading", 0.5, 0]
    assert stored(db) == [["007", "2024-03-14", "GAS", -0.15, 0], today]
    assert fextask("outcome", "list", "--child", "007").split()[-4:] == ["007", "2024-03-14", "GAS", "-0.15"]
    fextask("outcome", "remove", "007", "GAS", "--date", "2024-03-14")
    assert stored(db) == [today]
    assert "has no outcome" in fextask("outcome", "remove", "007", "GAS", "--date", "2024-03-14", refused=True)
    with db.reading() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM outcomes").scalar() == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["007", "GAS", "nan"], "not clearly a number"),
        (["007", "GAS", "1,234"], "not clearly a number"),
        (["007", " ", "1"], "no name"),
        (["008", "GAS", "1"], "Unknown child"),
        (["007", "GAS", "1", "--date", "2999-01-01"], "in the future"),
        (["007", "GAS", "1", "--date", "2016-01-01"], "was born"),
    ],
)
def test_add_refuses(fextask, db, arguments, cause):
    assert cause in fextask("outcome", "add", *arguments, refused=True)
    assert stored(db) == []


def test_an_import_is_safe_to_repeat(imported, db):
    assert "3 added, 0 changed, 0 already there" in imported(LONG)
    assert "0 added, 0 changed, 3 already there" in imported(LONG)
    assert stored(db) == STORED
    assert "1 added, 1 changed, 2 already there" in imported(LONG.replace(",12", ",13") + "NA,2024-02-02,gas,1\n")
    assert [row[2:4] for row in stored(db)] == [["GAS", -1.5], ["reading", 13], ["GAS", 0], ["GAS", 1]]


def test_a_wide_table_leaves_personal_columns_out(imported, db):
    imported("Nr.;Kind;Name;Datum;GAS;reading\n1;007;Ada;14.03.2024;-1,5;12\n2;NA;Bo;01.02.2024;0;\n")
    assert stored(db) == STORED


def test_the_options_reach_the_reader(imported, db):
    text = "child;date;GAS\n007;01/02/2024;1.234\n"
    refusal = imported(text, refused=True)
    assert "--dates day-first|month-first" in refusal
    assert "--decimal point|comma" in refusal
    imported(text, "--dates", "month-first", "--decimal", "point")
    assert stored(db) == [["007", "2024-01-02", "GAS", 1.234, 0]]


def test_one_bad_row_stops_all_and_each_is_reported(imported, db):
    bad = {
        "7,2024-03-14,GAS,1": '"007" lost its zeros',
        "C99,2024-03-14,GAS,1": 'unknown child "C99"',
        ",2024-03-14,GAS,1": "ID is missing",
        "007,,GAS,1": "date is missing",
        "007,2024-03-15,,1": "no name",
        "007,2024-03-15,GAS,good": "not a number",
        "007,2024-03-14,gas,2": "line 2 gives this child another",
    }
    reported = imported(LONG + "\n".join(bad), refused=True).splitlines()[1:]
    for line, (message, cause) in enumerate(zip(reported, bad.values(), strict=True), 5):
        assert message.startswith(f"  line {line}: ")
        assert cause in message
    assert stored(db) == []


def test_values_need_a_named_outcome(imported):
    assert '"score" is not enough' in imported("child,date,score\n007,2024-03-14,1\n", refused=True)


def test_the_frame_honours_a_selection(imported, db):
    assert list(outcome_frame(db, Selection())) == ["child", "date", "outcome", "value", "simulated"]
    add_child(db, "sim", simulated=True)
    imported(LONG + "sim,2024-01-01,GAS,2\n")
    assert stored(db) == [*STORED, ["sim", "2024-01-01", "GAS", 2, 1]]
    assert stored(db, simulated=False) == STORED
    assert stored(db, children=[find_child(db, "007").uuid]) == STORED[:2]
    assert stored(db, since=date(2024, 2, 1), until=date(2024, 2, 1)) == STORED[2:]
