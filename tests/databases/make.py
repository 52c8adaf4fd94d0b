"""Keep a small simulated database in the newest schema, and beside it what plain sqlite3 finds there.

python -m tests.databases.make

Run it once for each new migration. The files of a released schema are never made again.
"""

import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random

from fextask.assets import ASSETS
from fextask.children.consent import record_consent
from fextask.children.details import add_child, find_child, link_children
from fextask.children.goals import LEVELS, goals_of, rate_goal, save_goal
from fextask.children.notes import add_note, notes_on, remove_note
from fextask.children.outcomes import add_outcome, set_direction
from fextask.children.phase_marks import mark_phase
from fextask.files.languages import load_language
from fextask.play.records import Press, Scope
from fextask.results.calibration.queries import insert_calibration
from fextask.sessions.levels import set_level
from fextask.sessions.simulated.cohort import person, run_simulated
from fextask.stages.virtual.people import seated
from fextask.stats.care_phases import CarePhase
from fextask.store.database import scratch_database
from fextask.store.laptop import SERVER, set_laptop_value
from fextask.store.migrate import known_revisions
from fextask.store.people.children import edit_child
from fextask.store.people.erasure import erase
from fextask.store.people.tickets import StoredTicket, insert_ticket
from fextask.store.played.sessions import exclude
from fextask.studies.allocation.allocating import set_arms
from fextask.studies.enrolling import enrol
from fextask.studies.placing import assign
from fextask.studies.plan import locking
from fextask.studies.queries import log_in_study
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from tests.support.playing import Scripted
from tests.support.tickets import ticket_for

FOLDER = Path(__file__).parent
START = datetime.fromisoformat("2025-03-03T10:00+01:00")


def player(protocol, seed):
    return seated(protocol, [person(1, 0)], Random(seed))


def as_if_from_a_tablet(db, child, session):
    """Only a real child can be issued a ticket."""
    protocol = load_protocol("sides-assess")
    ticket = ticket_for(protocol)
    content, titles = ticket.model_dump(mode="json"), {protocol.digest(): protocol.title}
    insert_ticket(db, StoredTicket(ticket.id, child.uuid, "no key", content, titles, plan=None, blind=False))
    with db.writing() as connection:
        connection.exec_driver_sql("INSERT INTO journals VALUES (?, ?, 1, ?)", (session, ticket.id, "0" * 64))


def fill(db):
    def play(name, child, day, script=None):
        protocol = load_protocol(name)
        playing = Scripted(script, player(protocol, day))
        return run_simulated(db, protocol, [child], playing, day, load_language("en"), START + timedelta(days=day))

    first, second, erased = (add_child(db, f"sim-00{n}", born=date(2018, n, 9), simulated=True) for n in (1, 2, 3))
    for child in (first, second, erased):
        record_consent(db, child, list(Scope), [], START.date(), "1")
    edit_child(db, first.uuid, {"note": "A simulated note: größer, ¿más?"})
    mark_phase(db, first.uuid, START.date(), CarePhase.BASELINE)
    add_outcome(db, first, "simulated_rating", 1.5, START.date())
    set_direction(db, "simulated_rating", "lower")
    add_note(db, second, "A simulated note that is removed")
    remove_note(db, second, notes_on(db, second)[0])
    save_goal(db, first, "A simulated goal", {level: f"Simulated level {level}" for level in LEVELS})
    rate_goal(db, first, goals_of(db, first.uuid)[0], START.date(), -1)
    insert_calibration(db, "kept-simulated", {"weights": PROVISIONAL.weights, "prior_sd": PROVISIONAL.prior_sd})
    study, _ = locking.add_plan(db, ASSETS / "study.toml")
    for child in (first, second, erased):
        enrol(db, study, child, "north", START.date() - timedelta(6))
    set_arms(db, study, {first.uuid: "control", second.uuid: "training", erased.uuid: "control"}, "import")
    study = locking.lock(db, study)
    log_in_study(db, study.uuid, "analysis", "export with trimming sd3, not anticipations")
    link_children(db, second, add_child(db, "sim-004", simulated=True))
    second = find_child(db, "sim-002")
    set_laptop_value(db, SERVER, "postgresql://lab@localhost/pool")
    assign(db, study, play("witch-brief", first, 0), "pre")
    exclude(db, play("soup-assess", first, 1), 1, "A simulated reason")
    set_level(db, second, load_protocol("witch-coach"), 14)
    play("witch-coach", second, 2, {("move", 3): [Press(100, "ctrl+r")], ("move", 7): [Press(100, "ctrl+q")]})
    as_if_from_a_tablet(db, first, play("sides-assess", first, 4))
    play("span-assess", first, 5)
    play("witch-brief", erased, 3)
    erase(db, erased.uuid)


def _digest(values):
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def contents(path):
    """For each table, its number of rows and a digest of each column, in the order of the primary key."""
    found = {}
    with closing(sqlite3.connect(path)) as connection:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version' ORDER BY name"
        for (table,) in connection.execute(tables).fetchall():
            keys = connection.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])
            cursor = connection.execute(f"SELECT * FROM {table} ORDER BY {', '.join(name for (name,) in keys)}")
            rows, names = cursor.fetchall(), [column[0] for column in cursor.description]
            columns = {name: _digest([row[n] for row in rows]) for n, name in enumerate(names)}
            found[table] = {"rows": len(rows), "columns": columns}
    return found


def answers(path):
    with closing(sqlite3.connect(path)) as connection:
        (correct,) = connection.execute("SELECT sum(correct) FROM witch_responses").fetchone()
        return {
            "witch_correct": correct,
            "soup_choices": dict(connection.execute("SELECT choice, count(*) FROM soup_decisions GROUP BY choice")),
        }


def main():
    path = FOLDER / f"schema-{known_revisions()[-1]}.db"
    if path.exists():
        raise SystemExit(f"{path.name} exists. Add a migration first or, if its schema is not released, delete it.")
    with scratch_database() as db:
        fill(db)
        with db.writing() as connection:
            connection.exec_driver_sql("UPDATE runs SET checks = '[]'")  # they describe this machine's disk
        db.unwrapped("VACUUM")
        db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")
        path.write_bytes(db.path.read_bytes())
    expected = answers(path) | {"tables": contents(path)}
    path.with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
