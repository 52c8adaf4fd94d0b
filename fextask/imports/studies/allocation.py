"""Read which arm each child is in: into a study, or for an analysis of results from outside any study."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from fextask.errors import FextaskError
from fextask.files.tables.choices import NO_CHOICES, Answer, Choices, Question
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import CHILD_NAMES, Vocabulary
from fextask.files.tables.opening import TableKind
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.imports.children.statuses import leave_out_those_gone
from fextask.imports.id_checks import choose_registered_ids, retyped_fault
from fextask.imports.listed_children import find_children
from fextask.imports.other_rows import leave_out_other_rows
from fextask.imports.studies.clusters import leave_out_classes, means_clusters, settle_cluster_column
from fextask.imports.studies.lists import (
    CLUSTER_NAMES,
    FALLBACKS,
    GROUP_NAMES,
    ROW_ROLES,
    SITE_NAMES,
    empty_unless_planned,
    first_rows,
    one_of,
)
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.clusters import cluster_key, cluster_name
from fextask.studies.allocation.allocating import IMPORTED, cluster_summary, set_arms
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.enrolling import enrol, enrolment_of
from fextask.studies.plan.stored import Study
from fextask.studies.queries import select_enrolments
from fextask.wording import counted, listed

_SMALLEST_CLASS = 3  # on average: groups as large as this do not lie in one arm by chance
ALLOCATION = TableKind(
    {"child": "ID", "group": "arm", "site": "site", "cluster": "cluster", **ROW_ROLES},
    Vocabulary(
        {"child": CHILD_NAMES, "group": GROUP_NAMES, "site": SITE_NAMES, "cluster": CLUSTER_NAMES},
        ("child", "group"),
        FALLBACKS,
    ),
)


def import_allocation(
    db: Database,
    study: Study,
    path: Path,
    reallocate: bool,
    choices: Choices = NO_CHOICES,
    tell: Callable[[str], object] = print,
) -> int:
    """Returns how many children were given an arm."""
    table = ALLOCATION.open(TableFile.read(path), choices)
    table.unused |= dict.fromkeys(table.candidates.get("site", ()), "sites come from the list of enrolment")
    table.choose("site", [])
    arms, rows = {}, {}
    with db.writing():
        children = find_children(db, table, "fextask child import FILE")
        # A child who left after enrolment is still analysed in their arm.
        leave_out_those_gone(table, choices.spelling, spared={each.code for each in select_enrolments(db, study.uuid)})
        settle_cluster_column(table, study)
        table.require(("child", "group"), can_name=True)
        empty_unless_planned(table, "group", study.plan.arms)
        groups, clusters = table.texts("group"), table.texts("cluster")
        for n, row in first_rows(table):
            if (child := children.child_of(row)) is None:
                continue
            try:
                arm, before = one_of(groups[n], study.plan.arms, "arm"), enrolment_of(db, study, child).arm
                if before not in (None, arm) and not reallocate:
                    raise FextaskError(
                        f"{quoted(child.code)} is already in another arm. "
                        "To move them, which is logged as a deviation, add --reallocate."
                    )
                if clusters[n]:
                    _take_cluster(db, study, child, clusters[n])
                if before != arm:
                    arms[child.uuid], rows[child.uuid] = arm, row
            except FextaskError as error:
                table.fault(row, str(error))
        table.refuse_faults()
        set_arms(db, study, arms, IMPORTED)
        if study.plan.by_cluster:
            _require_whole_clusters(db, study, table, rows)
    tell("\n".join(ALLOCATION.account(table)))
    return len(arms)


def _take_cluster(db: Database, study: Study, child: Child, typed: str) -> None:
    """The list may give a child their first cluster. It moves nobody."""
    enrolled = enrolment_of(db, study, child)
    known = {cluster_key(name) for name in (enrolled.cluster, enrolled.allocated_in) if name}
    if not known:
        enrol(db, study, child, enrolled.site, None, typed)
    elif known.isdisjoint(map(cluster_key, (typed, cluster_name(enrolled.site, typed)))):
        raise FextaskError(
            f"{quoted(child.code)} is enrolled in the cluster {quoted(enrolled.cluster or enrolled.site)}, not "
            f"{quoted(typed)}. Correct this list or, if they have moved, the list of enrolment, and enrol that again."
        )


def _require_whole_clusters(db: Database, study: Study, table: Sheet, rows: Mapping[str, Row]) -> None:
    """Once the arms are written, which a refusal takes back. `rows` has those that changed an arm, by child."""
    clusters, children = Clusters.of(db, study), select_enrolments(db, study.uuid)
    faulted = set()
    for child in (each for each in children if each.child in rows):
        cluster, row = clusters.now_in(child), rows[child.child]
        if not clusters.name_now(child):
            table.fault(row, f"{quoted(child.code)} has no cluster. Give their class in a column cluster.")
        elif cluster and cluster.mark not in faulted and len(arms := {*cluster.arms, child.arm or ""}) > 1:
            faulted.add(cluster.mark)
            table.fault(
                row,
                f"this would split the cluster {quoted(clusters.name_now(child) or '')} between the arms "
                f"{listed(sorted(arms))}. The plan allocates whole clusters, so give all its children one arm.",
            )
    table.refuse_faults()
    if clusters.are_sites:
        table.notes.append("No child has a cluster, so each site is taken as one.")
    if unlisted := sum(not (each.arm or each.left) and bool(clusters.now_in(each)) for each in children):
        table.notes.append(
            f"The list leaves out {counted(unlisted, 'child', 'children')} whose cluster has an arm. "
            "To give them that arm, run: fextask study allocate"
        )
    table.notes.append(cluster_summary(db, study))


def read_allocation(
    path: Path, known: Collection[str], choices: Choices, tell: Callable[[str], object]
) -> pd.DataFrame:
    """`group`, `site` and `cluster`, indexed by `child`. `known` has the IDs of those with results, among others.

    Nobody is left out for their status, since an analysis by intention to treat counts those who left.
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
    codes, groups, sites = table.texts("child"), _respelled(table.texts("group")), _respelled(table.texts("site"))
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
    return all(places) and len(set(zip(places, groups, strict=True))) == len(set(places))


def _ask_about_hidden_clusters(table: Sheet, groups: Sequence[str]) -> None:
    """Classes may stand under any heading. Analysing them as single children would make the effect look too certain."""
    for n in table.other_columns():
        cells, heading = table.column(n), table.header.cells[n]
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
