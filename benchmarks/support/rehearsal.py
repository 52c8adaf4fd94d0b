"""Act out a training study with simulated children: three schools, four laptops, and a lead who merges them.

Each school trains on a laptop of its own. The fourth goes round in assessor's mode. A child plays whatever the
laptop's list says is due, and gains only from the protocol that is really played.
"""

import re
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path

from fextask.assets import ASSETS
from fextask.files.languages import load_language
from fextask.imports.studies.enrolment import Defaults, import_enrolments
from fextask.play.protocol.chance import stream
from fextask.sessions.simulated.cohort import DAY_SD, new_children, person, run_simulated
from fextask.stages.virtual.people import seated
from fextask.stages.virtual.population import Population
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.people.children import child_by_uuid
from fextask.studies.allocation.allocating import allocate
from fextask.studies.blinding import set_assessor_mode
from fextask.studies.placing import place_by_visit
from fextask.studies.plan import locking
from fextask.studies.plan.stored import Study, find_study
from fextask.studies.schedule import due
from fextask.studies.study_file import pack_study

NAME = "pilot"
SCHOOLS = ("north", "south", "east")
ASSESSORS = "assessors"
PRACTICE_GAIN = 0.2  # everyone does better the second time


@dataclass(frozen=True)
class Case:
    children: int = 120
    training_visits: int = 12
    gain: float = 0.0  # how far the whole of witch-coach lowers the log-odds of each slip
    attendance: float = 0.9  # at a training visit
    no_post_test: float = 0.08
    seed: int = 1
    transfer: float = 0.0  # the same fall in the untrained tasks
    plan: str = "study.toml"
    population: Population = Population.PLAIN


def set_up(lead: Database, folder: Path, case: Case) -> Study:
    """The shipped plan, enrolled, allocated and locked. It ended yesterday."""
    plan = (ASSETS / case.plan).read_text(encoding="utf-8").replace("repeat = 12", f"repeat = {case.training_visits}")
    plan = re.sub(r'name = ".*"', f'name = "{NAME}"', plan, count=1).replace('input = "touch"', 'input = "mouse"')
    (folder / f"{NAME}.toml").write_text(plan, encoding="utf-8")
    study, _ = locking.add_plan(lead, folder / f"{NAME}.toml")
    start = date.today() - timedelta(study.last_day + 1)
    with lead.writing():
        children = islice(new_children(lead, case.seed, start, case.population), case.children)
        rows = [f"{child.code},{SCHOOLS[n % len(SCHOOLS)]}" for n, child in enumerate(children)]
    (folder / "children.csv").write_text("\n".join(["child,site", *rows]), encoding="utf-8")
    import_enrolments(lead, study, folder / "children.csv", Defaults(start=start))
    allocate(lead, study, case.seed)
    return locking.lock(lead, study)


def act_out(folder: Path, case: Case) -> dict[str, Path]:
    """Returns the four laptops' databases, not yet merged. The lead's is lead.db."""
    with ExitStack() as stack:
        lead, *others = (
            stack.enter_context(Database(folder / f"{name}.db", write=True)) for name in ("lead", *SCHOOLS, ASSESSORS)
        )
        study = set_up(lead, folder, case)
        pack_study(lead, study, folder / "study-file.db", names=False)
        for laptop in others:
            merge_files(laptop, [folder / "study-file.db"])
        laptops = dict(zip((*SCHOOLS, ASSESSORS), others, strict=True))
        set_assessor_mode(laptops[ASSESSORS], True)
        trained: Counter[str] = Counter()
        for visit in study.visits.values():
            day = date.today() - timedelta(study.last_day + 1 - visit.first_day)
            for name in [ASSESSORS] if visit.assessor else SCHOOLS:
                _work_through_the_list(laptops[name], name, day, case, trained)
        return {name: laptop.path for name, laptop in laptops.items()}


def _work_through_the_list(db: Database, laptop: str, day: date, case: Case, trained: Counter[str]) -> None:
    language = load_language("en")
    for each in due(db, find_study(db, NAME), day):
        number, visit = int(each.child.code.removeprefix("sim-")), each.visit
        rng = stream(case.seed, visit.name, number)
        absence = {"pre": 0.0, "retest": case.no_post_test, "post": case.no_post_test}.get(
            visit.name, 1 - case.attendance
        )
        if laptop not in (ASSESSORS, each.child.site) or rng.random() < absence:
            continue
        child = child_by_uuid(db, each.child.child)
        assert child is not None
        share, practised = trained[child.uuid] / case.training_visits, visit.name in ("retest", "post")
        today = person(case.seed, number - 1, case.population).shifted(rng.gauss(-PRACTICE_GAIN * practised, DAY_SD))
        today = today.trained(-case.gain * share, -case.transfer * share)
        for earlier in range(len(each.remaining)):
            placement = place_by_visit(db, child, "next", None, day)
            protocol = placement.protocols()[0]
            started = datetime.combine(day, time(9 + 3 * earlier)).astimezone() + timedelta(minutes=number)
            player = seated(protocol, [today], rng)
            run_simulated(db, protocol, [child], player, rng.randrange(10**9), language, started, placement)
            trained[child.uuid] += protocol.name == "witch-coach"
