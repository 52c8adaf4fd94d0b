"""The PostgreSQL database in which laptops pool their records. It has the same tables, in a schema of its own."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from sqlalchemy import Connection, NullPool, create_engine, func, select
from sqlalchemy.exc import DBAPIError

from fextask.errors import PasswordError, StoreError
from fextask.store.address import EXAMPLE, Address
from fextask.store.database import compact_json
from fextask.store.migrate import APPLICATION_ID, known_revisions, upgrade

# A laptop that drops off the network must neither hang itself nor keep the others waiting for its lock.
_TIMEOUTS = {
    "connect_timeout": 15,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 60_000,
}
_SETTINGS = {"search_path": "fextask", "lock_timeout": "3min", "idle_in_transaction_session_timeout": "2min"}
_LOCAL = ("", "localhost", "127.0.0.1", "::1")


def connection_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Children's data crosses a network only under TLS, unless the user says otherwise."""
    hosts = ",".join(str(given.get(key) or os.environ.get(f"PG{key.upper()}", "")) for key in ("host", "hostaddr"))
    local = all(host in _LOCAL or host.startswith("/") for host in hosts.split(","))
    encrypted = {} if local or "PGSSLMODE" in os.environ else {"sslmode": "require"}
    return {**_TIMEOUTS, "application_name": "fextask", "client_encoding": "utf8", **encrypted, **given}


class Pool:
    def __init__(self, address: Address, write: bool) -> None:
        try:
            import psycopg
        except ImportError as error:
            raise StoreError(
                "PostgreSQL needs psycopg, which this installation lacks.",
                command='In the project\'s folder, run: python -m pip install ".[postgres]"',
            ) from error
        self.address = address
        try:
            options = connection_options(psycopg.conninfo.conninfo_to_dict(address.url) | address.secrets)
        except (psycopg.Error, UnicodeError):
            raise StoreError(f"The PostgreSQL URL or one of its options is not valid. Write it as {EXAMPLE}.") from None
        self._engine = create_engine(
            "postgresql+psycopg://",
            connect_args=options | {"prepare_threshold": None},  # behind a pooler, prepared statements clash
            poolclass=NullPool,
            json_serializer=compact_json,
            hide_parameters=True,
        )
        with self._explained():
            self._connection = self._engine.connect()
        try:
            self._make_current(write)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, even while laptops sync."""
        with self._transaction("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One laptop at a time, as in SQLite, so that nothing changes between a check and its write."""
        lock = f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({APPLICATION_ID})"
        with self._transaction(lock) as connection:
            yield connection

    @contextmanager
    def _transaction(self, first: str) -> Iterator[Connection]:
        with self._explained():
            if self._connection.in_transaction():
                yield self._connection
                return
            with self._connection.begin():
                # Set for each transaction, since a connection pooler may hand over another session.
                settings = "".join(f"SET LOCAL {name} = '{value}'; " for name, value in _SETTINGS.items())
                self._connection.exec_driver_sql(settings + first)
                yield self._connection

    def _revision(self, connection: Connection) -> str | None:
        if connection.scalar(select(func.to_regclass("fextask.alembic_version"))) is None:
            return None
        revision: str = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
        if revision not in known_revisions():
            raise StoreError(f"{self.address} was written by a newer version of fextask. Upgrade fextask to use it.")
        return revision

    def _make_current(self, write: bool) -> None:
        with self.reading() as connection:
            revision = self._revision(connection)
        if revision is None and not write:
            raise StoreError(
                f"Nothing has been pooled at {self.address}. Check the URL.", command="Or run: fextask sync URL"
            )
        if revision == known_revisions()[-1]:
            return
        try:
            with self.writing() as connection:
                if connection.scalar(select(func.to_regnamespace("fextask"))) is None:
                    connection.exec_driver_sql("CREATE SCHEMA fextask")
                upgrade(connection)
        except StoreError as error:
            if revision is None:
                raise
            advice = "The pool is from an earlier version of fextask. Its owner upgrades it by syncing with this one."
            raise StoreError(f"{advice} {error}") from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if not type(error.orig).__module__.startswith("psycopg"):
                raise
            first_line = str(error.orig).strip().partition("\n")[0]  # later ones may quote a row
            said = first_line.rpartition("failed: ")[2].removeprefix("FATAL:").strip()
            if "password" in said:
                raise PasswordError(
                    f"{self.address} did not accept the user and password. "
                    "Check both. The password can be in PGPASSWORD or in .pgpass (on Windows, pgpass.conf)."
                ) from None
            if getattr(error.orig, "sqlstate", None) == "42501":
                remedy = "Ask the server's administrator for the rights that docs/reference/merging.md lists."
            elif "SSL was required" in said:
                remedy = "Turn TLS on at the server or, on a network that you trust, add ?sslmode=disable to the URL."
            else:
                remedy = "Check the network and the URL, then try again. Nothing is lost, and nothing will be doubled."
            raise StoreError(f"Cannot use {self.address}: {said.rstrip('.')}. {remedy}") from None
