"""Time to collect a class's term from one file, against the time to simulate as many sessions on the laptop.

python -m benchmarks.speed.collecting [CHILDREN [WEEKS]]

By default 25 children play `witch-coach` on 3 days a week for 10 weeks, on one tablet that is played in Python.
`fextask simulate` is the yardstick. Playing the tablet's sessions, which stores nothing, is timed too.
"""

import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.support.cohorts import verdict
from fextask.sessions.simulated.cohort import simulate
from fextask.sessions.tickets.collecting import collect
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets
from fextask.store.database import Database
from fextask.tasks.protocols import load_protocol
from tests.support.tickets import Tablet, consenting_child, results_file

DAYS = (0, 2, 4)  # of each week


def play_a_term(db: Database, children: int, weeks: int) -> tuple[bytes, float]:
    """The tablet's file, and the seconds that the playing took."""
    today = datetime.now().astimezone()
    monday = today - timedelta(weeks=weeks, days=today.weekday())
    pupils = [consenting_child(db, f"pupil-{number}") for number in range(children)]
    issued = issue_tickets(db, pupils, TicketRequest(days_a_week=len(DAYS), weeks=weeks), monday)
    tablet = Tablet()
    began = time.perf_counter()
    for each in issued:
        for week in range(weeks):
            for day in DAYS:
                tablet.play(each.ticket, monday + timedelta(weeks=week, days=day))
    seconds = time.perf_counter() - began
    return results_file(tablet), seconds


def main(children: int = 25, weeks: int = 10) -> None:
    each = weeks * len(DAYS)
    with tempfile.TemporaryDirectory() as folder:
        with Database(Path(folder, "collected.db"), write=True) as db:
            raw, playing = play_a_term(db, children, weeks)
            seconds = []
            for expected in (children * each, 0):
                began = time.perf_counter()
                taken = collect(db, "results.txt", raw)
                seconds.append(time.perf_counter() - began)
                assert taken.new == expected
        with Database(Path(folder, "simulated.db"), write=True) as db:
            began = time.perf_counter()
            list(simulate(db, load_protocol("witch-coach"), children, each, seed=1))
            simulating = time.perf_counter() - began
    ratio = seconds[0] / simulating
    print(f"{children * each} sessions of {children} children, in a file of {len(raw) / 1e6:.1f} MB")
    print(f"collected in {seconds[0]:.1f} s, and again in {seconds[1]:.1f} s")
    print(f"simulated in {simulating:.1f} s, and played without a store in {playing:.1f} s")
    print(f"Collecting takes {ratio:.2f} times as long as simulating (at most 2: {verdict(ratio <= 2)})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
