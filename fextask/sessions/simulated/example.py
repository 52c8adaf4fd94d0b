"""A small simulated caseload, at different points of the weekly course."""

from datetime import date, datetime, timedelta
from random import Random

from fextask.children.courses.files import USUAL_COURSE, load_course, named_protocol
from fextask.children.courses.terms import give_course, walk_of
from fextask.children.goals import LEVELS, goals_of, rate_goal, save_goal
from fextask.children.outcomes import add_outcome, set_direction
from fextask.files.languages import load_language
from fextask.play.language import Language
from fextask.play.protocol.chance import stream
from fextask.sessions.booking import MAX_SEED
from fextask.sessions.simulated.cohort import new_children, person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.store.database import Database
from fextask.store.people.children import Child

SEED = 3
# For each child: how many visits they have had, and the fall in each slip's logit with each visit after the baseline.
VISITS_AND_LEARNING = ((14, 0.2), (6, 0.0), (2, 0.0))
BASELINE_VISITS = 6
BETWEEN_SESSIONS = timedelta(minutes=10)
_RATING = "Teacher's rating of attention"
_PACKING = (
    "An adult packs it.",
    "Packs it when an adult names each thing.",
    "Packs it with one reminder.",
    "Packs it alone on most days.",
    "Packs it alone every day.",
)


def fill_example(db: Database) -> None:
    language, course = load_language("en"), load_course(USUAL_COURSE)
    now = datetime.now().astimezone()
    newcomers = new_children(db, SEED, now.date(), Population.VARIED)
    for number, (visits, learning) in enumerate(VISITS_AND_LEARNING):
        child, traits = next(newcomers), person(SEED, number, Population.VARIED)
        first = now - timedelta(weeks=visits)
        give_course(db, child, course, first.date())
        for week in range(visits):
            today = traits.trained(-learning * max(week + 1 - BASELINE_VISITS, 0))
            rng = stream(SEED, "example", number, week)
            simulate_visit(db, child, today, first + timedelta(weeks=week), rng, language)
        if number == 0:
            _add_daily_life(db, child, first.date(), now.date())
            soup, rng = named_protocol("soup-assess"), stream(SEED, "soup")
            run_simulated(db, soup, [child], seated(soup, [traits], rng), SEED, language, now - timedelta(days=6))


def _add_daily_life(db: Database, child: Child, first_day: date, today: date) -> None:
    """A goal and a rating, both made up, each from the start and the end of the course."""
    save_goal(db, child, "Packs the school bag", dict(zip(LEVELS, _PACKING, strict=True)))
    [goal] = goals_of(db, child.uuid)
    for day, level, rating in ((first_day, -1, 2), (today, 0, 3)):
        rate_goal(db, child, goal, day, level)
        add_outcome(db, child, _RATING, rating, day)
    set_direction(db, _RATING, "higher")


def simulate_visit(db: Database, child: Child, who: Person, began: datetime, rng: Random, language: Language) -> None:
    """Whatever the child's course has next."""
    walk = walk_of(db, child, began.date())
    assert walk and walk.current
    for number, protocol in enumerate(map(named_protocol, walk.current.remaining)):
        started = began + number * BETWEEN_SESSIONS
        run_simulated(db, protocol, [child], seated(protocol, [who], rng), rng.randrange(MAX_SEED), language, started)
