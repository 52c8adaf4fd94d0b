"""The REDCap export: dictionary and data agree with each other and with their source."""

import csv
import re
from collections import defaultdict

import pandas as pd
import pytest

from fextask.exchange import redcap
from fextask.exchange.codebook import TABLES
from fextask.exchange.csv_export import as_text
from tests.test_export_bids import IDS, awkward_source, whole

FORMATS = {
    ("yesno", ""): "[01]",
    ("text", ""): r"(?s)(?![=+\-@]).*",
    ("text", "integer"): r"-?\d+",
    ("text", "number"): r"-?\d*\.?\d+(e[-+]?\d+)?",
    ("text", "date_ymd"): r"\d{4}-\d\d-\d\d",
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return awkward_source(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def folder(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("redcap")
    redcap.write(source, folder)
    return folder


def test_the_dictionary_has_the_standard_columns_and_valid_fields(folder):
    header, *fields = read(folder / "dictionary.csv")
    names = [field[0] for field in fields]
    assert {len(row) for row in (header, *fields)} == {18}
    assert (header[0], header[-1], names[0]) == ("Variable / Field Name", "Field Annotation", "record_id")
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("[a-z][a-z0-9_]{0,25}", name) for name in names)
    assert {(field[3], field[7]) for field in fields} == set(FORMATS)
    assert [field[6] for field in fields[2:]] == [column.meaning for columns in TABLES.values() for column in columns]


@pytest.mark.parametrize("table", TABLES)
def test_data_fits_the_dictionary_and_equals_the_source(source, folder, table):
    fields = [field for field in read(folder / "dictionary.csv") if field[1] == table]
    header, *rows = read(folder / f"data_{table}.csv")
    assert header == ["record_id", "redcap_repeat_instrument", "redcap_repeat_instance", *(each[0] for each in fields)]
    assert rows
    for row, values in zip(rows, whole(source, table).itertuples(index=False), strict=True):
        for cell, value, field in zip(row[3:], values, fields, strict=True):
            if pd.isna(value):
                assert cell == ""
            else:
                assert re.fullmatch(FORMATS[field[3], field[7]], cell), field[0]
                assert type(value)(cell) == as_text(value)


@pytest.mark.parametrize("table", TABLES)
def test_rows_are_in_their_own_record_and_numbered_across_batches(folder, table):
    children = dict(read(folder / "data_participants.csv")[1:])
    instances = defaultdict(list)
    header, *rows = read(folder / f"data_{table}.csv")
    for row in rows:
        child = next((cell for name, cell in zip(header, row, strict=True) if name.endswith("_child")), "")
        assert row[0] in children and row[1] == table
        assert child in ("", children[row[0]])
        instances[row[0]].append(int(row[2]))
    assert all(numbers == list(range(1, len(numbers) + 1)) for numbers in instances.values())


def test_each_child_each_guest_and_the_study_have_one_record(folder):
    header, *rows = read(folder / "data_participants.csv")
    assert header == ["record_id", "child"]
    assert sorted(child for _, child in rows) == sorted(["", "", "", *map(as_text, IDS)])
    assert len({record.lower() for record, _ in rows}) == len(rows)


def test_remarks_and_readme_warn_that_instruments_are_replaced(source, tmp_path):
    remarks = " ".join(redcap.write(source, tmp_path))
    for text in (remarks, (tmp_path / "README.txt").read_text("utf-8")):
        assert "replaces all of a REDCap project's instruments" in text
        assert "not been tried on a REDCap server" in text
