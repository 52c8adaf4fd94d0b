"""Choose which facts leave a database: for one study, for a server's pool, or for an assessor."""

from collections.abc import Callable, Collection, Iterable

from fextask.store import schema
from fextask.store.database import Row
from fextask.store.merge import kept_back
from fextask.store.merge.facts import Facts
from fextask.store.ownership import OF_A_CHILD, OF_A_STUDY, OF_NOBODY
from fextask.store.people.enrolments import COUNTED_FIELDS


def only_about(facts: Facts, wanted: Callable[[str], bool], studies: Collection[str] | None = None) -> Facts:
    """Keep only the rows of the `wanted` children, and of these studies.

    Links and erasures are always kept. They hold only random UUIDs, and every copy needs them.
    """
    kept = dict(facts)
    kept[schema.children] = [row for row in facts[schema.children] if wanted(row["uuid"])]
    for table in OF_A_CHILD:
        kept[table] = [row for row in facts[table] if wanted(row["child"])]
    if studies is not None:
        for table in OF_A_STUDY:
            kept[table] = [row for row in kept[table] if row["study"] in studies]
    return kept


def without_unowned(facts: Facts) -> Facts:
    """Without what belongs to no child and no study, such as saved calibrations. A plan has its own weights."""
    return facts | {table: [] for table in OF_NOBODY}


def without_unconsented(facts: Facts, has_consent: Callable[[str], bool]) -> Facts:
    """Leave out nearly everything about the children who have no research consent.

    Their UUID and their history of consent stay, so that the receiver learns of the withdrawal. Their arm and their
    cluster's mark stay, so that the study can still count them.
    """
    kept = only_about(facts, has_consent)
    kept[schema.children] = facts[schema.children]
    kept[schema.consents] = facts[schema.consents]
    kept[schema.enrolments] = [
        row for row in facts[schema.enrolments] if row["field"] in COUNTED_FIELDS or has_consent(row["child"])
    ]
    return kept


def without_arms(facts: Facts) -> Facts:
    """For a blind assessor: leave out arms, and the levels, phases and games that would give them away."""
    telling = ("arm", "allocated_", "cluster_mark", kept_back.FIELD, "level:", "phase:")
    tables = (schema.enrolments, schema.erased_enrolments, schema.child_edits)
    return facts | {table: [row for row in facts[table] if not row["field"].startswith(telling)] for table in tables}


def latest_only(rows: Iterable[Row]) -> list[Row]:
    """Keep only the latest edit of each child's field. An earlier ID, for example, may have been the child's name."""
    in_order = sorted(rows, key=lambda row: (row["at"], row["uuid"]))
    return list({(row["child"], row["field"]): row for row in in_order}.values())
