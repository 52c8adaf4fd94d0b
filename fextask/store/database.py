"""Open the database safely, and explain why when that cannot be done."""

import json
import math
import os
import sqlite3
import sys
import time
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self, cast

from sqlalchemy import ColumnElement, Connection, Engine, StaticPool, Table, create_engine, event, func, select
from sqlalchemy.exc import DBAPIError

from fextask.errors import DamagedStoreError, StoreError
from fextask.files.scratch import scratch_folder
from fextask.files.sealing import is_sealed
from fextask.store.address import refuse_address
from fextask.store.backup.kept_copies import back_up_before_migration
from fextask.store.migrate import APPLICATION_ID, known_revisions, migrate
from fextask.store.running import running_sessions
from fextask.store.soundness import is_cut_short, is_sound

BUSY_S = 5.0
SESSION_BUSY_S = 120.0  # during a session, waiting for a lock is better than ending with an error
LONG_WRITE_S = 0.5  # any other work that writes for longer gives way to a session
_PAGES_IN_A_STEP = 32  # fewer than an empty database has, so that no copy is finished by its first step
_PRAGMAS = ("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON", "temp_store = MEMORY")
_NO_APOSTROPHES = str.maketrans("", "", "'`\u00b4\u2018\u2019\u02bc")
_ANOTHER = "Choose another file with --db."
_COPY_IT = "Or copy it and use --db."
_RESTORE = "Bring a backup back with: fextask restore FILE"


def new_uuid() -> str:
    return str(uuid.uuid4())


def compact_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def utc_text(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


def next_stamp(connection: Connection, table: Table, *among: ColumnElement[bool]) -> str:
    """The time for a new row of an append-only table: later than those it replaces, even if the clock went back."""
    last = connection.scalar(select(func.max(table.c.at)).where(*among))
    if not last:
        return utc_text()
    return max(utc_text(), utc_text(datetime.fromisoformat(last) + timedelta(microseconds=1)))


class Database:
    """One SQLite file. Nothing is written to it until it is known to be ours, and of a version that we know."""

    def __init__(self, path: Path, write: bool) -> None:
        refuse_address(str(path))
        self.path = path = path.expanduser().absolute()
        self._check_place(write)
        self._query = "?mode=rwc" if write else "?mode=rw"
        if not write and not _writable(path):
            # In a read-only folder SQLite cannot make its shared-memory file, but with no journal it needs none.
            self._query = "?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1"
        self._engine = self._engine_for(self._connect)
        self._connection: Connection | None = None
        self._begin_with = "BEGIN"
        self._gives_session = False
        self._gives_way_at = math.inf
        self._after_commit: list[Callable[[], object]] = []
        try:
            self._make_current()
            if write:
                with self.writing():
                    pass  # finds a lock now, before a child is waiting
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, even while a session writes."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Durable when the outermost block ends."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._explained():
            if self._connection is None:
                self._connection = self._engine.connect()
            if self._connection.in_transaction():
                yield self._connection
                return
            self._begin_with = begin
            self._after_commit = []
            with self._connection.begin():
                if begin != "BEGIN" and not self._gives_session:
                    self._gives_way_at = time.monotonic() + LONG_WRITE_S
                try:
                    yield self._connection
                finally:
                    self._gives_way_at = math.inf
            for work in self._after_commit:
                work()

    def once_committed(self, work: Callable[[], object]) -> None:
        """Do it now or, inside a transaction, when that has been committed."""
        if self._connection is not None and self._connection.in_transaction():
            self._after_commit.append(work)
        else:
            work()

    @contextmanager
    def giving_session(self) -> Iterator[None]:
        """While a child plays, wait much longer for a lock, and never give way to other work."""
        self.unwrapped(f"PRAGMA busy_timeout = {round(1000 * SESSION_BUSY_S)}")
        self._gives_session = True
        self._gives_way_at = math.inf
        try:
            yield
        finally:
            self._gives_session = False
            self.unwrapped(f"PRAGMA busy_timeout = {round(1000 * BUSY_S)}")

    def _give_way(self, *_: object) -> None:
        """Runs before each statement, and rolls a long write back if a session is now waiting for the database."""
        if time.monotonic() >= self._gives_way_at:
            self._gives_way_at = time.monotonic() + LONG_WRITE_S
            if running_sessions(self.path):
                raise StoreError("A session is running, and this would hold it up. Try again when it has ended.")

    def unwrapped(self, statement: str) -> list[Any]:
        """Run a statement that SQLite refuses inside a transaction."""
        with self._explained():
            return self._driver().execute(statement).fetchall()

    def is_sound(self) -> bool:
        """It reads the whole file."""
        with self._explained():
            return is_sound(self._driver())

    def copy_into(self, target: sqlite3.Connection, while_locked: Callable[[], None] | None = None) -> None:
        """`while_locked` runs once nobody else can write to the target. If it raises, the target is unchanged."""

        def after_step(status: int, *_: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):  # or `backup` would try again for ever
                raise StoreError("The database is locked by another program. Close that program and try again.")
            if while_locked and status != sqlite3.SQLITE_DONE:
                while_locked()

        self._driver().backup(target, pages=_PAGES_IN_A_STEP if while_locked else -1, progress=after_step)

    def _engine_for(self, connect: Callable[[], sqlite3.Connection]) -> Engine:
        engine = create_engine("sqlite://", creator=connect, poolclass=StaticPool, json_serializer=compact_json)
        event.listen(engine, "begin", self._begin)
        event.listen(engine, "before_cursor_execute", self._give_way)
        return engine

    def _driver(self) -> sqlite3.Connection:
        assert self._connection is not None
        return cast(sqlite3.Connection, self._connection.connection.dbapi_connection)

    def _begin(self, connection: Connection) -> None:
        connection.exec_driver_sql(self._begin_with)

    def _connect(self) -> sqlite3.Connection:
        uri = self.path.as_uri()
        if self.path.drive.startswith("\\\\"):  # a Windows share, whose server SQLite wants as part of the path
            uri = uri.replace("file://", "file:////", 1)
        return _connected(uri + self._query)

    def _check_place(self, write: bool) -> None:
        path = self.path
        try:
            if path.is_dir():
                raise StoreError(f"{path} is a folder. Name a file in it, such as {path / 'fextask.db'}.")
            if is_sealed(path):
                raise StoreError(
                    f"{path} is sealed, so nothing can be recorded in it. Restore it or merge it into a database.",
                    command="For a new one, run: fextask merge FILE --db NEW.db",
                )
            if not write and not path.exists():
                raise StoreError(f"There is no database at {path}. Check the path, or run or simulate a session first.")
            if write:
                path.parent.mkdir(parents=True, exist_ok=True)
                if not path.exists():
                    path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(f"Cannot use a database at {path}: {error.strerror}.", command=_ANOTHER) from error
        if write and not _writable(path):
            raise StoreError(self._read_only(), command=_COPY_IT)

    def _make_current(self) -> None:
        with self.reading() as connection:
            tables = connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar()
            ours = connection.exec_driver_sql("PRAGMA application_id").scalar() == APPLICATION_ID
            if tables and not ours:
                raise StoreError(f"{self.path} is another program's database, and was left as it is.", command=_ANOTHER)
            if tables and is_cut_short(self.path, self._driver()):
                raise DamagedStoreError(f"The database {self.path} is damaged: its end is missing.", command=_RESTORE)
            revision = (
                connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() if tables else None
            )
        known = known_revisions()
        if revision is not None and revision not in known:
            raise StoreError(f"{self.path} was written by a newer version of fextask. Upgrade fextask to open it.")
        if revision == known[-1]:
            return
        with self._explained():
            if revision and not _writable(self.path):
                self._upgrade_in_memory()
                return
            if revision:
                back_up_before_migration(self.copy_into, self.path, revision)
            self.unwrapped("PRAGMA journal_mode = WAL")
            self._begin_with = "BEGIN IMMEDIATE"
            migrate(connection)

    def _upgrade_in_memory(self) -> None:
        """A read-only file from an earlier release stays as it is, and an upgraded copy is read in its place."""
        copy = _connected(":memory:")
        self.copy_into(copy)
        self.close()
        self._engine = self._engine_for(lambda: copy)
        self._connection = self._engine.connect()
        migrate(self._connection)
        self.unwrapped("PRAGMA query_only = ON")

    def _read_only(self) -> str:
        return f"The database {self.path} or its folder is read-only. Allow writing to both."

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            kind = str(getattr(cause, "sqlite_errorname", "")).removeprefix("SQLITE_").partition("_")[0]
            locked = f"The database {self.path} is locked by another program. Close that program and try again."
            message = {
                "BUSY": locked,
                "LOCKED": locked,
                "READONLY": self._read_only(),
                "NOTADB": f"{self.path} is not a fextask database, and was left as it is.",
                "CORRUPT": f"The database {self.path} is damaged.",
                "FULL": f"The disk that holds {self.path} is full. Free some space and try again.",
                "IOERR": f"The disk that holds {self.path} failed or is full. Check it and try again.",
                "CANTOPEN": f"Cannot open {self.path}. Check that you may read it and write to its folder.",
            }.get(kind)
            if message is None:
                raise
            command = {"READONLY": _COPY_IT, "NOTADB": _ANOTHER, "CORRUPT": _RESTORE}.get(kind, "")
            raise (DamagedStoreError if kind == "CORRUPT" else StoreError)(message, command=command) from error


@contextmanager
def scratch_database() -> Iterator[Database]:
    """An empty database that is thrown away afterwards."""
    with scratch_folder() as folder, Database(folder / "scratch.db", write=True) as db:
        yield db


def _connected(uri: str) -> sqlite3.Connection:
    driver = sqlite3.connect(uri, timeout=BUSY_S, isolation_level=None, uri=True)
    driver.create_function("folded", 1, _folded, deterministic=True)
    try:
        for pragma in _PRAGMAS:
            driver.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        driver.close()
        raise
    return driver


def _folded(text: str | None) -> str:
    """Without case, accents or apostrophes, for searching. SQLite's own folding knows only ASCII."""
    letters = unicodedata.normalize("NFKD", (text or "").casefold().translate(_NO_APOSTROPHES))
    return "".join(each for each in letters if not unicodedata.combining(each))


def _writable(path: Path) -> bool:
    # Windows marks Documents and other folders read-only merely to customise them, and still lets anyone write there.
    places = [path] if sys.platform == "win32" else [path, path.parent]
    # The mode is checked as well, so that a file marked read-only is respected by an administrator too.
    return all(os.access(each, os.W_OK) and each.stat().st_mode & 0o222 for each in places)


Row = dict[str, Any]


def rows_of(connection: Connection, query: Any) -> list[Row]:
    result = connection.execute(query)
    names = list(result.keys())
    return [dict(zip(names, row, strict=True)) for row in result]
