"""What a merge cannot settle, and a person must."""

from collections import defaultdict

from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.children import sharing_an_id
from fextask.studies.allocation.allocating import split_in_words
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.plan.stored import all_studies
from fextask.studies.schedule import diaries


def conflicts(db: Database) -> list[str]:
    sharing = defaultdict(list)
    for record in sharing_an_id(db):
        sharing[record.shared_code].append(f'"{record.code}"')
    found = [
        f'{len(codes)} records have the ID "{code}", and are kept apart as {" and ".join(codes)}. '
        "Rename one, or link them if they are one child."
        for code, codes in sharing.items()
    ]
    blind = in_assessor_mode(db)
    for study in all_studies(db):
        if study.name != study.plan.name:
            found.append(
                f'Another study is also called "{study.plan.name}", so this one is kept apart as "{study.name}". '
                "Its lead can rename it, by changing the name in its plan and adding that again."
            )
        if not blind:
            found += map(split_in_words, Clusters.of(db, study).split())
        for child, diary in diaries(db, study):
            found += [
                f'"{child.code}" did the visit "{each.visit.name}" twice. The first counts, unless it is excluded.'
                for each in diary
                if each.repeated and (each.visit.assessor or not blind)
            ]
            if len(set(child.arms)) > 1 and child.code and not blind:
                found.append(f'"{child.code}" was given the arms {", then ".join(child.arms)}. The last stands.')
    return found
