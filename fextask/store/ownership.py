"""Whose rows each table holds, which decides how it is merged and erased.

It is told from the tables' columns and keys, so a new table needs no entry anywhere.
"""

from sqlalchemy import JSON, Connection, Inspector, MetaData, Table, event
from sqlalchemy.engine.interfaces import ReflectedColumn

from fextask.store import schema

_SHARED = [table for table in schema.metadata.sorted_tables if not table.info.get("local")]
# The merge has a step of its own for each of these, because other tables refer to them or they say who is who.
_OWN_RULES = (
    schema.children,
    schema.links,
    schema.erasures,
    schema.erased_enrolments,
    schema.sessions,
    schema.protocols,
)

OF_A_SESSION = tuple(table for table in _SHARED if "session" in table.c)
# Added to a session and never changed, so that those made on two laptops both survive.
MARKS = tuple(table for table in OF_A_SESSION if "uuid" in table.c)

_APPEND_ONLY = [table for table in _SHARED if table not in (*_OWN_RULES, *OF_A_SESSION)]
OF_A_CHILD = tuple(table for table in _APPEND_ONLY if "child" in table.c)
OF_NO_CHILD = tuple(table for table in _APPEND_ONLY if "child" not in table.c)
OF_A_STUDY = tuple(table for table in _SHARED if "study" in table.c and table not in OF_A_SESSION)
OF_NOBODY = tuple(table for table in OF_NO_CHILD if table not in OF_A_STUDY)


def task_tables(connection: Connection) -> tuple[Table, ...]:
    """The tables in which tasks record sessions, each after any that it refers to.

    They are read from the database itself, so none is missed because its task was not imported.
    """
    if "task_tables" not in connection.info:
        found = MetaData()
        event.listen(found, "column_reflect", _keep_null)
        found.reflect(connection, only=lambda name, _: name not in schema.metadata.tables)
        connection.info["task_tables"] = tuple(
            table for table in found.sorted_tables if table.name not in schema.metadata.tables and "session" in table.c
        )
    tables: tuple[Table, ...] = connection.info["task_tables"]
    return tables


def _keep_null(inspector: Inspector, table: Table, column: ReflectedColumn) -> None:
    """Or a merge would copy an empty JSON cell as the JSON value null."""
    if isinstance(column["type"], JSON):
        column["type"] = JSON(none_as_null=True)
