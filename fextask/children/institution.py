"""The details that the ethics forms need, entered once. Each is named for the blank that it fills."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from fextask.children.details import clean_text
from fextask.store.database import Database
from fextask.store.laptop import INSTITUTION, laptop_value, set_laptop_value

MAX_DETAIL = 600


class Detail(NamedTuple):
    label: str
    hint: str = ""


# The same on every sheet of this laptop.
OF_THE_INSTITUTION = {
    "institution": Detail("Institution"),
    "contact": Detail("Contact", "A name, a telephone number and an email address."),
    "contact for complaints": Detail("Contact for complaints", "Someone independent of the team."),
    "period of keeping": Detail("Records are kept for", "Such as: ten years."),
    "place for signed forms": Detail("Signed forms are kept at", "Such as: the clinic's office."),
    "who has access": Detail("Who can see the records", "Such as: your child's therapist and her supervisor."),
    "protection": Detail("The records are protected by", "Such as: disk encryption and a password."),
    "data protection officer": Detail("Data protection officer"),
    "legal basis": Detail(
        "Legal basis", "In whole sentences, with the authority to complain to. Your data protection officer will know."
    ),
}
# Each study has its own, and so has the work outside any study.
OF_THE_WORK = {
    "study or service": Detail("Study or service", "Its name, as families know it."),
    "invitation": Detail("Why these children are invited", "In whole sentences."),
    "place": Detail("Sessions take place at", "Such as: your child's school."),
    "session length": Detail("A session lasts", "Such as: about 20 minutes."),
    "other things to know": Detail(
        "Other things that parents should know",
        "In whole sentences: other tests, risks, costs, payment, insurance, or reports that go into a child's file.",
    ),
    "recipients": Detail("Who receives results for research", "Such as: the team of Dr Lee at Northtown University."),
    "research question": Detail("What they use them for", "Such as: a study of how children learn rules."),
    "publication": Detail(
        "How results will be published or shared", "In whole sentences, if they are used for research."
    ),
    "ethical review": Detail("Ethical review", "The board, its decision and the reference."),
    "allocation": Detail("A child's group is decided", "Such as: by chance."),
}
DETAILS = OF_THE_INSTITUTION | OF_THE_WORK


def clean_detail(typed: str) -> str:
    return clean_text(" ".join(typed.split()), "entry", MAX_DETAIL)


def institution_details(db: Database, study: str | None = None) -> dict[str, str]:
    """Those that have been typed, for the study with this UUID or for the work outside any."""
    stored = _stored(db)
    return {name: stored[_key(name, study)] for name in DETAILS if _key(name, study) in stored}


def save_institution(db: Database, details: Mapping[str, str], study: str | None = None) -> None:
    """An empty detail is forgotten, and one that is not named stays as it is."""
    with db.writing():
        stored = _stored(db) | {_key(name, study): clean_detail(typed) for name, typed in details.items()}
        set_laptop_value(db, INSTITUTION, json.dumps({key: detail for key, detail in stored.items() if detail}))


def _stored(db: Database) -> dict[str, str]:
    return dict(json.loads(laptop_value(db, INSTITUTION) or "{}"))


def _key(name: str, study: str | None) -> str:
    return f"{study} {name}" if study and name in OF_THE_WORK else name
