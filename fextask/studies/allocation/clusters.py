"""The clusters of a study that allocates them whole, and the arm that each has.

A child belongs for good to the cluster that they were allocated in, wherever they move. A cluster goes by the name
that most of its children now have, so a class 1a that becomes 2a in the summer is still the same cluster.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fextask.store.database import Database
from fextask.store.people.clusters import cluster_key, cluster_mark
from fextask.studies.allocation.drawing import AllocatedHow
from fextask.studies.plan.stored import Study
from fextask.studies.queries import Enrolment, ErasedChild, erased_children, select_enrolments

FEWEST_IN_AN_ARM = 2  # with one cluster in an arm, the arm's effect cannot be told from the place's


@dataclass(frozen=True)
class Cluster:
    """A cluster that has been allocated. Its `mark` identifies it without its name, and so outlives an erasure."""

    mark: str
    name: str  # empty if all its children are erased
    members: tuple[Enrolment, ...]
    arms: tuple[str, ...]  # more than one if it is split, as when two laptops each allocated it

    @property
    def known_as(self) -> str:
        """The key of the name that most of its children now have. Its first name wins a tie."""
        return _most_common_key(self.name, self.members)


def _most_common_key(name: str, members: Sequence[Enrolment]) -> str:
    keys = Counter(cluster_key(each.cluster or each.site) for each in members if each.code)
    first = cluster_key(name)
    return max(sorted(keys), key=lambda key: (keys[key], key == first), default=first)


class Clusters:
    """A study's allocated clusters, by mark, as they were when this was made. It has none if children are allocated."""

    def __init__(self, study: Study, children: Sequence[Enrolment], erased: Sequence[ErasedChild]) -> None:
        self._study = study
        self.children = children
        members = defaultdict(list)
        arms_of_erased = defaultdict(set)
        if study.plan.by_cluster:
            for child in children:
                if child.arm and (mark := self.mark_of(child)):
                    members[mark].append(child)
            for each in erased:
                if each.arm and each.cluster_mark:
                    arms_of_erased[each.cluster_mark].add(each.arm)
        marks = sorted({*members, *arms_of_erased})
        self.allocated = {mark: _cluster(mark, members[mark], arms_of_erased[mark]) for mark in marks}

        # If class 1b has been joined to 1a, both now go by "1a". That name means the first 1a, so it is put in last.
        in_order = sorted(self.allocated.values(), key=lambda each: each.known_as == cluster_key(each.name))
        self._by_key = {each.known_as: each for each in in_order if each.name}

        # A plan that allocates clusters, with children who have only sites, can only mean whole sites.
        enough_sites = len(study.plan.sites) >= FEWEST_IN_AN_ARM * len(study.plan.arms)
        self.are_sites = enough_sites and not any(child.cluster for child in children)

    @classmethod
    def of(cls, db: Database, study: Study) -> "Clusters":
        with db.reading():
            return cls(study, select_enrolments(db, study.uuid), erased_children(db, study.uuid))

    def mark_of(self, child: Enrolment) -> str | None:
        """The mark of the cluster that the child is analysed in."""
        return child.cluster_mark or (child.cluster and cluster_mark(self._study.uuid, child.cluster))

    def name_now(self, child: Enrolment) -> str | None:
        """The name of the cluster that the child is in now. None if they have none."""
        whole_site = self.are_sites or cluster_mark(self._study.uuid, child.site) in self.allocated
        return child.site if whole_site else child.cluster

    def now_in(self, child: Enrolment) -> Cluster | None:
        """The cluster that the child is in now. None if it has not been allocated."""
        name = self.name_now(child)
        if not name:
            return None
        return self._by_key.get(cluster_key(name)) or self.allocated.get(cluster_mark(self._study.uuid, name))

    def moved_across(self, child: Enrolment) -> bool:
        """Whether the child has moved to a cluster of another arm than the one that they were allocated in."""
        own = self.allocated.get(self.mark_of(child) or "")
        now = self.now_in(child)
        return bool(child.arm and own and now and set(own.arms).isdisjoint(now.arms))

    def first_arm(self, child: Enrolment) -> str | None:
        """For intention to treat. A child who joined a cluster later counts in the arm that it was first given."""
        if child.allocated_how == AllocatedHow.JOINED and (own := self.allocated.get(self.mark_of(child) or "")):
            firsts = Counter(each.arms[0] for each in own.members if each.allocated_how != AllocatedHow.JOINED)
            if firsts:
                return max(sorted(firsts), key=firsts.__getitem__)
        return child.arms[0] if child.arms else None

    def split(self) -> list[Cluster]:
        return [each for each in self.allocated.values() if len(each.arms) > 1 and each.name]


def _cluster(mark: str, members: Sequence[Enrolment], arms_of_erased: set[str]) -> Cluster:
    """A child who has moved out may have been given their new classmates' arm, which says nothing of this cluster's."""
    name = next((each.analysed_in for each in members if each.analysed_in), "")
    key = _most_common_key(name, members)
    stayed = [each for each in members if each.code and cluster_key(each.cluster or each.site) == key]
    arms = {each.arm for each in stayed or members if each.arm} or arms_of_erased
    return Cluster(mark, name, tuple(members), tuple(sorted(arms)))
