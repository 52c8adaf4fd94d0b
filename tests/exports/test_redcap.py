"""The REDCap export, uploaded to a stand-in for a project that follows REDCap's rules for ZIPs and for records."""

import csv
import io
import re
import zipfile
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

from fextask.errors import EntryError
from fextask.exports import redcap
from fextask.exports.codebook import TABLES
from fextask.exports.redcap_records import Project, find_records
from fextask.files.formulas import as_text
from fextask.files.tables.grid import TableFile
from tests.support.awkward_export import IDS, awkward_source, whole
from tests.support.playing import enrolled, play, protocol

FORMATS = {
    ("yesno", ""): "[01]",
    ("text", ""): r"(?s)(?![=+\-@]).*",
    ("text", "integer"): r"-?\d+",
    ("text", "number"): r"-?\d*\.?\d+(e[-+]?\d+)?",
    ("text", "date_ymd"): r"\d{4}-\d\d-\d\d",
}
IDENTIFIER = 10  # the column of a dictionary


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def instrument(folder, table):
    with zipfile.ZipFile(folder / "instruments" / f"fextask_{table}.zip") as archive:
        assert archive.namelist() == ["instrument.csv"]
        return list(csv.reader(io.StringIO(archive.read("instrument.csv").decode())))


def uploaded(folder, id_field):
    """Each record's rows after every file is uploaded. REDCap refuses a column that is no field of the project."""
    records = defaultdict(list)
    for path in sorted(folder.glob("data_*.csv")):
        fields = {field[0] for field in instrument(folder, path.stem.removeprefix("data_"))[1:]}
        header, *rows = read(path)
        if header[0] != id_field or {name for name in header[1:] if not name.startswith("redcap_")} - fields:
            raise LookupError(header[0])
        for row in rows:
            records[row[0]].append(dict(zip(header, row, strict=True)))
    return records


def children_in(rows):
    return {cell for row in rows for name, cell in row.items() if name.endswith("_child") and cell}


def listing(text, field=None, event=None):
    return Project(TableFile(Path("list.csv"), text.encode("utf-8-sig")), field, event)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return awkward_source(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def folder(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("redcap")
    redcap.write(source, folder)
    return folder


def test_no_file_is_a_data_dictionary_which_would_replace_a_projects_instruments(folder):
    assert [path.name for path in folder.rglob("*.csv") if read(path)[0][0] == "Variable / Field Name"] == []
    assert "dictionary" not in (folder / "README.txt").read_text("utf-8").lower()


def test_each_zip_is_one_instrument_with_fields_of_its_own_and_no_record_id(folder):
    fields = []
    for table in ("participants", *TABLES):
        header, *own = instrument(folder, table)
        assert (len(header), header[0], header[IDENTIFIER]) == (18, "Variable / Field Name", "Identifier?")
        assert {(len(field), field[1]) for field in own} == {(18, f"fextask_{table}")}
        fields += own
    names = [field[0] for field in fields]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("fx_[a-z0-9_]{1,23}", name) for name in names)
    assert {(field[3], field[7]) for field in fields} == set(FORMATS)
    assert [field[6] for field in fields[1:]] == [column.meaning for columns in TABLES.values() for column in columns]


def test_every_field_that_holds_an_id_a_date_a_site_or_the_operator_is_marked_as_an_identifier(folder):
    telling = re.compile(r"Zoë|^007$|^\d{4}-\d\d-\d\d|north|@home")
    marked = {
        field[0]
        for table in ("participants", *TABLES)
        for field in instrument(folder, table)
        if field[IDENTIFIER] == "y"
    }
    rows = [row for own in uploaded(folder, "fextask_record").values() for row in own]
    holding = {name for row in rows for name, cell in row.items() if telling.search(cell)}
    assert {"fx_child", "fx_ses_started", "fx_vis_site"} <= holding <= marked
    assert "fx_cov_value" in marked and "fx_sc_value" not in marked


@pytest.mark.parametrize("table", TABLES)
def test_data_fits_its_instrument_and_equals_the_source(source, folder, table):
    fields = instrument(folder, table)[1:]
    header, *rows = read(folder / f"data_{table}.csv")
    assert header[1:] == ["redcap_repeat_instrument", "redcap_repeat_instance", *(each[0] for each in fields)]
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
        assert row[0] in children and row[1] == f"fextask_{table}"
        assert child in ("", children[row[0]])
        instances[row[0]].append(int(row[2]))
    assert all(numbers == list(range(1, len(numbers) + 1)) for numbers in instances.values())


def test_in_a_new_project_each_child_each_guest_and_the_study_have_one_record(folder):
    _, *rows = read(folder / "data_participants.csv")
    assert sorted(child for _, child in rows) == sorted(["", "", "", *map(as_text, IDS)])
    assert len({record.lower() for record, _ in rows}) == len(rows)


def test_files_for_a_new_project_make_no_records_in_an_existing_one(folder):
    with pytest.raises(LookupError):
        uploaded(folder, "record_id")


def test_in_an_existing_project_only_each_childs_own_record_is_written(source, tmp_path):
    project = listing("pid,code\n01,a-b\n02,someone else\n03,AB\n04,n/a\n05,\n")
    remarks = redcap.write(source, tmp_path, find_records(project, IDS))
    records = uploaded(tmp_path, "pid")
    assert {record: children_in(rows) for record, rows in records.items()} == {
        "01": {"a-b"},
        "03": {"AB"},
        "04": {"n/a"},
    }
    # a-b played Soup in seat 2, with 007, who has no record, and with two computer witches.
    seats = [
        row[name]
        for row in records["01"]
        for name in row
        if re.fullmatch("fx_.*_seat", name) and "players" in row["redcap_repeat_instrument"]
    ]
    assert sorted(seats) == ["2", "3", "4"]
    assert "no record in the project: ../x, 007, =1+1, Zoë and ab." in remarks[0]


def test_a_longitudinal_project_gets_its_event_and_no_record_in_another_arm(source, tmp_path):
    text = "pid,redcap_event_name,code\n1,pre_arm_1,007\n1,post_arm_1,\n2,pre_arm_2,AB\n"
    redcap.write(source, tmp_path, find_records(listing(text, event="games_arm_1"), IDS))
    records = uploaded(tmp_path, "pid")
    assert {(record, row["redcap_event_name"]) for record in records for row in records[record]} == {
        ("1", "games_arm_1")
    }


@pytest.mark.parametrize(
    ("project", "found"),
    [
        (listing("study_id\nN01\nX9\n"), {"N01": "N01"}),
        (listing('"record_id";"code"\r\n"5";"N01"\r\n'), {"N01": "5"}),
        (listing("record_id,code,fx_child,fx_ses_child\n5,N01,N01,\n5,,,N01\n"), {"N01": "5"}),
        (listing("fextask_record,fx_child,fx_ses_child\nc12,N01,\nc12,,N01\n"), {"N01": "c12"}),
        (listing("record_id,code\n7,8\n8,7\n", "code"), {"7": "8", "8": "7"}),
        (listing("record_id,redcap_event_name,code\n5,pre_arm_1,N01\n"), {"N01": "5"}),
    ],
)
def test_a_tidy_list_is_matched_with_no_question(project, found):
    assert find_records(project, {"N01", "N02", "7", "8"}).of_child == found


@pytest.mark.parametrize(
    ("project", "said"),
    [
        (listing("record_id,age\n7,61\n8,70\n"), "Name the field"),
        (listing("record_id,code,sibling\n1,N01,N02\n"), "found under code and sibling"),
        (listing("record_id,code\n1,N01\n", "cod"), 'Did you mean "code"?'),
        (listing("record_id,code\n1,n01\n"), "the ID of no child"),
        (listing("record_id,code\n1,N01\n2,N01\n"), '"N01" is in the records 1 and 2'),
        (listing("record_id,code\n1,N01\n1,N02\n"), '"1" has the children N01 and N02'),
        (listing("record_id,code\n=1,N01\n"), "formula"),
        (listing("record_id,redcap_event_name,code\n1,a_arm_1,N01\n1,b_arm_1,\n"), "a_arm_1 and b_arm_1"),
        (listing("record_id,redcap_event_name,code\n1,a_arm_1,N01\n", event="Baseline"), "Name the event"),
        (listing("record_id,code\n1,N01\n", event="a_arm_1"), "has no events"),
        (listing("Record ID,Study code\n1,N01\n"), "raw data"),
        (listing("record_id,code\n"), "lists no records"),
        (listing("record_id,code\n,N01\n"), "without a record ID"),
        (listing('record_id,code\n1,"N01\n'), "not a whole CSV"),
        (listing(""), "raw data"),
    ],
)
def test_a_list_that_leaves_doubt_is_refused_with_the_remedy(project, said):
    with pytest.raises(EntryError, match=re.escape(said)):
        find_records(project, {"N01", "N02", "7", "8"})


@pytest.fixture
def played(db):
    for code in ("1", "2"):
        play(db, protocol({"trials": 2}), who=[enrolled(db, code)])


def test_the_command_asks_for_the_field_and_counts_only_the_sessions_that_it_wrote(played, fextask, tmp_path):
    (tmp_path / "list.csv").write_text("record_id,code\n1,2\n")
    export = ["export", "-o", tmp_path / "out", "--redcap-records", tmp_path / "list.csv"]
    assert "only for the REDCap format" in fextask(*export, refused=True)
    assert "--redcap-records" in fextask(*export[:3], "--redcap-field", "code", refused=True)
    assert "--redcap-field" in fextask(*export, "--format", "redcap", refused=True)
    assert list((tmp_path / "out").glob("*")) == []
    assert "Exported 1 session" in fextask(*export, "--format", "redcap", "--redcap-field", "code")
    assert {key: children_in(rows) for key, rows in uploaded(tmp_path / "out", "record_id").items()} == {"1": {"2"}}


def test_the_console_takes_the_list_too(played, browser, tmp_path):
    def export(**more):
        records = (io.BytesIO(b"record_id,code\n1,2\n"), "list.csv")
        return browser.post("/data", form="export", style="redcap", redcap_records=records, **more)

    page = export().text
    assert "Name the field" in page and "--redcap" not in page
    zipfile.ZipFile(io.BytesIO(export(redcap_field="code").data)).extractall(tmp_path / "out")
    assert {key: children_in(rows) for key, rows in uploaded(tmp_path / "out", "record_id").items()} == {"1": {"2"}}
