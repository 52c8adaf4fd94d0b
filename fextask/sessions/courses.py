"""Give children a course, and act on the decision at the end of it. A child in a study follows its plan instead."""

from collections.abc import Sequence
from datetime import date

from fextask.children.courses.decisions import Choice, Decision, save_decision
from fextask.children.courses.files import LoadedCourse, load_course, named_courses
from fextask.children.courses.terms import give_course, stop_course, take_up_again, walk_of
from fextask.children.courses.walking import Walk
from fextask.children.notes import clean_note
from fextask.document.names import protocol_name
from fextask.errors import EntryError
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.studies.placing import running_study
from fextask.wording import listed_up_to

MOST_NAMED = 5


def give_to_all(
    db: Database, children: Sequence[Child], course: str, today: date, starts: date | None = None
) -> list[Walk]:
    """To all of the children or, if one is refused, to none."""
    loaded = load_course(course)
    with db.writing():
        _require_no_study(db, children, today)
        return [give_course(db, child, loaded, today, starts) for child in children]


def _require_no_study(db: Database, children: Sequence[Child], today: date) -> None:
    if codes := [f'"{child.code}"' for child in children if running_study(db, child, today)]:
        raise EntryError(
            f"A study's plan decides the visits of {listed_up_to(MOST_NAMED, codes)}, so nothing was changed. "
            "Leave them out, or wait until the study is over.",
            "course",
        )


def decide(
    db: Database, children: Sequence[Child], choice: Choice, reason: str, next_course: str | None, today: date
) -> None:
    """For all of the children or for none. To change without a `next_course` is to go on outside fextask's courses."""
    reason = clean_note(reason) if reason.strip() else ""
    if next_course and choice is not Choice.CHANGE:
        raise EntryError("A next course goes only with the decision to change. Choose one or the other.", "course")
    following = load_course(next_course) if next_course else None
    with db.writing():
        if following:
            _require_no_study(db, children, today)
        for child in children:
            _act_on(db, child, choice, following, today)
            save_decision(db, child, Decision(today, choice, reason, following.course.name if following else None))


def _act_on(db: Database, child: Child, choice: Choice, following: LoadedCourse | None, today: date) -> None:
    walk = walk_of(db, child, today)
    if following:
        give_course(db, child, following, today)
    elif walk and choice is not Choice.CONTINUE:
        if not walk.term.stopped:
            stop_course(db, child)
    elif walk and walk.current:
        take_up_again(db, child, walk.term)
    elif walk:
        name = walk.term.course.name
        if name not in named_courses():
            raise EntryError(
                f'"{child.code}" has finished "{name}", which is not among the courses on this computer. '
                "Decide to change, and choose the next course.",
                "choice",
            )
        give_course(db, child, load_course(name), today)


def place_in_words(walk: Walk) -> str:
    """Such as "Visit 7 of 14"."""
    if walk.current is None:
        return "Finished"
    place = f"{walk.current.number} of {len(walk.visits)}"
    return f"Stopped at visit {place}" if walk.term.stopped else f"Visit {place}"


def in_turn(protocols: Sequence[str]) -> str:
    return ", then ".join(map(protocol_name, protocols))
