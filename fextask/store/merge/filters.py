"""Choose which facts leave a database: for one study, for a server's pool, or for an assessor."""

from collections.abc import Callable, Collection, Iterable

from fextask.store import schema
from fextask.store.database import Row
from fextask.store.merge import kept_back
from fextask.store.merge.facts import Facts
from fextask.store.ownership import OF_A_CHILD, OF_A_STUDY, OF_NOBODY
from fextask.store.people.enrolments import COUNTED_FIELDS


def only_about(facts: Facts, wanted: Callable[[str], bool], studies: Collection[str] | None = None) -> Facts:
    """Only these children's rows and these studies'. Links and erasures are random UUIDs, and always travel."""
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


def without_unconsented(facts: Facts, studied: Callable[[str], bool]) -> Facts:
    """Of children without research consent, only the UUID, the history of consent, the arm and the cluster's mark."""
    kept = only_about(facts, studied)
    counted = [row for row in facts[schema.enrolments] if row["field"] in COUNTED_FIELDS or studied(row["child"])]
    return kept | {table: facts[table] for table in (schema.children, schema.consents)} | {schema.enrolments: counted}


def without_arms(facts: Facts) -> Facts:
    """Without arms, or the levels, phases and games that would give them away."""
    telling = ("arm", "allocated_", "cluster_mark", kept_back.FIELD, "level:", "phase:")
    tables = (schema.enrolments, schema.erased_enrolments, schema.child_edits)
    return facts | {table: [row for row in facts[table] if not row["field"].startswith(telling)] for table in tables}


def latest_only(rows: Iterable[Row]) -> list[Row]:
    """Without the edits that were replaced. An earlier ID, for one, may have been a name."""
    in_order = sorted(rows, key=lambda row: (row["at"], row["uuid"]))
    return list({(row["child"], row["field"]): row for row in in_order}.values())
