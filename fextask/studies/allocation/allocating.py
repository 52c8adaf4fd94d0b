"""Give a study's children their arms, one by one or in whole clusters."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from fextask.errors import FextaskError
from fextask.store.database import Database
from fextask.store.people.clusters import cluster_key, tie_to_cluster
from fextask.studies.allocation.clusters import FEWEST_IN_AN_ARM, Cluster, Clusters
from fextask.studies.allocation.drawing import (
    AllocatedHow,
    Candidate,
    Unit,
    by_lottery,
    child_units,
    draw_arms,
    draw_cluster_arms,
)
from fextask.studies.plan.stored import Study
from fextask.studies.queries import Enrolment, edit_enrolment, select_enrolments
from fextask.wording import counted, listed, listed_up_to

IMPORTED = "import"
WITH_CLUSTER = "cluster"
MOST_NAMED = 20
NO_CLUSTER = (
    "Add a column cluster, with each child's class, to the list of enrolment, and run: fextask study enrol FILE"
)
Tell = Callable[[str], object]
Ties = Mapping[str, Mapping[str, str]]  # by child, the fields of enrolment that fix the cluster they are analysed in


def allocate(db: Database, study: Study, seed: int, tell: Tell = print) -> int:
    """Give an arm to each child who has none and has not left. Returns how many."""
    with db.writing():
        children = [each for each in select_enrolments(db, study.uuid) if each.code and (each.arm or not each.left)]
        waiting = [each for each in children if not each.arm]
        if not study.plan.by_cluster:
            _allocate_children(db, study, children, seed)
        elif waiting:
            _allocate_clusters(db, study, waiting, seed, tell)
    return len(waiting)


def drawn_with(db: Database, study: Study, seed: int) -> int:
    """How many children have an arm from this seed."""
    return sum(each.allocated_by == f"seed {seed}" for each in select_enrolments(db, study.uuid))


def set_arms(db: Database, study: Study, arms: Mapping[str, str], allocated_by: str) -> None:
    """`arms` is by child's UUID. With their first arm, a child is tied to the cluster that they are then in."""
    with db.writing():
        ties = _ties(study, Clusters.of(db, study)) if study.plan.by_cluster and arms else {}
        _store_arms(db, study, arms, ties, allocated_by)


def _store_arms(
    db: Database, study: Study, arms: Mapping[str, str], ties: Ties, allocated_by: str, how: AllocatedHow | None = None
) -> None:
    for child, arm in arms.items():
        fields = {"arm": arm, "allocated_by": allocated_by, **ties.get(child, {})}
        if how:
            fields["allocated_how"] = how
        edit_enrolment(db, study.uuid, child, fields)


def _ties(study: Study, clusters: Clusters) -> Ties:
    """For each child who has a cluster and is not yet tied to one."""
    ties = {}
    for child in clusters.children:
        name = clusters.name_now(child)
        if child.cluster_mark or not name:
            continue
        joined = clusters.now_in(child)
        if joined and joined.name:
            name = joined.name  # the one that it was allocated under
        ties[child.child] = tie_to_cluster(study.uuid, child.site, name)
    return ties


def _allocate_children(db: Database, study: Study, children: Sequence[Enrolment], seed: int) -> None:
    ageless = [each.code for each in children if not each.arm and each.age_months is None]
    if ageless and study.plan.age_bands_months:
        raise FextaskError(
            "Allocation is stratified by age, and there is no birth date for: "
            f"{listed_up_to(MOST_NAMED, ageless)}. Add it in the console, under the child's Details."
        )
    candidates = [Candidate(each.code, each.site, each.age_months, each.arm) for each in children]
    drawn = draw_arms(study.plan, candidates, seed)
    lottery = by_lottery(child_units(study.plan, candidates))
    _store_draw(db, study, {each.code: [each] for each in children}, drawn, lottery, seed, ties={})


def _store_draw(
    db: Database,
    study: Study,
    members: Mapping[str, Sequence[Enrolment]],
    drawn: Mapping[str, str],
    lottery: set[str],
    seed: int,
    ties: Ties,
) -> None:
    """`members` and `drawn` have the children and the arm of each unit. `lottery` has the units that were not dealt."""
    for how, codes in ((AllocatedHow.DEALT, drawn.keys() - lottery), (AllocatedHow.LOTTERY, lottery)):
        arms = {child.child: drawn[code] for code in sorted(codes) for child in members[code]}
        _store_arms(db, study, arms, ties, f"seed {seed}", how)


def _allocate_clusters(db: Database, study: Study, waiting: Sequence[Enrolment], seed: int, tell: Tell) -> None:
    clusters = Clusters.of(db, study)
    if lacking := [each.code for each in waiting if not clusters.name_now(each)]:
        raise FextaskError(
            f"The plan allocates whole clusters, and there is no cluster for: {listed_up_to(MOST_NAMED, lacking)}. "
            f"Nobody was allocated. {NO_CLUSTER}"
        )
    joining: defaultdict[Cluster, list[Enrolment]] = defaultdict(list)
    new = defaultdict(list)
    for child in waiting:
        if cluster := clusters.now_in(child):
            joining[cluster].append(child)
        else:
            new[cluster_key(clusters.name_now(child) or "")].append(child)
    if split := [each for each in joining if len(each.arms) > 1]:
        raise FextaskError(f"Nobody was allocated. {split_in_words(split[0])}")

    ties = _ties(study, clusters)
    for cluster, children in joining.items():
        arm = cluster.arms[0]
        _store_arms(db, study, {child.child: arm for child in children}, ties, WITH_CLUSTER, AllocatedHow.JOINED)
        codes = listed_up_to(MOST_NAMED, [f'"{each.code}"' for each in children])
        name = clusters.name_now(children[0])
        tell(f'{codes} joined the cluster "{name}" after it was allocated, and got its arm: {arm}.')
    if not new:
        return
    if joining:
        clusters = Clusters.of(db, study)  # the draw balances the numbers of children, which have just changed
    units = _cluster_units(clusters, new)
    drawn = draw_cluster_arms(study.plan.arms, units, seed)
    _store_draw(db, study, new, drawn, by_lottery(units), seed, ties)
    if clusters.are_sites:
        tell("No child has a cluster, so whole sites were allocated.")
    tell(cluster_summary(study, Clusters.of(db, study)))


def _cluster_units(clusters: Clusters, new: Mapping[str, Sequence[Enrolment]]) -> list[Unit]:
    """The new and the allocated clusters, as units for a draw.

    A site that has only one cluster cannot be balanced in itself, so all such sites form one stratum.
    """
    units = [Unit(key, children[0].site, band=0, arm=None, children=len(children)) for key, children in new.items()]
    for each in clusters.allocated.values():
        sites = Counter(child.site for child in each.members if child.site)
        if sites:
            main_site, _ = sites.most_common(1)[0]
            units.append(Unit(each.mark, main_site, band=0, arm=each.arms[0], children=len(each.members)))
    in_site = Counter(each.site for each in units)
    return [each if in_site[each.site] > 1 else replace(each, site="") for each in units]


def cluster_summary(study: Study, clusters: Clusters) -> str:
    parts = []
    too_few = False
    for arm in study.plan.arms:
        own = [each for each in clusters.allocated.values() if arm in each.arms]
        children = counted(sum(len(each.members) for each in own), "child", "children")
        parts.append(f"{arm} has {counted(len(own), 'cluster')} with {children}")
        if len(own) < FEWEST_IN_AN_ARM:
            too_few = True
    warning = f" Arms can be compared only once each has {FEWEST_IN_AN_ARM} clusters or more." if too_few else ""
    return f"In all, {listed(parts)}.{warning}"


def split_in_words(cluster: Cluster) -> str:
    return (
        f'The cluster "{cluster.name}" has children in the arms {listed(cluster.arms)}. '
        "Give them all one arm with: fextask study allocate --from FILE --reallocate"
    )
