"""Bring a database up to the current schema."""

from pathlib import Path

from sqlalchemy import Connection

from fextask.errors import StoreError

MIGRATIONS = Path(__file__).parent / "migrations"
APPLICATION_ID = int.from_bytes(b"fext")


def known_revisions() -> list[str]:
    """Oldest first. Read from the files' names, to spare a current database the import of Alembic."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def upgrade(connection: Connection) -> None:
    """Inside the caller's transaction, on SQLite or PostgreSQL."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def migrate(connection: Connection) -> None:
    """All or nothing. Foreign keys are off meanwhile, or rebuilding a table would delete the rows that depend on it."""
    driver = connection.connection.dbapi_connection
    assert driver is not None
    driver.cursor().execute("PRAGMA foreign_keys = OFF")
    try:
        with connection.begin():
            upgrade(connection)
            connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StoreError("The database holds broken links, so it was left as it is. Restore it from a backup.")
    finally:
        driver.cursor().execute("PRAGMA foreign_keys = ON")
