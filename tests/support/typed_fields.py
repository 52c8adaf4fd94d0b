"""Find, from the schema, every column that may hold what a user typed, and put a marker string in each.

A column of text counts as typed unless it is listed here. So a later table is covered as soon as it is declared.
"""

from sqlalchemy import JSON, Text, cast, insert, select, update

import fextask.tasks.catalogue  # noqa: F401 (it declares the tasks' tables)
from fextask.store import schema
from fextask.store.database import new_uuid, utc_text

TIMES = {"at", "created_at", "started_at", "played_at", "day", "ranked_on", "age_from"}
# Words that fextask chooses, and copies of a column that is covered.
NOT_TYPED = {
    "children": "shared_code",
    "laptop": "key",
    "erased_enrolments": "field value",
    "study_log": "kind detail",
    "outcome_directions": "better",
    "consents": "scope knew",
    "tickets": "secret",
    "audit_log": "action detail",
    "calibrations": "settings",
    "protocols": "game purpose",
    "sessions": "version start_state status stop_reason state",
    "seats": "kind visit",
    "assignments": "visit",
    "runs": "version details checks",
    "sides_trials": "outcome input phases rule side transition response",
    "soup_games": "deal actions tells witches",
    "soup_decisions": "kind choice input rolled bluff known phases",
    "span_trials": "outcome input phases direction shown tapped",
    "witch_trials": "task response transition figure start_facing other_facing arrow look sign search figures_appear "
    "board phases focus",
    "witch_responses": "outcome found input",
}


def typed_columns():
    return [
        column
        for table in (*schema.metadata.sorted_tables, *schema.task_metadata.sorted_tables)
        for column in table.c
        if isinstance(column.type, Text | JSON) and column.name not in {*TIMES, *NOT_TYPED.get(table.name, "").split()}
    ]


def columns_without(db, marker):
    with db.reading() as connection:
        return [
            column
            for column in typed_columns()
            if not connection.execute(select(column).where(cast(column, Text).icontains(marker))).first()
        ]


def mark_the_rest(db, child, session, found, marker):
    """Write `marker` straight into each column of a child's or a session's that does not yet hold `found`."""
    for column in columns_without(db, found):
        table = column.table
        with db.writing() as connection:
            if "session" in table.c:
                own = update(table).where(table.c.session == session).values({column: marker})
                if connection.execute(own).rowcount:
                    continue
            if {"child", "session"} & set(table.c.keys()):
                study = connection.scalar(select(schema.study_plans.c.study))
                connection.execute(insert(table), _row(table, child, session, study) | {column.name: marker})


def _row(table, child, session, study):
    known = {"child": child, "session": session, "seat": 1, "study": study, "at": utc_text()}
    filler = {str: new_uuid(), int: 1, float: 1.0, bool: False, dict: {}}
    return {
        column.name: known.get(column.name, filler[column.type.python_type])
        for column in table.c
        if column.name in known or not column.nullable
    }
