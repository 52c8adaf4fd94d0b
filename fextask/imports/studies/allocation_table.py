"""Read a list of arms as a data frame, for an analysis script. Nothing is stored."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import pandas as pd

from fextask.errors import FextaskError
from fextask.files.tables.choices import Answer, Choices, Question
from fextask.files.tables.grid import TableFile
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.imports.id_checks import choose_registered_ids, retyped_fault
from fextask.imports.other_rows import leave_out_other_rows
from fextask.imports.studies.allocation import ALLOCATION
from fextask.imports.studies.clusters import leave_out_classes, means_clusters
from fextask.imports.studies.lists import (
    empty_unless_planned,
    first_rows,
)
from fextask.store.people.clusters import cluster_key, cluster_name
from fextask.wording import counted

_SMALLEST_CLASS = 3  # on average: groups as large as this do not lie in one arm by chance


def read_allocation(
    path: Path, known: Collection[str], choices: Choices, tell: Callable[[str], object]
) -> pd.DataFrame:
    """Read a list of arms for an analysis. Returns `group`, `site` and `cluster`, indexed by `child`.

    `known` has the IDs of the children with results, though the list may have others too. Nobody is left out for their
    status, since an analysis by intention to treat counts those who left.
    """
    table = ALLOCATION.open(TableFile.read(path), choices)
    table.unused |= dict.fromkeys(table.candidates.get("status", ()), "children who left still count in their arm")
    table.choose("status", [])
    choose_registered_ids(table, known)
    leave_out_other_rows(table, known)
    table.require(("child", "group"), can_name=True)
    empty_unless_planned(table, "group", ["none"])
    empty_unless_planned(table, "site", [])
    table.leave_out(lambda row: None if row.cells[table.columns["group"]] else "it has no arm")
    codes = table.texts("child")
    groups = _respelled(table.texts("group"))
    sites = _respelled(table.texts("site"))
    clusters = _clusters(table, sites, groups)
    if not any(clusters) and not _each_in_one_arm(sites, groups):
        _ask_about_hidden_clusters(table, groups)
    padded = {code.lstrip("0"): code for code in known}
    found = []
    for n, row in first_rows(table):
        code = codes[n]
        if not code:
            table.fault(row, "the child's ID is missing. Fill it in, or remove the row.")
        elif code not in known and code in padded and padded[code] not in codes:
            table.fault(row, f'unknown child "{code}". If "{padded[code]}" lost its zeros, format the column as text.')
        elif code not in known and (fault := retyped_fault(code)):
            table.fault(row, fault)
        found.append((str(code), groups[n], sites[n], clusters[n]))
    table.refuse_faults()
    if not found:
        raise FextaskError(f"{table.source} gives no child an arm. Check that it is the right file.")
    tell("\n".join(ALLOCATION.account(table)))
    return pd.DataFrame(found, columns=["child", "group", "site", "cluster"]).set_index("child")


def _clusters(table: Sheet, sites: Sequence[str], groups: Sequence[str]) -> list[str]:
    """For each row, a name that is unique across sites. Classes are clusters only if each lies in one arm."""
    empty_unless_planned(table, "cluster", [])
    first: dict[str, str] = {}
    typed = [cluster_name(site, cell) if cell else "" for site, cell in zip(sites, table.texts("cluster"), strict=True)]
    names = [first.setdefault(cluster_key(name), name) for name in typed]
    arms = defaultdict(set)
    for name, group in zip(names, groups, strict=True):
        arms[name].add(group)
    split = [name for name in arms if name and len(arms[name]) > 1]
    if split and not means_clusters(table):
        leave_out_classes(
            table, f"{quoted(split[0])} has children in several arms, so classes were not allocated whole"
        )
        return [""] * len(names)
    if split:
        table.notes.append(
            f"{counted(len(split), 'cluster has', 'clusters have')} children in several arms, such as "
            f"{quoted(split[0])}. If whole clusters were allocated, correct the list, or add a column site to tell "
            "namesakes apart."
        )
    for row, name in zip(table.rows, names, strict=True):
        if not name and len(arms) > 1:
            table.fault(row, "the cluster is empty, and other children have one. Fill it in.")
    return names


def _each_in_one_arm(places: Sequence[str], groups: Sequence[str]) -> bool:
    """Whether every row has a place, and all the children of each place are in the same arm."""
    return all(places) and len(set(zip(places, groups, strict=True))) == len(set(places))


def _ask_about_hidden_clusters(table: Sheet, groups: Sequence[str]) -> None:
    """Classes may stand under any heading. Analysing them as single children would make the effect look too certain."""
    for n in table.other_columns():
        cells = table.column(n)
        heading = table.header.cells[n]
        count = len(set(cells))
        like_classes = len(set(groups)) < count <= len(cells) / _SMALLEST_CLASS
        if like_classes and n not in table.named and _each_in_one_arm(cells, groups):
            answers = [
                Answer("Yes, they are clusters", "column", f"cluster={heading}"),
                Answer("No, children were allocated singly", "column", f"ignore={heading}"),
            ]
            said = f"{quoted(heading)} puts the children into {count} groups, each wholly in one arm."
            table.ask(Question(f"{said} Were those groups allocated whole?", answers))


def _respelled(cells: list[str]) -> list[str]:
    """As each was first spelled, so that "Control" and "control" are one arm."""
    first: dict[str, str] = {}
    return [first.setdefault(" ".join(cell.casefold().split()), str(cell)) for cell in cells]
