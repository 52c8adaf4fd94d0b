import zipfile
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from fextask.errors import FextaskError
from fextask.files.tables import rows
from fextask.files.tables.cells import read_dates, read_numbers
from fextask.files.tables.choices import Spelling
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import CHILD_NAMES, Vocabulary
from fextask.files.tables.opening import TableKind
from fextask.imports.reference.sample import read_reference

NAMES = {"child": CHILD_NAMES, "date": ("datum", "fecha"), "value": ("wert",)}
CLEAN = "child,date,value\n007,2024-03-14,-1.5\nNA,2024-02-01,1250.5\nZoë,2023-12-25,\n"
EXPECTED = [("007", date(2024, 3, 14), -1.5), ("NA", date(2024, 2, 1), 1250.5), ("Zoë", date(2023, 12, 25), None)]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def read_table(path, names, required=()):
    table = TableKind({}, Vocabulary(names, required)).open(TableFile.read(path))
    table.require(required)
    return table


def read(path, dates=None, decimal=None):
    table = read_table(path, NAMES, required=("child", "date"))
    days = read_dates(table, table.columns["date"], Spelling(dates))
    (values,) = read_numbers(table, [table.columns["value"]], Spelling(decimal=decimal)).values()
    table.refuse_faults()
    return list(zip(table.texts("child"), days, values, strict=True))


def with_dates(*cells):
    return "child;date;value\n" + "".join(f"a;{cell};1\n" for cell in cells)


def with_values(*cells):
    return "child;date;value\n" + "".join(f"a;2024-03-14;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n,,,,\r\n"),
        CLEAN.replace("007", '="007"').replace("-1.5", "\u22121.5"),
        CLEAN.replace("child,date", "PARTICIPANT_ID,Date (yyyy-mm-dd)"),
        CLEAN.replace("NA,", "child,date,value\nNA,"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"Spring" results; class 2; by child\nDate\n\n' + CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        "Kind;Datum;Wert\n007;14.03.2024;-1,5\nNA;1.2.24;1.250,5\nZoe\u0308;25. Dez. 2023;k.A.\n",
        '"","Niño","Fecha","value"\n"1","007",3/14/2024,-1.5\n"2","NA",2/1/2024,"1,250.5"\n"3","Zoë",12/25/2023,NA\n',
    ],
)
def test_text_files_as_people_save_them(saved, content):
    assert read(saved(content)) == EXPECTED


def test_the_apostrophe_of_an_export_is_removed_and_no_other(saved):
    path = saved("child,date\n'=1,\n'-a,\n'@b,\n't Hart,\n")
    assert read_table(path, NAMES).texts("child") == ["=1", "-a", "@b", "'t Hart"]


@pytest.fixture
def workbook():
    book = Workbook()
    book.active.append(["Notes on each child"])
    sheet = book.create_sheet("Results")
    for row in [["Spring"], [], ["ID", "Date", "Value"], [7, datetime(2024, 3, 14, 9), 1.234], [12, "1 Feb 2024", 2]]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    return book


def test_a_workbook_keeps_shown_zeros_and_stored_numbers(workbook, tmp_path):
    workbook.save(path := tmp_path / "book.xlsx")
    assert read(path, decimal="comma") == [("007", date(2024, 3, 14), 1.234), ("12", date(2024, 2, 1), 2)]


def test_a_formula_gives_its_result_and_is_refused_without_one(workbook, tmp_path):
    workbook["Results"]["C5"] = "=1+2"
    workbook.save(path := tmp_path / "book.xlsx")
    with pytest.raises(FextaskError, match=r'line 5: "=1\+2" under "Value" is not a number'):
        read(path)
    with zipfile.ZipFile(path) as before, zipfile.ZipFile(calculated := tmp_path / "calculated.xlsx", "w") as after:
        for name in before.namelist():
            after.writestr(
                name, before.read(name).replace(b"</f><v></v>", b"</f><v>3</v>").replace(b"<v />", b"<v>3</v>")
            )
    assert read(calculated)[1][2] == 3


def test_a_second_table_is_not_silently_dropped(workbook, tmp_path):
    workbook.copy_worksheet(workbook["Results"]).title = "Autumn"
    workbook.save(path := tmp_path / "book.xlsx")
    with pytest.raises(FextaskError, match='sheets "Results", "Autumn"'):
        read(path)


def test_the_usual_spellings_of_a_date(saved):
    spellings = [
        "2024/3/14",
        "20240314",
        "2024-03-14T23:30:00+01:00",
        "14/03/2024 09:05",
        "14/3/24 9:05 PM",
        "14-Mar-24",
        "March 14th, 2024",
        "Thursday, 14 March 2024",
        "14. März 2024",
        "14 de marzo de 2024",
        "14MAR2024",
    ]
    assert [day for _, day, _ in read(saved(with_dates(*spellings)))] == [date(2024, 3, 14)] * len(spellings)


@pytest.mark.parametrize("cell", ["31/02/2024", "31-02-14", "March 2024", "45365", "14/03/202", "1 ma 2024", "soon"])
def test_what_is_not_a_date(saved, cell):
    with pytest.raises(FextaskError, match=f'line 2: "{cell}" under "date" is not a date'):
        read(saved(with_dates(cell)))


@pytest.mark.parametrize("cells", [["01/02/2024"], ["01/02/2024", "13/02/2024", "02/13/2024"], ["24-03-14"]])
def test_ambiguous_dates_name_the_option(saved, cells):
    with pytest.raises(FextaskError, match=r"line 2: .* could be .* --dates day-first\|month-first"):
        read(saved(with_dates(*cells)))


def test_a_column_of_dates_has_one_order(saved):
    with pytest.raises(FextaskError) as refusal:
        read(saved(with_dates("06.15.2023", "21.02.2024", "30.01.2024")))
    (fault,) = str(refusal.value).splitlines()[1:]
    assert fault.startswith('  line 2: "06.15.2023"') and "one order" in fault


def test_the_options_settle_what_is_ambiguous(saved):
    path = saved("child;date;value\na;01/02/2024;1,234\n")
    assert read(path, "day-first", "comma") == [("a", date(2024, 2, 1), 1.234)]
    assert read(path, "month-first", "point") == [("a", date(2024, 1, 2), 1234)]
    with pytest.raises(FextaskError, match=r"could be 1234 or 1\.234\. Say which with --decimal point\|comma"):
        read(path, "day-first")
    with pytest.raises(FextaskError, match="does not fit --decimal point"):
        read(saved(with_values("0,5")), decimal="point")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", ".5"], [1234, 0.5]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1\u202f234,5", "1'234.5", "+2", "1E-03", "7%", "n/a"], [1234.5, 1234.5, 2, 0.001, 0.07, None]),
    ],
)
def test_numbers_follow_their_neighbours(saved, cells, numbers):
    assert [value for _, _, value in read(saved(with_values(*cells)))] == numbers


def test_every_bad_row_is_reported_with_its_line(saved):
    text = 'Title\n\nchild,date,value\n"a\nb",2024-03-14,inf\n\nc,2024-03-14,1,5\nd,never,1e999\ne,2024-03-14,1\n'
    with pytest.raises(FextaskError) as refusal:
        read(saved(text))
    lines = [line.split(":")[0].strip() for line in str(refusal.value).splitlines()[1:]]
    assert lines == ["line 4", "line 7", "line 8", "line 8"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("child,date,value\n", "no rows"),
        ("child,when\na,b\n", 'no "date" column among "child", "when"'),
        ("child,ID,date\na,b,c\n", 'could each be the "child" column'),
        ('child,date,value\n"a,2024-03-14,1\nb,2024-03-14,2\n', "line 2: a cell opens with a quote"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\x01\x02\0\0", "not plain text"),
    ],
)
def test_refusals_name_the_cause(saved, content, cause):
    with pytest.raises(FextaskError, match=cause):
        read(saved(content))


def test_the_size_limits(saved, tmp_path, monkeypatch):
    with pytest.raises(FextaskError, match="limit of 10 MB"):
        read(saved(b"a" * (10 * 2**20 + 1)))
    with zipfile.ZipFile(path := tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(51 * 2**20))
    with pytest.raises(FextaskError, match="limit of 50 MB"):
        read(path)
    monkeypatch.setattr(rows, "MAX_CELLS", 10)
    with pytest.raises(FextaskError, match="limit of 10 cells"):
        read(saved(CLEAN))


def test_a_long_reference_counts_each_child_once(saved):
    text = "child,measure,value,calibration\na,ability,,x\na,ability,1,x\na,ability,2,x\n,ability,3,\n,Ability,4,\n"
    sample = read_reference(saved(text))
    assert list(sample) == ["measure", "value", "age_months", "protocol", "calibration", "form", "device_kind"]
    assert sample.fillna(-1).to_numpy().tolist() == [
        ["ability", 1, -1, "", "x", "", "laptop"],
        ["ability", 3, -1, "", "", "", "laptop"],
        ["ability", 4, -1, "", "", "", "laptop"],
    ]


def test_a_reference_whose_ids_repeat(saved):
    by_school = "ID,school,switch_cost_ms\n1,north,-40\n1,south,60\n"
    assert read_reference(saved(by_school))["value"].tolist() == [-40, 60]
    said = []
    assert read_reference(saved("ID,ability\n1,0\n1,2\n"), tell=said.append)["value"].tolist() == [0]
    assert "the ID repeats" in said[0] and "line 3" in said[0]


def test_a_wide_reference(saved):
    text = "Alter (Jahre);Protokoll;Accuracy;ABILITY;Bemerkung\n7,5;witch-assess;75%;1,234;müde\n8;witch-brief;;-2;\n"
    assert read_reference(saved(text)).to_numpy().tolist() == [
        ["ability", 1.234, 90, "witch-assess", "", "", "laptop"],
        ["accuracy", 0.75, 90, "witch-assess", "", "", "laptop"],
        ["ability", -2, 96, "witch-brief", "", "", "laptop"],
    ]
    assert read_reference(saved("ability\n0,5\n1,5\n"))["value"].tolist() == [0.5, 1.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("child,abilty\na,1\n", 'no measure .* Did you mean "ability"'),
        ("measure,value\nacuracy,1\n", 'no measure .* Did you mean "accuracy"'),
        ("measure,value\nability,1\nacuracy,1\n", 'line 3: unknown measure "acuracy"'),
        ("age,ability\n7,1\n", "months or years"),
        ("child,accuracy\na,85\n", "share from 0 to 1"),
        ("child,ability\na,1\nMean,1\n", "line 3: .* summary"),
        ("child,ability\na,\n", "no values"),
        ("child,ability\na,1\nb,-99\n", "line 3: -99 is outside the range of ability"),
        ("measure,value\ntapping_rt_ms,-1\n", "line 2: -1 is outside the range"),
        ("dprime\n1\n99\n", "line 3: 99 is outside the range"),
    ],
)
def test_a_reference_is_refused(saved, text, cause):
    with pytest.raises(FextaskError, match=cause):
        read_reference(saved(text))
