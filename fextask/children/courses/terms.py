"""Give a child a course, move them in it, and end it. Each change is a later entry, and the latest stands."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, timedelta

from fextask.children.courses.files import LoadedCourse
from fextask.children.courses.model import Move, Term
from fextask.children.courses.walking import Walk, first_that_counts, walk_through
from fextask.errors import EntryError, near_match
from fextask.store.database import Database
from fextask.store.people.children import Child, all_edits, edit_child
from fextask.store.played.listing import ListedSession, answered_sessions

_FIELD = "course"
RECENT = timedelta(weeks=12)  # longer than a summer holiday
MOST_WEEKS_AHEAD = 26  # enough to plan a whole term


def stored_terms(db: Database, children: Collection[str]) -> dict[str, list[Term]]:
    """By child, every entry, oldest first. A child who has never had a course is left out."""
    stored = all_edits(db, _FIELD, children)
    return {child: [Term.model_validate_json(each) for each in entries] for child, entries in stored.items()}


def walks(db: Database, children: Collection[str], today: date) -> dict[str, Walk]:
    """By child, where they are in their latest course, even if that is finished or stopped."""
    with db.reading():
        terms = stored_terms(db, children)
        sessions = answered_sessions(db, list(terms))
    return latest_walks(terms, sessions, today)


def latest_walks(
    terms: Mapping[str, Sequence[Term]], sessions: Mapping[str, Sequence[ListedSession]], today: date
) -> dict[str, Walk]:
    """As `walks`, for a caller who has read the children's sessions already."""
    return {child: walk_through(entries[-1], sessions[child], today) for child, entries in terms.items()}


def walk_of(db: Database, child: Child, today: date) -> Walk | None:
    return walks(db, [child.uuid], today).get(child.uuid)


def give_course(db: Database, child: Child, loaded: LoadedCourse, today: date, starts: date | None = None) -> Walk:
    """A child who is part of the way through a course keeps their place, as far as this one has the same visits."""
    if starts and not today - RECENT <= starts <= today + timedelta(weeks=MOST_WEEKS_AHEAD):
        raise EntryError(
            f"The date {starts} is long past, or more than {MOST_WEEKS_AHEAD} weeks ahead. "
            "Check its year, and the order of day and month.",
            "starts",
        )
    with db.writing():
        sessions = answered_sessions(db, [child.uuid])[child.uuid]
        earlier = latest_walks(stored_terms(db, [child.uuid]), {child.uuid: sessions}, today).get(child.uuid)
        before = _to_carry_on(earlier, sessions, today)
        if before and (_has_trained(sessions) or _began_long_ago(before, sessions, today)):
            since = before.since
        elif _has_trained(sessions) or (earlier and earlier.current is None):
            since = _latest_finished(sessions)
        else:  # a recent assessment or baseline need not be given again
            since = _latest_finished([each for each in sessions if today - each.day > RECENT])
        term = Term(
            course=loaded.course,
            training=loaded.training,
            untrained=loaded.untrained,
            since=since,
            given_on=before.given_on if before else today,
            starts=starts or today,
            moves=before.moves if before else (),
            number=earlier.term.number + (before is None) if earlier else 1,
            practice_dropped=_practice_dropped(earlier.term) if earlier and not loaded.course.practice else None,
        )
        _store(db, child, term)
    return walk_through(term, sessions, today)


def _to_carry_on(walk: Walk | None, sessions: Sequence[ListedSession], today: date) -> Term | None:
    if walk is None or walk.current is None:
        return None
    last_heard = max([walk.term.given_on, *(each.day for each in sessions)])
    return walk.term if today - last_heard <= RECENT else None


def _practice_dropped(earlier: Term) -> datetime | None:
    return datetime.now().astimezone() if earlier.course.practice else earlier.practice_dropped


def _began_long_ago(term: Term, sessions: Sequence[ListedSession], today: date) -> bool:
    return any(today - each.day > RECENT for each in sessions[first_that_counts(term, sessions) :])


def _has_trained(sessions: Sequence[ListedSession]) -> bool:
    return any(each.purpose == "training" for each in sessions)


def _latest_finished(sessions: Sequence[ListedSession]) -> str | None:
    """A stopped session will not do as a landmark, since it moves in the order when it is resumed."""
    return next((each.session for each in reversed(sessions) if each.complete), None)


def go_to_visit(db: Database, child: Child, visit: str, today: date) -> Walk:
    """Forwards or back. It is due at once, and no session is deleted."""
    with db.writing():
        term = _running_term(db, child)
        names = [each.name for each in term.course.visits()]
        if visit not in names:
            raise EntryError(f'The course has no visit "{visit}". {near_match(visit, names)}', "visit")
        sessions = answered_sessions(db, [child.uuid])[child.uuid]
        term = _with(term, moves=(*term.moves, Move(after=_latest_finished(sessions), visit=visit)))
        _store(db, child, term)
    return walk_through(term, sessions, today)


def stop_course(db: Database, child: Child) -> None:
    """No visit is due any more. Giving the child a course again takes it up where it was."""
    with db.writing():
        _store(db, child, _with(_running_term(db, child), stopped=True))


def take_up_again(db: Database, child: Child, term: Term) -> None:
    _store(db, child, _with(term, stopped=False))


def _running_term(db: Database, child: Child) -> Term:
    terms = stored_terms(db, [child.uuid]).get(child.uuid)
    if not terms or terms[-1].stopped:
        raise EntryError(f'"{child.code}" has no course.', command="Give them one with: fextask course set ID NAME")
    return terms[-1]


def _with(term: Term, **changes: object) -> Term:
    return term.model_copy(update=changes)


def _store(db: Database, child: Child, term: Term) -> None:
    edit_child(db, child.uuid, {_FIELD: term.model_dump_json(by_alias=True)})
