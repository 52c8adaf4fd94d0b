"""An import's options, and its preview in the console."""

import html
import io
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from fextask.children.details import add_child
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices
from fextask.files.tables.grid import TableFile
from fextask.imports.children.roster import ROSTER
from tests.support.console import hidden_fields
from tests.support.importing import bring, names, values

LIST = "ID,Badge,Name\n1,A1,<b>Ida</b>\n"


def test_the_options_of_the_commands(db, fextask, tmp_path):
    (path := tmp_path / "t.csv").write_bytes("Numer;Imię;Uwagi\nA1;Łucja;x\n".encode("cp1250"))
    command = ["child", "import", path, "--encoding", "cp1250", "--column", "child=Numer", "--column", "name=Imię"]
    said = fextask(*command, "--dry-run")
    assert 'Column "Numer": ID.' in said and '"Uwagi"' in said and re.search("A1 +Łucja", said)
    assert names(db) == {}
    for wrong, cause in (("born", "not ROLE=HEADING"), ("bron=Uwagi", 'mean "born"'), ("born=Uwag", 'mean "Uwagi"')):
        assert cause in fextask(*command, "--column", wrong, refused=True)
    fextask(*command)
    assert names(db) == {"A1": "Łucja"}

    path.write_text("Kto,Kiedy,calm\nA1,2025-05-06,4\n")
    command = ["outcome", "import", path, "--column", "child=Kto", "--column", "date=Kiedy"]
    assert "1 to add" in fextask(*command, "--dry-run") and values(db) == []
    assert fextask(*command) == "Outcomes: 1 added, 0 changed, 0 already there.\n"
    assert "without --dry-run" in fextask("outcome", "import", "--undo", "--dry-run", refused=True)
    assert "Removed 1 value" in fextask("outcome", "import", "--undo")
    assert "Removed 1 child" in fextask("child", "import", "--undo")


def test_a_dry_run_makes_no_database(fextask, tmp_path):
    (path := tmp_path / "t.csv").write_text(LIST)
    assert "1 to add" in fextask("child", "import", path, "--dry-run")
    assert not (tmp_path / "test.db").exists()


def test_a_list_is_checked_without_the_write_lock_and_not_written_over_a_change(db):
    with closing(sqlite3.connect(db.path)) as session:
        session.execute("BEGIN IMMEDIATE")
        plan = ROSTER.check(db, ROSTER.open(TableFile(Path("t"), LIST.encode()), Choices()), Choices())
    add_child(db, "1", "Tom")
    with pytest.raises(FextaskError, match="caseload changed"):
        plan.write()
    assert names(db) == {"1": "Tom"}


def test_a_longer_list_takes_no_more_statements(db):
    def statements(codes):
        sent = []

        def note(*call):
            sent.append(call)

        event.listen(Engine, "before_cursor_execute", note)
        try:
            bring(db, ROSTER, "ID,Name,DOB\n" + "".join(f"A{n},Ida,2020-01-13\n" for n in codes))
        finally:
            event.remove(Engine, "before_cursor_execute", note)
        return len(sent)

    assert 0 < statements(range(2)) == statements(range(2, 60))


def previewed(client, text):
    return client.post("/import/preview", table=(io.BytesIO(text.encode()), "class.csv")).text


def test_the_console_stores_only_what_was_previewed_and_confirmed(browser, db):
    page = previewed(browser, LIST)
    other_tab = previewed(browser, "ID\nB1\n")
    assert "&lt;b&gt;Ida" in page and "<b>Ida" not in page and names(db) == {}
    corrected = {"form": "confirm", "roster-column-2": "child"}
    page = browser.post("/import/confirm", **hidden_fields(page), **corrected).text
    assert "the preview has changed" in page and "you chose another column" in page and names(db) == {}
    done = browser.post("/import/confirm", **hidden_fields(page), **corrected).text
    assert "Added 1 child," in done and names(db) == {"A1": "<b>Ida</b>"}
    assert (
        "Added 1 child," in browser.post("/import/confirm", **hidden_fields(page), **corrected).text
    )  # a double click
    again = hidden_fields(page) | {"once": "from a second tab"}
    assert "already imported" in browser.post("/import/confirm", **again, **corrected).text

    newer = browser.post("/import/confirm", **hidden_fields(other_tab), form="confirm").text
    assert "no longer the latest" in browser.post("/import/undo", **hidden_fields(done)).text
    assert "Removed 1 child" in browser.post("/import/undo", **hidden_fields(newer)).text
    assert "no import to undo" in browser.post("/import/undo", **hidden_fields(newer) | {"once": "again"}).text
    assert list(names(db)) == ["A1"]


def test_a_refused_table_can_be_put_right_in_the_preview_until_it_expires(browser, db):
    assert "Choose a file" in browser.post("/import/preview").text
    page = previewed(browser, "Pupil\nIda Berg\n")
    assert "names and no IDs" in page and "--make-ids" not in page and "Confirm the import" not in page
    page = browser.post("/import/confirm", **hidden_fields(page), form="update", make_ids="y").text
    assert "1 to add" in page
    browser.now += 3601
    browser.state.keep_awake()
    assert "left too long" in browser.post("/import/confirm", **hidden_fields(page), form="confirm", make_ids="y").text
    assert names(db) == {}


def test_the_preview_asks_and_remembers_the_answer(browser, db):
    bring(db, ROSTER, "ID\nA1\nA2\nA3\n")
    text = "child,date,calm\nA1,2025-05-06,12\nA2,2025-05-06,-99\nA3,2025-05-06,absent\n"
    settings = {"kind": "outcomes", "missing": "absent"}
    page = browser.post("/import/preview", table=(io.BytesIO(text.encode()), "t.csv"), **settings).text
    assert "--missing" not in page and "Confirm the import" not in page

    def answer(kind):
        name, value = re.search(rf'type="{kind}" id="[^"]*" name="([^"]*answer[^"]*)" value="([^"]*)"', page).groups()
        return {name: html.unescape(value)}

    page = browser.post("/import/confirm", **hidden_fields(page), **settings, **answer("radio"), form="update").text
    assert 'Read as missing under "calm": "-99" (1 cell), "absent" (1 cell).' in html.unescape(page)
    browser.post("/import/confirm", **hidden_fields(page), **settings, **answer("checkbox"), form="confirm")
    assert values(db) == [("A1", "2025-05-06", "calm", 12)]
