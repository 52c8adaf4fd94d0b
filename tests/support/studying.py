"""A small study, and databases read with plain sqlite3, for tests."""

import sqlite3
from contextlib import closing
from datetime import date, datetime, time, timedelta

from fextask.play.records import Settings
from fextask.sessions.booking import book
from fextask.sessions.conducting import conduct
from fextask.stages.virtual.stage import VirtualStage
from fextask.studies.allocation.allocating import set_arms
from fextask.studies.enrolling import enrol
from fextask.studies.placing import place_by_visit
from fextask.studies.plan import locking
from tests.support.playing import child as player

PLAN = """
name = "trial"
sites = ["north", "south"]
arms = ["training", "control"]
age_bands_months = [84]

[[visit]]
name = "pre"
day = 0
window_days = 5
assessor = true
protocols = ["probe.toml"]

[[visit]]
name = "play"
day = 7
repeat = 2
by_arm = { training = ["hard.toml"], control = ["easy.toml"] }

[[visit]]
name = "post"
day = 21
assessor = true
protocols = ["probe.toml"]
"""
PROTOCOL = 'greet = false\npurpose = "{}"\nblock = [{{ trials = {}, teach = "none", response = "cauldron" }}]\n'


def days_ago(days):
    return date.today() - timedelta(days)


def write_plan(folder, text=PLAN):
    for name, purpose, trials in (("probe", "assessment", 3), ("hard", "training", 2), ("easy", "training", 1)):
        if not (folder / f"{name}.toml").exists():
            (folder / f"{name}.toml").write_text(PROTOCOL.format(purpose, trials))
    (folder / "plan.toml").write_text(text, "utf-8")
    return folder / "plan.toml"


def locked_study(db, children, began=0, text=PLAN):
    """The children take turns in the arms, training first. Their day 0 was `began` days ago."""
    study, _ = locking.add_plan(db, write_plan(db.path.parent, text))
    for n, child in enumerate(children):
        enrol(db, study, child, "north", days_ago(began))
        set_arms(db, study, {child.uuid: study.plan.arms[n % 2]}, "import")
    return locking.lock(db, study)


def give(db, child, visit=None, ago=0, plan=None, who=None, settings=None):
    """A session `ago` days ago, as `fextask run` would book it. Returns its UUID."""
    day = days_ago(ago)
    placement = place_by_visit(db, child, visit, None, day) if visit else None
    started = datetime.combine(day, datetime.now().time() if ago == 0 else time(9, 0, 0, datetime.now().microsecond))
    plan = plan or placement.protocols()[0]
    booking = book(db, plan, [child], settings or Settings(), 1, child.simulated, started.astimezone(), placement)
    conduct(db, booking, VirtualStage(who or player()).open)
    return booking.session.uuid


def sql(path, query, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(query, values).fetchall()


def records(path):
    """Every row, apart from what describes the copy itself."""
    found = {}
    for (table,) in sql(path, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        columns = [f'"{name}"' for (name,) in sql(path, "SELECT name FROM pragma_table_info(?)", table)]
        shared = ", ".join(name for name in columns if name != '"merged_in"')
        found[table] = sorted(sql(path, f"SELECT {shared} FROM {table}"), key=repr)
    return {table: rows for table, rows in found.items() if table not in ("audit_log", "laptop")}


def on_disk(path):
    """Every byte of a database, its journal and its automatic backups."""
    files = [*path.parent.glob(f"{path.name}*"), *path.parent.glob(f"{path.name}.backups/*")]
    return b"".join(each.read_bytes() for each in files if each.is_file())
