"""Tables in other programs' own formats, and the limits on their size."""

import io
import zipfile
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from fextask.errors import FextaskError
from fextask.files.tables import rows
from fextask.files.tables.formats import delimited, ods, xlsx
from fextask.files.tables.grid import TableFile
from fextask.imports.children.roster import ROSTER
from fextask.imports.values.covariates import COVARIATES
from fextask.imports.values.outcomes import OUTCOMES
from tests.support.importing import bring, values

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ods_file(*lines):
    table = f'<table:table table:name="Sheet1">{"".join(lines)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {NAMESPACES}>{body}</office:document-content>",
        }
    )


def ods_row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods_cell(shown, kind="string", more=""):
    return f'<table:table-cell office:value-type="{kind}" {more}><text:p>{shown}</text:p></table:table-cell>'


def as_ods():
    def number(value, shown=None, more=""):
        return ods_cell(shown or value, "float", f'office:value="{value}" {more}')

    def day(text):
        return ods_cell("x", "date", f'office:date-value="{text}"')

    return ods_file(
        ods_row("<table:table-cell/>"),
        ods_row(*map(ods_cell, ("child", "date", "calm"))),
        ods_row(number(7, "007", 'table:number-rows-spanned="2"'), day("2025-03-04"), number(1.234)),
        ods_row("<table:covered-table-cell/>", day("2025-04-03"), number(2)),
        ods_row(number(8), day("2025-04-03"), number(3), more='table:visibility="filter"'),
        ods_row(
            '<table:table-cell table:number-columns-repeated="1024"/>', more='table:number-rows-repeated="1048000"'
        ),
    )


def as_xls():
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet1")
    for n, heading in enumerate(("child", "date", "calm")):
        sheet.write(1, n, heading)
    sheet.write_merge(2, 3, 0, 0, 7, xlwt.easyxf(num_format_str="000"))
    sheet.write(4, 0, 8)
    for n, (day, value) in enumerate([(date(2025, 3, 4), 1.234), (date(2025, 4, 3), 2), (date(2025, 4, 3), 3)], 2):
        sheet.write(n, 1, day, xlwt.easyxf(num_format_str="DD/MM/YY"))
        sheet.write(n, 2, value)
    sheet.row(4).hidden = True
    book.save(saved)
    return saved.getvalue()


def as_xlsx():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    for row in [[], ["child", "date", "calm"], [7, date(2025, 3, 4), 1.234], [None, date(2025, 4, 3), 2], [8, None, 3]]:
        sheet.append(row)
    sheet["A3"].number_format = "000"
    sheet.merge_cells("A3:A4")
    sheet.row_dimensions[5].hidden = True
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("saved", [as_ods, as_xls, as_xlsx])
def test_a_workbook_keeps_its_zeros_dates_merged_cells_and_hidden_rows(db, saved):
    bring(db, ROSTER, "ID\n007\n8\n")
    assert "(hidden in the workbook): line 5." in bring(db, OUTCOMES, saved())
    assert values(db) == [("007", "2025-03-04", "calm", 1.234), ("007", "2025-04-03", "calm", 2)]


def test_formats_tell_a_code_and_a_percentage_from_a_plain_number(db):
    bring(db, ROSTER, "ID\nA1\nA2\n")
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["child", "diagnosis", "attendance"], ["A1", 314, 0.85], ["A2", None, 90]]:
        book.active.append(row)
    book.active["B2"].number_format, book.active["C2"].number_format = "0.00", "0%"
    book.save(saved)
    with pytest.raises(FextaskError, match='but "85%" on line 2 has one'):
        bring(db, COVARIATES, saved.getvalue())
    table = COVARIATES.open(TableFile(Path("t"), saved.getvalue()))
    assert rows.as_shown(table.rows[0].cells[1]) == "314.00"


def test_an_spss_file_says_itself_what_is_missing(db, tmp_path):
    bring(db, ROSTER, "ID\n007\nA2\nA3\n")
    frame = pd.DataFrame({"child": ["007", "A2", "A3"], "date": [date(2025, 3, 4)] * 3, "calm": [1.234, 42, None]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", missing_ranges={"calm": [42]})
    assert 'Read as missing under "calm": "42" (1 cell).' in bring(db, OUTCOMES, (tmp_path / "t.sav").read_bytes())
    assert values(db) == [("007", "2025-03-04", "calm", 1.234)]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<html><table><tr><td>child</td></tr></table>", "a web page"),
        ("\n<table>\n<tr><td>child</td></tr></table>".encode("utf-16"), "a web page"),
        ('<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', "XML format of 2003"),
        ('[{"child": "A1"}]', "JSON"),
        (b"%PDF-1.7", "PDF"),
        (b"<stata_dta><header>", "Stata"),
        (zipped({"word/document.xml": "", "[Content_Types].xml": ""}), "Word document"),
        (zipped({"class.csv": "child"}), "ZIP archive"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "with a password"),
        (b"$FL2 cut short", "damaged"),
        (as_xls()[:700], "damaged"),
    ],
    ids=range(11),
)
def test_other_files_are_named_for_what_they_are(db, content, kind):
    with pytest.raises(FextaskError, match=kind):
        bring(db, ROSTER, content)


def never(*arguments, **options):
    pytest.fail("the file was loaded before its size was checked")


def test_a_long_text_file_is_refused_before_the_rest_is_read(db, monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROWS", 100)
    tidied = []
    monkeypatch.setattr(delimited, "tidy", lambda cell: tidied.append(cell) or cell)
    with pytest.raises(FextaskError, match="more than the limit of 20,000 rows"):
        bring(db, ROSTER, "child\n" + "a\n" * 100_000)
    assert len(tidied) < 1000


def test_a_long_workbook_is_refused_before_it_is_loaded(db, monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROWS", 3)
    monkeypatch.setattr(xlsx, "load_workbook", never)
    with pytest.raises(FextaskError, match=r"more than the limit of .* rows"):
        bring(db, OUTCOMES, as_xlsx())


@pytest.mark.parametrize(
    ("repeated_rows", "repeated_columns", "limit"), [(1_900_000, 1, "20,000 rows"), (5000, 16_000, "2,000,000 cells")]
)
def test_repeats_in_an_ods_file_are_counted_before_it_is_loaded(
    db, monkeypatch, repeated_rows, repeated_columns, limit
):
    monkeypatch.setattr(ods, "CalamineWorkbook", SimpleNamespace(from_filelike=never))
    cell = ods_cell("a", more=f'table:number-columns-repeated="{repeated_columns}"')
    with pytest.raises(FextaskError, match=f"more than the limit of {limit}"):
        bring(db, ROSTER, ods_file(ods_row(cell, more=f'table:number-rows-repeated="{repeated_rows}"')))
