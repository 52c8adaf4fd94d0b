"""Where a child is in their course, whatever has happened on the way."""

from datetime import date, timedelta

import pytest

from fextask.children.courses.files import load_course
from fextask.children.courses.model import Term
from fextask.children.courses.walking import walk_through
from fextask.store.played.listing import ListedSession
from tests.support.courses import LETTERS, NAMES, WEEKLY

MONDAY = date(2026, 9, 7)
BASELINE = "A PSN PSN PSN PSN"


@pytest.fixture(scope="module")
def term():
    loaded = load_course("with-tablet")
    fields = {"training": loaded.training, "untrained": loaded.untrained, "given_on": MONDAY, "starts": MONDAY}
    return Term(course=loaded.course, since=None, **fields)


def sessions(weeks):
    """A word for each Wednesday. A small letter is excluded, - is a missed week, H is at home, and ! was stopped."""
    found = []
    for week, letters in enumerate(weeks.split()):
        for place, letter in enumerate(letters):
            if letter not in "-!":
                name, at_home = NAMES[letter.upper().replace("H", "T")], letter == "H"
                found.append(
                    ListedSession(
                        session=f"{week}.{place}",
                        protocol=name,
                        purpose="training" if name == "witch-coach" else "assessment",
                        day=MONDAY + timedelta(weeks=week, days=2),
                        complete=letters[place + 1 : place + 2] != "!",
                        excluded=letter.islower(),
                        merged_in=at_home,
                        on_a_tablet=at_home,
                        unsupervised=at_home,
                    )
                )
    return found


def walked(term, weeks, days_later=7):
    """`days_later` counts from the last of the Wednesdays."""
    today = MONDAY + timedelta(weeks=len(weeks.split()) - 1, days=2 + days_later)
    return walk_through(term, sessions(weeks), today)


def coming(walk):
    return walk.current and (walk.current.number, "".join(LETTERS[name] for name in walk.current.remaining))


def test_both_shipped_courses_have_these_visits_in_this_order(term):
    assert load_course("weekly").course.sections == term.course.sections
    for number, letters in enumerate(WEEKLY):
        assert coming(walked(term, " ".join(["-", *WEEKLY[:number]]))) == (number + 1, letters)
    assert coming(walked(term, " ".join(WEEKLY))) is None


@pytest.mark.parametrize(
    ("weeks", "that_afternoon", "next_week"),
    [
        ("A - - PSN - -", (3, "PSN"), (3, "PSN")),  # illness and a holiday
        ("- - - A", (2, "PSN"), (2, "PSN")),  # a late start
        ("A P", (2, "SN"), (3, "PSN")),  # the rest is not worth a week
        ("A PS!", (2, "SN"), (3, "PSN")),
        ("A P!", (2, "PSN"), (2, "PSN")),
        ("A PS PS PS PS", (5, "N"), (5, "N")),  # the last chance of any baseline of Span
        (f"{BASELINE} P", (6, "T"), (6, "T")),  # otherwise the next probe would count as after training
        (f"{BASELINE} PT P", (7, "T"), (8, "PT")),
        (f"{BASELINE} PT HHH HHH", (7, "PT"), (7, "PT")),  # practice is no visit
        ("A PSN AA", (3, "PSN"), (3, "PSN")),  # nor is a session that nothing asked for
        ("a", (1, "A"), (1, "A")),
        ("a PSN PSN", (4, "PSN"), (4, "PSN")),  # excluded only after she had gone on
        ("A pSN", (2, "P"), (3, "PSN")),
        ("A pSN PSN PSN", (5, "PSN"), (5, "PSN")),
        (" ".join(WEEKLY[:-1]) + " a", (14, "A"), (14, "A")),
        ("A PSN T", (6, "P"), (7, "PT")),  # training ends the baseline
        ("A PSN H", (6, "PT"), (6, "PT")),
    ],
)
def test_what_comes_next(term, weeks, that_afternoon, next_week):
    assert [coming(walked(term, weeks, days)) for days in (0, 7)] == [that_afternoon, next_week]


def test_an_untrained_task_with_no_baseline_is_not_given_afterwards(term):
    assert coming(walked(term, "A PS PT PT PT PT PT")) == (11, "PS")


def test_the_next_visit_is_due_from_the_next_monday_and_the_first_not_before_the_start(term):
    assert [walked(term, "A", days).is_due(MONDAY + timedelta(2 + days)) for days in (0, 4, 5)] == [False, False, True]
    later = term.model_copy(update={"starts": MONDAY + timedelta(30)})
    assert walked(later, "-").due_on == MONDAY + timedelta(30)


def test_a_stopped_session_is_resumed_unless_the_child_has_played_on_at_home(term):
    assert walked(term, f"{BASELINE} PT PT!", 1).current.resumable.session == "6.1"
    assert walked(term, f"{BASELINE} PT PT!H", 1).current.resumable is None


def test_practice_waits_for_the_first_training_and_ends_with_the_course(term):
    histories = (BASELINE, f"{BASELINE} P", f"{BASELINE} PT", " ".join(WEEKLY))
    assert [walked(term, weeks).wants_practice for weeks in histories] == [False, False, True, False]
