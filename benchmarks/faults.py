"""Kill a recording session, or fill its disk, and count the trials that are lost. Needs fork, so not for Windows.

python -m benchmarks.faults [--kills 200] [--full-disks 30] [--seed 1]

The Stage reports through a pipe what it shows and hears, so the store is never its own witness. A trial, or a
decision in Witches' Soup, is *answered* once the Stage has handed over its last press or reached its deadline. It is
*finished* once the screen has moved on: to a later trial, or past the one scene that answers the press. The commit
lies between the two, so a fault there can cost one answered trial, which is given again on resuming. Those are
counted apart. A virtual clock skips all waiting, so far more faults fall there than would with a child.

A killed process leaves the system's cache intact, so this says nothing about a power cut.
"""

import argparse
import ctypes
import multiprocessing
import os
import resource
import shutil
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import count, islice
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from fextask.children.details import add_child, find_child
from fextask.errors import FextaskError
from fextask.play.records import Ending, Press, Settings, Status
from fextask.play.simulated import Player
from fextask.sessions.booking import book, book_resume
from fextask.sessions.conducting import conduct
from fextask.sessions.simulated.cohort import person
from fextask.stages.virtual.people import seated
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.database import Database, scratch_database
from fextask.tasks.protocols import load_protocol

PROTOCOLS = ("witch-brief", "witch-coach", "soup-assess")
SEEDS, CHILD = 3, "sim-001"
PAGE, DISK = 4096, "size=8m"
PATIENCE_S = 60
_NEW_USER_AND_MOUNT_NAMESPACES = 0x10000000 | 0x20000
# Without phases, since those of the feedback are added by a later commit.
_TRIALS = "SELECT * FROM witch_trials LEFT JOIN witch_responses USING (session, trial) ORDER BY trial, seat"
_DECISIONS = "SELECT decision AS trial, * FROM soup_decisions ORDER BY decision, seat"
_NOT_COMPARED = ("session", "phases")

Rows = list[dict[str, Any]]


class Event(NamedTuple):
    trial: int
    scene: str | None  # None: a press or the deadline, while a question is on screen


class Witness(VirtualStage):
    def __init__(self, player: Player, report: Callable[[Event], object]) -> None:
        super().__init__(player)
        self._report, self._trial = report, 0
        self._shown = self._drawn

    def mark(self, phase: str, trial: int) -> None:
        self._trial, self._shown = trial, self._drawn
        self._report(Event(trial, phase))

    def wait(self, until_ms: float) -> list[Press]:
        presses = super().wait(until_ms)
        if self._shown and self._shown is self._drawn and (self._shown.targets or self._shown.any_press):
            self._report(Event(self._trial, None))
        return presses


@dataclass(frozen=True)
class Plan:
    protocol: str
    seed: int


@dataclass(frozen=True)
class Undisturbed:
    """What a plan gives when nothing goes wrong. Places are counts of events."""

    events: list[Event]
    rows: Rows
    answered_at: list[int]
    finished_at: list[int]
    trial_s: float


def record(path: Path, plan: Plan, report: Callable[[Event], object], resume: bool = False) -> Ending:
    protocol = load_protocol(plan.protocol)
    stage = Witness(seated(protocol, [person(plan.seed, 0)], Random(plan.seed)), report)
    with Database(path, write=True) as db:
        who = [find_child(db, CHILD)]
        booking = (
            book_resume(db, protocol.name, who)
            if resume
            else book(db, protocol, who, Settings(), plan.seed, simulated=True)
        )
        return conduct(db, booking, stage.open)


@cache
def _one_child() -> bytes:
    with scratch_database() as db:
        add_child(db, CHILD, simulated=True)
        db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")
        return db.path.read_bytes()


@contextmanager
def new_database(within: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=within) as folder:
        path = Path(folder, "faults.db")
        path.write_bytes(_one_child())
        yield path


def _query(path: Path, statement: str) -> Rows:
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        rows = [dict(row) for row in connection.execute(statement)]
    return [{name: value for name, value in row.items() if name not in _NOT_COMPARED} for row in rows]


def stored(path: Path) -> Rows:
    return _query(path, _TRIALS) + _query(path, _DECISIONS)


def _sound(path: Path) -> bool:
    whole = _query(path, "PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    return whole and not _query(path, "PRAGMA foreign_key_check")


def _answers(events: list[Event]) -> dict[int, int]:
    """By trial, for a whole session: how many events there had been once it was answered."""
    last = events[-1].trial  # the closing scenes carry a number that never comes, and a resume's reminder carries 0
    return {event.trial: n for n, event in enumerate(events, 1) if event.scene is None and 0 < event.trial < last}


@cache
def undisturbed(plan: Plan) -> Undisturbed:
    events: list[Event] = []
    with new_database() as path:
        began = time.perf_counter()
        record(path, plan, events.append)
        seconds, rows = time.perf_counter() - began, stored(path)
    answers = _answers(events)
    assert list(answers) == [row["trial"] for row in rows], "the Stage and the store disagree with no fault at all"
    finished = [n + 1 if events[n].trial > trial else n + 2 for trial, n in answers.items()]
    return Undisturbed(events, rows, list(answers.values()), finished, seconds / len(rows))


def judge(path: Path, plan: Plan, seen: list[Event]) -> Counter[str]:
    """Compare the database with what the Stage saw before a fault, then resume its session."""
    usual = undisturbed(plan)
    assert seen == usual.events[: len(seen)], "the session did not repeat itself"
    answered = sum(place <= len(seen) for place in usual.answered_at)
    finished = sum(place <= len(seen) for place in usual.finished_at)
    sound, kept = _sound(path), stored(path)
    tally = Counter(finished=finished, damaged=int(not sound))
    tally["lost"] = sum(row not in kept for row in usual.rows[:finished])
    tally["cut off"] = sum(row not in kept for row in usual.rows[finished:answered])
    tally["invented"] = sum(row not in usual.rows[:answered] for row in kept)
    if _query(path, "SELECT status FROM sessions") == [{"status": Status.COMPLETE}]:
        return tally + Counter(late=1)
    again: list[Event] = []
    try:
        record(path, plan, again.append, resume=True)
    except FextaskError:
        return tally + Counter({"rounds": 1, "not resumed": 1})
    rows, given = stored(path), [row["trial"] for row in kept] + list(_answers(again) if again else ())
    resumed = (
        _query(path, "SELECT status FROM sessions") == [{"status": Status.COMPLETE}]
        and rows[: len(kept)] == kept
        and [row["trial"] for row in rows] == given == list(range(1, len(rows) + 1))
        and _sound(path)
    )
    return tally + Counter({"rounds": 1, "not resumed": int(not resumed)})


@contextmanager
def forked(work: Callable[[Connection], object]) -> Iterator[tuple[Connection, Callable[[], None]]]:
    """Run in a process of its own. Gives our end of its pipe, and the way to kill it."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=work, args=(theirs,))
    process.start()
    theirs.close()
    try:
        yield ours, process.kill
    finally:
        process.kill()
        process.join()
        ours.close()


def received(pipe: Connection) -> Iterator[Any]:
    with suppress(EOFError):
        while pipe.poll(PATIENCE_S):
            yield pipe.recv()
        raise TimeoutError("the recording process hangs")


def kill_round(plan: Plan, rng: Random) -> Counter[str]:
    """SIGKILL, up to a trial's time after a random event, so that it can fall inside a commit."""
    usual = undisturbed(plan)
    with new_database() as path:
        with forked(lambda pipe: record(path, plan, pipe.send)) as (pipe, kill):
            seen = list(islice(received(pipe), rng.randint(1, len(usual.events))))
            time.sleep(rng.uniform(0, usual.trial_s))
            kill()
            seen += received(pipe)
        return judge(path, plan, seen)


def _mount_small_disk(folder: Path) -> bool:
    """Seen by this process and its children alone, and gone when they end."""
    user, group = os.getuid(), os.getgid()
    try:
        libc = ctypes.CDLL(None)
        if libc.unshare(_NEW_USER_AND_MOUNT_NAMESPACES):
            return False
        for name, text in (("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1")):
            Path("/proc/self", name).write_text(text)
        return not libc.mount(b"tmpfs", bytes(folder), b"tmpfs", ctypes.c_ulong(0), DISK.encode())
    except (AttributeError, OSError):
        return False


@cache
def can_mount() -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        forked(lambda pipe: pipe.send(_mount_small_disk(Path(folder)))) as (pipe, _),
    ):
        return any(received(pipe))


def _record_until_full(path: Path, plan: Plan, tmpfs: bool, place: int, spare: int, pipe: Connection) -> None:
    places = count(1)

    def report(event: Event) -> None:
        pipe.send(event)
        if next(places) != place:
            return
        if tmpfs:
            path.with_name("ballast").write_bytes(bytes(max(shutil.disk_usage(path).free - spare, 0)))
        else:
            limit = Path(f"{path}-wal").stat().st_size + spare
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    try:
        record(path, plan, report)
    except FextaskError as error:
        pipe.send(str(error))


def full_disk_round(plan: Plan, rng: Random, tmpfs: bool) -> Counter[str]:
    """At a random event the disk is left a few pages, so that it can run out partway through a commit."""
    place, spare = rng.randint(1, len(undisturbed(plan).events)), rng.randrange(12) * PAGE

    def on_small_disk(folder: Path, result: Connection) -> None:
        if tmpfs and not _mount_small_disk(folder):
            raise OSError("cannot mount a tmpfs")
        with new_database(folder) as path:
            with forked(partial(_record_until_full, path, plan, tmpfs, place, spare)) as (pipe, _):
                heard = list(received(pipe))
            path.with_name("ballast").unlink(missing_ok=True)
            tally = judge(path, plan, [each for each in heard if isinstance(each, Event)])
            told = isinstance(heard[-1], str) and f"The disk that holds {path}" in heard[-1] and "full" in heard[-1]
            result.send(tally + Counter(unexplained=int(tally["rounds"] and not told)))

    with tempfile.TemporaryDirectory() as folder, forked(partial(on_small_disk, Path(folder))) as (pipe, _):
        tally: Counter[str] = next(received(pipe))
    return tally


def run(fault: Callable[[Plan, Random], Counter[str]], rounds: int, seed: int, seeds: int = SEEDS) -> Counter[str]:
    """A fault that came too late to break its session off is checked all the same, and another is drawn."""
    rng, total = Random(seed), Counter[str]()
    while (done := total["rounds"]) < rounds:
        if total["late"] > 10 * rounds:
            raise RuntimeError("the faults do not reach the sessions")
        total += fault(Plan(PROTOCOLS[done % len(PROTOCOLS)], seed + rng.randrange(seeds)), rng)
    return total


def failures(total: Counter[str]) -> dict[str, int]:
    return {name: total[name] for name in ("lost", "invented", "damaged", "not resumed", "unexplained") if total[name]}


def _print(title: str, total: Counter[str]) -> None:
    print(f"{title}: {total['rounds']} sessions broken off, and {total['late']} more that ended first")
    print(f"  finished trials lost or changed: {total['lost']} of {total['finished']:,}")
    print(f"  answered but not finished, with the commit cut off: {total['cut off']}")
    print(f"  stored but never answered so: {total['invented']}")
    print(f"  failed integrity checks: {total['damaged']}")
    print(f"  not resumed to the end with each trial once: {total['not resumed']}")
    print(f"  target, nothing finished is lost and all resume: {'MISSED' if failures(total) else 'met'}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--full-disks", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    killed = run(kill_round, options.kills, options.seed)
    _print("SIGKILL", killed)
    full = run(partial(full_disk_round, tmpfs=can_mount()), options.full_disks, options.seed)
    _print("A full tmpfs" if can_mount() else "RLIMIT_FSIZE, since no tmpfs may be mounted", full)
    print(f"  with no message that names the full disk: {full['unexplained']}")
    raise SystemExit(bool(failures(killed + full)))
