"""Commands that only keep records must not wait for the analysis libraries, which take seconds to load."""

import os
import shutil
import subprocess
import sys
from datetime import date, datetime

import pytest

from fextask.children.covariates import set_covariate
from fextask.children.details import add_child
from fextask.children.outcomes import add_outcome
from fextask.store.backup.writing import back_up
from fextask.store.database import Database
from fextask.studies.enrolling import enrol
from tests.support import ROOT
from tests.support.playing import enrolled
from tests.support.studying import give, locked_study
from tests.support.tickets import Tablet, issue, results_file

HEAVY = {"pandas", "numpy", "scipy", "matplotlib", "pyarrow", "statsmodels", "psychopy", "alembic"}
TABLES = {
    "children.csv": "child,name,born\nnew,Ida Example,2020-03-14\n",
    "outcomes.csv": "child,date,outcome,value\nanna,2025-02-03,reading,7\n",
    "covariates.csv": "child,sex\nanna,f\nben,m\n",
    "enrolment.csv": "child,site,consent\nben,south,tasks research\n",
    "arms.csv": "child,group\ncleo,control\n",
}
RECORD_KEEPING = [
    "--help",
    "child add new --name Ida --born 2020-03-14",
    "child edit anna --class 2b",
    "child list",
    "child list --format csv",
    "child rename anna anne",
    "child link anna ben --yes",
    "child erase anna --yes",
    "child import children.csv",
    "child import children.csv --dry-run",
    "consent anna ben --grant tasks",
    "consent anna --withdraw research",
    "outcome add anna reading 8",
    "outcome list",
    "outcome remove anna reading --date 2025-01-02",
    "outcome import outcomes.csv",
    "covariate set anna sex f",
    "covariate list",
    "covariate remove anna hand",
    "covariate import covariates.csv",
    "backup second.db",
    "restore backup.db",
    "merge backup.db",
    "protocol list",
    "protocol show witch-demo",
    "protocol new mine",
    "level anna",
    "level anna 3",
    "course list",
    "course set dora weekly",
    "course status",
    "phase anna baseline",
    "phase anna none",
    "study new other.toml",
    "study enrol enrolment.csv",
    "study allocate",
    "study allocate --from arms.csv",
    "study due",
    "study leave anna moved",
    "study assign {session} post",
    "study pack -o study.db",
    "study assessor on",
    "ticket list",
    "ticket address https://example.org/play/",
    "ticket collect results.txt",
]
RUN_AND_LIST_MODULES = """
import sys
from fextask.cli import main
try:
    main()
finally:
    print("LOADED", *sys.modules)
"""


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """A folder with a database, its backup and tables to import, and the UUID of the one session in it."""
    folder = tmp_path_factory.mktemp("clinic")
    with pytest.MonkeyPatch.context() as patch, Database(folder / "test.db", write=True) as db:
        patch.setenv("FEXTASK_HOME", str(folder / "fextask home"))
        anna = enrolled(db, "anna")
        add_child(db, "ben")
        add_child(db, "dora")
        study = locked_study(db, [anna])
        enrol(db, study, enrolled(db, "cleo", None, date(2020, 3, 14)), "north", date.today())
        session = give(db, anna, "pre")
        add_outcome(db, anna, "reading", 5, date(2025, 1, 2))
        set_covariate(db, anna, "hand", "left")
        tablet = Tablet()
        tablet.play(issue(db, anna, "witch-basic"), datetime.now().astimezone())
        (folder / "results.txt").write_bytes(results_file(tablet))
        back_up(db, folder / "backup.db")
    for name, text in TABLES.items():
        (folder / name).write_text(text)
    return folder, session


def run_afresh(command, clinic, tmp_path):
    """In a process of its own, on a copy of the clinic. Returns the process and the modules that it loaded."""
    folder, session = clinic
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    done = subprocess.run(
        [sys.executable, "-c", RUN_AND_LIST_MODULES, *command.format(session=session).split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        errors="replace",
    )
    return done, set(done.stdout.rpartition("LOADED")[2].split())


@pytest.mark.parametrize("command", RECORD_KEEPING)
def test_keeping_records_loads_no_heavy_library(command, clinic, tmp_path):
    done, loaded = run_afresh(command, clinic, tmp_path)
    assert done.returncode == 0, done.stderr
    assert "fextask.cli" in loaded
    makes_a_database = command.startswith("study pack")
    assert HEAVY & loaded == ({"alembic"} if makes_a_database else set())


@pytest.mark.linux("a computer with no display")
@pytest.mark.parametrize(
    "command",
    [
        "demo",
        "play soup",
        "run witch-assess --child anna",
        "run witch-probe --guest",
        "run --child cleo --visit next",
    ],
)
def test_a_session_that_needs_no_results_reaches_the_window_without_the_analysis(command, clinic, tmp_path):
    done, loaded = run_afresh(command, clinic, tmp_path)
    assert "no display" in done.stderr
    assert HEAVY & loaded <= {"numpy"}  # for the sound
    assert "fextask.tasks.catalogue" not in loaded
