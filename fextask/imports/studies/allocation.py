"""Read which arm each child is in, and store it in a study."""

from collections.abc import Callable, Mapping
from pathlib import Path

from fextask.errors import FextaskError
from fextask.files.tables.choices import NO_CHOICES, Choices
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import CHILD_NAMES, Vocabulary
from fextask.files.tables.opening import TableKind
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.imports.children.statuses import leave_out_those_gone
from fextask.imports.listed_children import find_children
from fextask.imports.studies.clusters import settle_cluster_column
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
    arms = {}
    rows = {}
    with db.writing():
        children = find_children(db, table, "fextask child import FILE")
        # A child who left after enrolment is still analysed in their arm.
        leave_out_those_gone(table, choices.spelling, spared={each.code for each in select_enrolments(db, study.uuid)})
        settle_cluster_column(table, study)
        table.require(("child", "group"), can_name=True)
        empty_unless_planned(table, "group", study.plan.arms)
        groups = table.texts("group")
        clusters = table.texts("cluster")
        for n, row in first_rows(table):
            child = children.child_of(row)
            if child is None:
                continue
            try:
                arm = one_of(groups[n], study.plan.arms, "arm")
                before = enrolment_of(db, study, child).arm
                if before not in (None, arm) and not reallocate:
                    raise FextaskError(
                        f"{quoted(child.code)} is already in another arm. "
                        "To move them, which is logged as a deviation, add --reallocate."
                    )
                if clusters[n]:
                    _take_cluster(db, study, child, clusters[n])
                if before != arm:
                    arms[child.uuid] = arm
                    rows[child.uuid] = row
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
    """Refuse a list that splits a cluster. `rows` has the rows that changed an arm, by child.

    It is called once the arms are written, and a refusal rolls them back.
    """
    clusters = Clusters.of(db, study)
    faulted = set()
    for child in clusters.children:
        if child.child not in rows:
            continue
        row = rows[child.child]
        cluster = clusters.now_in(child)
        arms = {*cluster.arms, child.arm or ""} if cluster else set()
        if not clusters.name_now(child):
            table.fault(row, f"{quoted(child.code)} has no cluster. Give their class in a column cluster.")
        elif cluster and cluster.mark not in faulted and len(arms) > 1:
            faulted.add(cluster.mark)
            table.fault(
                row,
                f"this would split the cluster {quoted(clusters.name_now(child) or '')} between the arms "
                f"{listed(sorted(arms))}. The plan allocates whole clusters, so give all its children one arm.",
            )
    table.refuse_faults()
    if clusters.are_sites:
        table.notes.append("No child has a cluster, so each site is taken as one.")
    unlisted = [each for each in clusters.children if not each.arm and not each.left and clusters.now_in(each)]
    if unlisted:
        table.notes.append(
            f"The list leaves out {counted(len(unlisted), 'child', 'children')} whose cluster has an arm. "
            "To give them that arm, run: fextask study allocate"
        )
    table.notes.append(cluster_summary(study, clusters))
