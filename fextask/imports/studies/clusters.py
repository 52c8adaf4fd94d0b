"""The column of clusters in a list of enrolment or of allocation."""

from collections import Counter
from collections.abc import Sequence

from fextask.files.tables.headings import folded, words
from fextask.files.tables.missing import empty_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.studies.allocation.allocating import MOST_NAMED
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.plan.stored import Study
from fextask.studies.queries import Enrolment
from fextask.wording import counted, listed_up_to

_SAYS_CLUSTER = folded("cluster", "clusters", "conglomerado", "grappe")
_YEAR_WORDS = folded("grade", "year", "jahrgang", "klassenstufe", "stufe", "curso", "nivel")


def means_clusters(table: Sheet) -> bool:
    """A column such as "class" may be in a list for any reason. One that is called a cluster is meant as one."""
    return table.is_named("cluster") or not _SAYS_CLUSTER.isdisjoint(words(table.heading("cluster")))


def leave_out_classes(table: Sheet, because: str) -> None:
    reason = f"{because}; to keep it as the cluster, add --column cluster=HEADING"
    table.unused |= dict.fromkeys(table.candidates.get("cluster", ()), reason)
    table.choose("cluster", [])


def settle_cluster_column(table: Sheet, study: Study) -> None:
    if "cluster" not in table.columns:
        return
    if not study.plan.by_cluster and not means_clusters(table):
        leave_out_classes(table, "the plan allocates each child")
        return
    empty_missing(table, [table.columns["cluster"]])
    if not study.plan.by_cluster:
        table.notes.append(
            "The clusters are kept for the analysis, but the plan allocates each child, so classmates may get "
            'different arms. To allocate whole clusters, put allocate_by = "cluster" in the plan.'
        )
    elif not means_clusters(table):
        _require_whole_names(table)


def _require_whole_names(table: Sheet) -> None:
    """Schools often list the year and the class's letter apart. The letter alone would join 1a with 2a."""
    classes = table.texts("cluster")
    headings = table.header.cells
    for n in table.other_columns():
        if n in table.named or not _YEAR_WORDS.intersection(words(headings[n])[:1]):
            continue
        years = Counter(name for name, _ in set(zip(classes, table.column(n), strict=True)))
        if letters := sorted(name for name, count in years.items() if count > 1 and len(name) == 1):
            raise table.header_error(
                f"the class {quoted(letters[0])} is there with several values under {quoted(headings[n])}. If those "
                "are separate classes, add a column cluster with each one's whole name, such as 1a.",
                "If it is one class, add: --column cluster=HEADING",
            )


def cluster_notes(
    clusters: Clusters, before: dict[str, Enrolment], after: Sequence[Enrolment], blind: bool
) -> list[str]:
    """What an enrolment did to the clusters. An assessor is not told which clusters share an arm."""
    notes = []
    sizes = Counter(name for each in after if each.code and (name := clusters.name_now(each)))
    if clusters.are_sites:
        notes.append(
            "No child has a cluster, so each site is one, and whole sites will be allocated. To allocate classes, "
            "add a column cluster, or name yours with --column cluster=HEADING, and enrol the list again."
        )
    elif sizes:
        named = listed_up_to(MOST_NAMED, [f"{name} ({size})" for name, size in sorted(sizes.items())])
        notes.append(f"The study has {counted(len(sizes), 'cluster')}, with these numbers of children: {named}.")
    else:
        notes.append(
            "No child has a cluster yet, and none can be allocated without one. Add a column cluster, or name yours "
            "with --column cluster=HEADING, and enrol the list again."
        )
    if late := [quoted(each.code) for each in after if each.child not in before and clusters.now_in(each)]:
        notes.append(
            f"{listed_up_to(MOST_NAMED, late)} joined a cluster that already has an arm. "
            "To give them that arm, run: fextask study allocate"
        )
    moved = [each for each in after if each.arm and each.cluster != before.get(each.child, each).cluster]
    if moved:
        codes = listed_up_to(MOST_NAMED, [quoted(each.code) for each in moved])
        notes.append(f"The cluster changed for {codes}. They keep their arm, and are analysed in their first cluster.")
    across = [quoted(each.code) for each in moved if clusters.moved_across(each)]
    if across and not blind:
        notes.append(f"Now in a cluster of another arm, which is a deviation: {listed_up_to(MOST_NAMED, across)}.")
    return notes
