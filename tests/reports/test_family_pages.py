"""The suggestions on the parents' page, and the teacher's half-page."""

import re
from dataclasses import replace
from datetime import date, timedelta
from html import unescape

import pytest

from fextask.children.consent import record_consent
from fextask.children.goals import LEVELS, Goal, Rating, save_goal
from fextask.children.notes import add_note
from fextask.children.outcome_queries import OutsideOutcome, insert_outcomes
from fextask.play.records import Scope
from fextask.reports.progress import as_html, as_pdf, child_progress
from fextask.reports.progress.findings import OutsideValue
from fextask.results.loading import load_results
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from tests.support.console import opened
from tests.support.pdf import pages, word_boxes
from tests.support.playing import enrolled, play, protocol, varied_child
from tests.support.studying import give, locked_study
from tests.support.tickets import offer

TODAY = date.today()
HALF_OF_A4_POINTS = 421
DEMANDS = ("memory", "inhibition", "flexibility", "counting", "lapses")
RULES = ("green", "blue", "fex", "orange")


def progress_of(db, child, today=TODAY):
    return child_progress(db, child, load_results(db, Selection([child.uuid])), today)


def read(progress, audience, language="en"):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", as_html(progress, audience, language).split("<main>")[1])).split())


@pytest.fixture(scope="module")
def able(tmp_path_factory):
    """A child who has learned every rule, and never slips."""
    with Database(tmp_path_factory.mktemp("able") / "able.db", write=True) as db:
        anna = enrolled(db, "anna")
        with db.writing():
            play(db, load_protocol("witch-assess"), varied_child(), [anna])
        return progress_of(db, anna)


def found_with(progress, *harder, years=None, **statuses):
    """The same child, as if the scoring had found these demands harder and given these rules another status."""
    profiles, rules = (progress.history.tables[name] for name in ("profiles", "rules"))
    tables = {
        "profiles": profiles.assign(stands_out=profiles["process"].isin(harder).astype(int)),
        "rules": rules.assign(status=[statuses.get(rule, "learned") for rule in rules["rule"]]),
    }
    child = replace(progress.child, born=years and TODAY - timedelta(days=365 * years + 100))
    return replace(progress, child=child, history=replace(progress.history, tables=tables))


@pytest.mark.parametrize(
    ("demand", "finding", "at_home", "in_class"),
    [
        ("memory", "harder to hold something in mind", "The growing list", "Leave the steps in sight"),
        ("inhibition", "harder to stop a habit", "The forbidden word", "a few seconds to think"),
        ("flexibility", "harder to switch from one rule", "Copy or not", "When a rule changes"),
        ("counting", "harder to count steps", "Round the clock", "a number line"),
        ("lapses", "Staying with the game seemed hard", "Catch my mistake", "in short pieces"),
    ],
)
def test_the_suggestions_match_what_the_child_found_harder(able, demand, finding, at_home, in_class):
    parents, teacher = (read(found_with(able, demand), audience) for audience in ("parents", "teacher"))
    assert finding in parents and at_home in parents and in_class in teacher
    for text in (parents, teacher):
        assert "have not been tested" in text and "general ideas" not in text


@pytest.mark.parametrize(
    ("years", "statuses", "game"),
    [
        (None, {}, "Rewind"),
        (None, {"fex": "not_learned"}, "The growing list"),
        (None, dict.fromkeys(RULES, "not_learned"), "Fetch it"),
        (5, {}, "The growing list"),
        (10, dict.fromkeys(RULES, "not_learned"), "The growing list"),
        (10, dict.fromkeys(RULES, "not_tested"), "Rewind"),
    ],
)
def test_where_nothing_stands_out_general_ideas_suit_the_level_and_the_age(able, years, statuses, game):
    text = read(found_with(able, years=years, **statuses), "parents")
    assert "general ideas, chosen to suit what your child can do" in text
    assert re.findall("Fetch it|The growing list|Rewind", text) == [game]


def test_a_child_who_has_not_played_gets_ideas_that_claim_no_results(db):
    progress = progress_of(db, enrolled(db, "anna", None, TODAY - timedelta(days=2000)))
    assert "not based on your child's results" in read(progress, "parents")
    assert "Fetch it" in read(progress, "parents")
    assert "These are general ideas." in read(progress, "teacher")


def test_practice_that_does_not_adapt_is_not_said_to(db):
    anna = enrolled(db, "anna")
    play(db, protocol({"trials": 3}, purpose="training"), who=[anna])
    text = read(progress_of(db, anna), "parents")
    assert "Practice made up" in text
    assert not re.search("harder or easier|harder level|easier level", text)


def test_the_teacher_gets_nothing_else_from_the_record(db, fextask, tmp_path):
    anna = enrolled(db, "anna", "Anna Example", date(2019, 5, 17))
    play(db, protocol({"trials": 3}, purpose="assessment"), who=[anna])
    before = read(progress_of(db, anna), "teacher")
    add_note(db, anna, "Her parents are separating")
    save_goal(db, anna, "Sleeps alone", dict.fromkeys(LEVELS, "on some nights"))
    insert_outcomes(db, [OutsideOutcome(anna.uuid, TODAY, "BRIEF", 71)])
    fextask("covariate", "set", "anna", "diagnosis", "ADHD")
    assert read(progress_of(db, anna), "teacher") == before
    assert not re.search(r"\d", before.partition("Confidential")[0])

    assert "only if they agree" in fextask("report", "anna", "--for", "teacher", "-o", tmp_path / "a.html")
    written = (tmp_path / "a.html").read_text("utf-8")
    assert "Anna Example" in written and not re.search("2019|separating|Sleeps|BRIEF|ADHD", written)
    browser = opened(db.path)
    assert "only if they agree" in browser.get(f"/children/{anna.uuid}/").text
    assert browser.get(f"/children/{anna.uuid}/report-teacher.html").text == written


def test_the_teacher_hears_of_tablet_practice_only_while_it_stands(db):
    anna = enrolled(db, "anna")
    assert "tablet" not in read(progress_of(db, anna), "teacher")
    issue_tickets(db, [anna], TicketRequest(days_a_week=2, weeks=1))
    last = TODAY + timedelta(days=6)
    assert f"2 days a week until {last.day} {last:%b %Y}" in read(progress_of(db, anna, last), "teacher")
    assert "tablet" not in read(progress_of(db, anna, last + timedelta(days=1)), "teacher")
    record_consent(db, anna, [], [Scope.TABLET], TODAY, "1")
    assert "tablet" not in read(progress_of(db, anna), "teacher")


def test_in_a_study_the_suggestions_and_the_teachers_page_are_the_same_in_every_arm(db, able):
    children = [enrolled(db, code, None, date(2019, 5, 17)) for code in ("trained", "control")]
    locked_study(db, children, began=7)
    give(db, children[0], "play-1")
    issue_tickets(db, children[:1], TicketRequest())
    trained, control = (progress_of(db, child) for child in children)
    trained = replace(trained, history=found_with(able, "counting").history)
    assert read(trained, "teacher") == read(control, "teacher")
    ideas = [read(each, "parents").split("Things to try at home")[1] for each in (trained, control)]
    assert ideas[0] == ideas[1]


def with_the_most_to_say(progress):
    words = ("Wide words " * 19)[:200]
    ratings = [Rating(TODAY - timedelta(days=70), -2), Rating(TODAY, 2)]
    progress = found_with(progress, *DEMANDS, blue="not_learned", fex="not_learned")
    session = replace(progress.history.sessions[0], flags=("unsupervised", "disengaged"))
    others = [replace(session, game=game, purpose="training", scores={}) for game in ("soup", "sides", "span")]
    return replace(
        progress,
        child=replace(progress.child, name="W" * 200, code="W" * 64),
        simulated=True,
        history=replace(progress.history, sessions=(session, *others) * 50),
        goals=(Goal("key", words, dict.fromkeys(LEVELS, words), ratings),) * 20,
        outcomes=tuple(OutsideValue(f"{n} {words}"[:100], TODAY, n, "lower") for n in range(40)),
        excluded=2,
        declined=2,
        unanswered=2,
        tablet_practice=offer(days_a_week=3, needs_adult=True),
    )


@pytest.mark.parametrize(("language", "last_word"), [("en", "see."), ("de", "beobachten."), ("es", "observa.")])
@pytest.mark.linux("Debian's pdftotext")
def test_the_fullest_pages_fit_and_can_still_be_read(able, language, last_word):
    progress = with_the_most_to_say(able)
    parents, teacher = (as_pdf(progress, audience, language) for audience in ("parents", "teacher"))
    assert len(pages(parents)) == len(pages(teacher)) == 1
    [height] = [foot - top for word, top, foot in word_boxes(parents) if word == last_word]
    assert height > 7
    below_the_cut = " ".join(word for word, _, foot in word_boxes(teacher) if foot > HALF_OF_A4_POINTS)
    assert below_the_cut in ("Cut here", "Hier abschneiden", "Corte por aquí")
    assert ("(Machine translation.)" in pages(teacher)[0]) == (language != "en")
