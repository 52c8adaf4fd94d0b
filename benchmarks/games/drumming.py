"""How many sessions a simulated child ends by pressing at random, twice a second.

python -m benchmarks.games.drumming [--sessions 100]

The child is registered, so the question of assent is among the ways out. No adult steps in.
"""

import argparse
from collections import Counter
from datetime import date
from random import Random

from benchmarks.support.cohorts import verdict
from fextask.children.consent import record_consent
from fextask.children.details import add_child
from fextask.play.records import Scope, Settings, Status
from fextask.sessions.booking import book
from fextask.sessions.conducting import conduct
from fextask.stages.virtual.drummer import DrummedStage
from fextask.store.database import scratch_database
from fextask.tasks.protocols import load_protocol

PROTOCOLS = ("witch-assess", "witch-coach", "soup-assess", "sides-assess", "span-assess")
MOST_ENDED = 0.1


def early_endings(name: str, keyboard: bool, sessions: int) -> Counter[str | None]:
    reasons: Counter[str | None] = Counter()
    with scratch_database() as db:
        for seed in range(sessions):
            child = add_child(db, f"drummer-{seed}")
            record_consent(db, child, list(Scope), [], date.today(), "1")
            booking = book(db, load_protocol(name), [child], Settings(), seed)
            ending = conduct(db, booking, DrummedStage(Random(seed), keyboard).open)
            if ending.status is not Status.COMPLETE:
                reasons[ending.reason] += 1
    return reasons


def main(sessions: int) -> None:
    for name in PROTOCOLS:
        for keyboard in (False, True):
            reasons = early_endings(name, keyboard, sessions)
            met = verdict(reasons.total() <= MOST_ENDED * sessions)
            by = "keyboard" if keyboard else "mouse"
            print(
                f"{name} by {by}: {reasons.total()} of {sessions} ended {dict(reasons)} (at most 10%: {met})",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=100)
    main(parser.parse_args().sessions)
