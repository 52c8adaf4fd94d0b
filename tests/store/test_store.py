import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from fextask.store import database
from fextask.store.place import folder_check
from fextask.store.schema import metadata, task_metadata


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_the_schema(db):
    with db.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), [metadata, task_metadata]) == []


def test_commits_are_durable_and_links_are_enforced(db):
    with db.reading() as connection:
        settings = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert settings == ["wal", 2, 1]


def foreign(path):
    execute(path, "CREATE TABLE recipes (name)")


def not_sqlite(path):
    path.write_text("child,name\n" * 100)


def newer(path):
    database.Database(path, write=True).close()
    execute(path, "UPDATE alembic_version SET version_num = '9999'")


def damaged(path):
    database.Database(path, write=True).close()
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (foreign, "another program's"),
        (not_sqlite, "not a fextask database"),
        (newer, "newer version"),
        (damaged, "damaged"),
    ],
)
@pytest.mark.parametrize("command", [("child", "add", "a"), ("analyze",), ("run", "witch-demo", "--guest")])
def test_a_database_that_is_not_ours_to_use_is_refused_untouched(fextask, tmp_path, make, message, command):
    path = tmp_path / "other.db"
    make(path)
    before = path.read_bytes()
    assert message in fextask(*command, "--db", path, refused=True)
    assert path.read_bytes() == before


def test_a_locked_database_is_refused_for_writing_and_still_read(fextask, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_S", 0.05)
    fextask("child", "add", "a")
    with closing(sqlite3.connect(tmp_path / "test.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked by another program" in fextask("run", "witch-demo", "--child", "a", refused=True)
        assert "\na," in fextask("child", "list", "--format", "csv")


def test_a_read_only_database_is_refused_for_writing_and_still_read(fextask, tmp_path):
    fextask("simulate", "witch-basic")
    (tmp_path / "test.db").chmod(0o444)
    assert "read-only" in fextask("child", "add", "a", refused=True)
    assert "Accuracy" in fextask("analyze")


def test_a_folder_marked_read_only_is_refused_except_on_windows_where_the_mark_forbids_nothing(fextask, tmp_path):
    path = tmp_path / "Documents" / "fextask.db"
    fextask("child", "add", "a", "--db", path)
    path.parent.chmod(0o555)
    try:
        fextask("child", "add", "b", "--db", path, refused=sys.platform != "win32")
    finally:
        path.parent.chmod(0o755)
    assert len(execute(path, "SELECT code FROM children")) == (2 if sys.platform == "win32" else 1)


def test_a_mistyped_path_is_not_taken_for_an_empty_database(fextask, tmp_path):
    assert "no database at" in fextask("--db", tmp_path / "typo.db", "analyze", refused=True)
    assert "is a folder" in fextask("--db", tmp_path, "analyze", refused=True)
    assert not (tmp_path / "typo.db").exists()


def test_any_path_will_do(fextask, tmp_path):
    question = "" if sys.platform == "win32" else "?"  # Windows allows none in a name
    path = tmp_path / f"Zoë's 100% #1{question}" / "数据.db"
    fextask("child", "add", "a", "--db", path)
    assert execute(path, "SELECT code FROM children") == [("a",)]


def test_a_synced_folder_gets_a_warning(tmp_path):
    assert "synced folder" in folder_check(Path("/home/ann/Dropbox (Lab)/study/fextask.db")).finding
    assert folder_check(tmp_path / "study" / "fextask.db").status == "ok"
