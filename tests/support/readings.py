"""Import a table, and read back how its cells were taken."""

import pytest

from fextask.children.covariate_queries import select_covariates
from fextask.children.details import add_child
from fextask.store.people.children import select_children
from fextask.store.played.selection import Selection


@pytest.fixture
def run_import(fextask, tmp_path, db):
    def run(kind, text, *options, refused=False):
        if kind != "child" and not select_children(db):
            for n in range(1, 13):
                add_child(db, f"A{n}")
        (path := tmp_path / "t.csv").write_text(text, "utf-8")
        return fextask(kind, "import", path, *options, refused=refused)

    return run


def covariates(db):
    codes = {child.uuid: child.code for child in select_children(db)}
    return {(codes[each.child], each.name): each.value for each in select_covariates(db, Selection())}


def births(db):
    return [str(child.born) for child in select_children(db)]
