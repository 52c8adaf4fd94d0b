"""A small simulated caseload, part of the way through the suggested course."""

from datetime import datetime, timedelta

from fextask.children.phase_marks import mark_phase
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.sessions.course import COURSE
from fextask.sessions.simulated.cohort import new_children, person, run_simulated
from fextask.stages.virtual.people import seated
from fextask.stages.virtual.population import Population
from fextask.store.database import Database
from fextask.tasks.protocols import load_protocol

SEED = 3
# For each child: how far they have come, and the fall in each slip's logit in a week of treatment.
WEEKS_AND_LEARNING = ((10, 0.18), (6, 0.0), (2, 0.0))


def fill_example(db: Database) -> None:
    language = load_language("en")
    now = datetime.now().astimezone()
    newcomers = new_children(db, SEED, now.date(), Population.VARIED)
    for number, (weeks, learning) in enumerate(WEEKS_AND_LEARNING):
        child = next(newcomers)
        traits = person(SEED, number, Population.VARIED)
        phase = None
        for week in COURSE[:weeks]:
            monday = now - timedelta(weeks=weeks - week.number + 1)
            if week.phase is not phase:
                phase = week.phase
                mark_phase(db, child.uuid, monday.date(), phase)
            today = traits.trained(-learning * max(week.number - 2, 0))
            played = (*week.protocols, "soup-assess") if week.number == 1 else week.protocols
            for day, name in enumerate(played):
                protocol = load_protocol(name)
                rng = stream(SEED, "example", number, week.number, day)
                player = seated(protocol, [today], rng)
                run_simulated(
                    db, protocol, [child], player, rng.randrange(10**6), language, monday + timedelta(days=day)
                )
