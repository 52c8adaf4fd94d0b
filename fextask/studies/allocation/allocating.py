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

IMPORTED, WITH_CLUSTER = "import", "cluster"
MOST_NAMED = 20
NO_CLUSTER = (
    "Add a column cluster, with each child's class, to the list of enrolment, and run: fextask study enrol FILE"
)
Tell = Callable[[str], object]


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


def set_arms(
    db: Database, study: Study, arms: Mapping[str, str], allocated_by: str, how: AllocatedHow | None = None
) -> None:
    """By child. With their first arm, a child is tied to the cluster that they are then in."""
    with db.writing():
        ties = _ties_to_clusters(db, study) if study.plan.by_cluster and arms else {}
        for child, arm in arms.items():
            facts = {"arm": arm, "allocated_by": allocated_by, **ties.get(child, {})}
            edit_enrolment(db, study.uuid, child, facts | ({"allocated_how": how} if how else {}))


def _ties_to_clusters(db: Database, study: Study) -> dict[str, dict[str, str]]:
    clusters, ties = Clusters.of(db, study), {}
    for child in select_enrolments(db, study.uuid):
        if not child.cluster_mark and (name := clusters.name_now(child)):
            joined = clusters.now_in(child)
            name = joined.name if joined and joined.name else name
            ties[child.child] = tie_to_cluster(study.uuid, child.site, name)
    return ties


def _allocate_children(db: Database, study: Study, children: Sequence[Enrolment], seed: int) -> None:
    ageless = [each.code for each in children if not each.arm and each.age_months is None]
    if ageless and study.plan.age_bands_months:
        raise FextaskError(
            f"Allocation is stratified by age, and there is no birth date for: {', '.join(ageless[:MOST_NAMED])}. "
            "Add it in the console, under the child's Details."
        )
    candidates = [Candidate(each.code, each.site, each.age_months, each.arm) for each in children]
    drawn, alone = draw_arms(study.plan, candidates, seed), by_lottery(child_units(study.plan, candidates))
    _store_draw(db, study, {each.code: [each] for each in children}, drawn, alone, seed)


def _store_draw(
    db: Database,
    study: Study,
    members: Mapping[str, Sequence[Enrolment]],
    drawn: Mapping[str, str],
    alone: set[str],
    seed: int,
) -> None:
    for how, codes in ((AllocatedHow.DEALT, drawn.keys() - alone), (AllocatedHow.LOTTERY, alone)):
        arms = {child.child: drawn[code] for code in sorted(codes) for child in members[code]}
        set_arms(db, study, arms, f"seed {seed}", how)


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

    late = {child.child: cluster.arms[0] for cluster, children in joining.items() for child in children}
    set_arms(db, study, late, WITH_CLUSTER, AllocatedHow.JOINED)
    for cluster, children in joining.items():
        codes = listed_up_to(MOST_NAMED, [f'"{each.code}"' for each in children])
        name = clusters.name_now(children[0])
        tell(f'{codes} joined the cluster "{name}" after it was allocated, and got its arm: {cluster.arms[0]}.')
    if new:
        units = _cluster_units(Clusters.of(db, study), new)
        drawn = draw_cluster_arms(study.plan.arms, units, seed)
        _store_draw(db, study, new, drawn, by_lottery(units), seed)
        if clusters.are_sites:
            tell("No child has a cluster, so whole sites were allocated.")
        tell(cluster_summary(db, study))


def _cluster_units(clusters: Clusters, new: Mapping[str, Sequence[Enrolment]]) -> list[Unit]:
    """A site that has only one cluster cannot be balanced in itself, so all such sites form one stratum."""
    units = [Unit(key, children[0].site, 0, None, len(children)) for key, children in new.items()]
    for each in clusters.allocated.values():
        if sites := Counter(child.site for child in each.members if child.site):
            units.append(Unit(each.mark, sites.most_common(1)[0][0], 0, each.arms[0], len(each.members)))
    in_site = Counter(each.site for each in units)
    return [each if in_site[each.site] > 1 else replace(each, site="") for each in units]


def cluster_summary(db: Database, study: Study) -> str:
    allocated, parts, too_few = Clusters.of(db, study).allocated.values(), [], False
    for arm in study.plan.arms:
        own = [each for each in allocated if arm in each.arms]
        children = counted(sum(len(each.members) for each in own), "child", "children")
        parts.append(f"{arm} has {counted(len(own), 'cluster')} with {children}")
        too_few |= len(own) < FEWEST_IN_AN_ARM
    warning = f" Arms can be compared only once each has {FEWEST_IN_AN_ARM} clusters or more." if too_few else ""
    return f"In all, {listed(parts)}.{warning}"


def split_in_words(cluster: Cluster) -> str:
    return (
        f'The cluster "{cluster.name}" has children in the arms {listed(cluster.arms)}. '
        "Give them all one arm with: fextask study allocate --from FILE --reallocate"
    )
