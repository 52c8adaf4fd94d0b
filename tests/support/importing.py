"""Import tables below the front ends, which is quicker than by command."""

from pathlib import Path

from fextask.children.outcome_table import outcome_frame
from fextask.files.tables.choices import Choices, NamedColumn
from fextask.files.tables.grid import TableFile
from fextask.store.people.children import select_children
from fextask.store.played.selection import Selection


def bring(db, importer, content, make_ids=False, **columns):
    """Returns all that the import says."""
    choices = Choices(columns=[NamedColumn(*each) for each in columns.items()], make_ids=make_ids)
    table = importer.open(TableFile(Path("t"), content.encode() if isinstance(content, str) else content), choices)
    plan = importer.check(db, table, choices)
    return "\n".join([*importer.account(table), *plan.remarks, plan.write()])


def names(db):
    return {child.code: child.name for child in select_children(db)}


def values(db):
    return [tuple(row[:4]) for row in outcome_frame(db, Selection()).to_numpy().tolist()]
