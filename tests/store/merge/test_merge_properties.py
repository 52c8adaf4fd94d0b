"""Whatever three laptops do, whatever their clocks say and whenever they merge, combining them gives one result."""

import shutil
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
import time_machine
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fextask.children.consent import granted, record_consent
from fextask.children.details import link_children, rename_child
from fextask.children.outcomes import add_outcome
from fextask.errors import FextaskError
from fextask.play.records import Press, Scope
from fextask.store.address import parse_address
from fextask.store.backup.writing import back_up
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.merge.pool import Pool
from fextask.store.merge.sync import pooled_copy, sync
from fextask.store.people.children import edit_child, select_children
from fextask.store.people.consents import studied_children
from fextask.store.people.erasure import erase
from fextask.store.played.sessions import exclude
from fextask.studies.allocation.allocating import set_arms
from fextask.studies.enrolling import leave
from fextask.studies.leaving import Leaving
from fextask.studies.placing import assign
from fextask.studies.plan.stored import find_study
from fextask.tasks.witch.play.protocol.board_game import board_game_protocol
from fextask.tasks.witch.play.rules.moves import Figure
from tests.support.playing import Scripted, enrolled, play, protocol
from tests.support.studying import locked_study, records, sql
from tests.support.witch import racers

SOLO, PAIR = protocol({"trials": 3}), board_game_protocol(2, "quick", [Figure.WITCH], ["purple"], False, False)
CODES = ("a", "b", "c", "d")
ACTS = "add rename born note archive outcome withdraw grant erase link merge solo pair stop resume exclude"
ACTS += " leave arm assign"
STEPS = st.lists(
    st.tuples(st.integers(0, 2), st.sampled_from(ACTS.split()), st.integers(0, 3), st.integers(0, 3)),
    min_size=6,
    max_size=25,
)
SKEWS = (timedelta(), timedelta(days=-40), timedelta(hours=11))  # of each laptop's clock
ORDERS = st.permutations(range(3))
# Two players erased on two laptops; a link against an erasure; a session that is resumed after it was merged.
SHARED = [(0, "pair", 0, 1), (1, "merge", 0, 0), (2, "merge", 0, 0), (1, "erase", 0, 0), (2, "erase", 1, 0)]
LINKED = [(0, "add", 0, 3), (1, "add", 0, 3), (1, "solo", 3, 0), (2, "merge", 0, 0), (2, "merge", 0, 1)]
LINKED += [(2, "link", 3, 4), (0, "erase", 3, 0)]
RESUMED = [(0, "stop", 0, 0), (1, "merge", 0, 0), (1, "exclude", 0, 0), (0, "resume", 0, 0), (2, "born", 0, 1)]
RESUMED += [(1, "assign", 0, 2), (0, "assign", 0, 1)]
ONE_ERASED = [(0, "pair", 0, 1), (0, "arm", 0, 1), (1, "erase", 0, 0), (2, "withdraw", 2, 0), (0, "solo", 2, 0)]
# The slow laptop withdraws after another has granted again; and grants again after hearing of a withdrawal.
UNHEARD = [(2, "withdraw", 0, 0), (2, "grant", 0, 0), (1, "withdraw", 0, 0), (2, "withdraw", 1, 0)]
UNHEARD += [(0, "withdraw", 2, 0), (1, "merge", 0, 0), (1, "grant", 2, 0), (0, "solo", 1, 0), (1, "solo", 1, 0)]


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("templates")
    with Database(folder / "made.db", write=True) as db:
        back_up(db, folder / "empty.db")
        locked_study(db, [enrolled(db, code) for code in CODES[:3]])
        back_up(db, folder / "study.db")
    return folder


class World:
    """The laptops, and a plain record of what was done on them, in the order that it was done."""

    def __init__(self, templates, folder, stack):
        self.templates, self.folder, self.stack, self.numbers = templates, folder, stack, count()
        self.laptops = [self.copy(templates / "study.db") for _ in range(3)]
        self.children = [each.uuid for each in select_children(self.laptops[0])]
        self.grants = [(uuid, set()) for uuid in self.children]  # each with the withdrawals that its laptop had
        self.withdrawals = {}  # their children, by number
        self.heard = [set() for _ in self.laptops]  # of withdrawals, by number, and of links
        self.erased, self.links, self.notes, self.sessions = set(), [], {}, {}

    def copy(self, path):
        new = self.folder / f"{next(self.numbers)}.db"
        shutil.copyfile(path, new)
        db = self.stack.enter_context(Database(new, write=True))
        db.unwrapped("PRAGMA synchronous = OFF")
        return db

    def clone(self, db):
        back_up(db, path := self.folder / f"{next(self.numbers)}.db")
        return self.copy(path)

    def empty(self):
        return self.copy(self.templates / "empty.db")

    def step(self, laptop, act, first, second):
        db = self.laptops[laptop]
        known = select_children(db)
        if act == "merge":
            merge_files(db, [self.laptops[second % 3].path])
            self.heard[laptop] |= self.heard[second % 3]
        elif act == "add":
            self.grants.append((uuid := enrolled(db, CODES[second]).uuid, set()))
            self.children.append(uuid)
        elif known:
            self.act_on(db, act, known[first % len(known)], known[second % len(known)], second)

    def act_on(self, db, act, one, other, number):
        heard = self.heard[self.laptops.index(db)]
        match act:
            case "rename":
                rename_child(db, one, CODES[number])
            case "born":
                edit_child(db, one.uuid, {"born": date(2016 + number, 1, 1) if number else None})
            case "archive":
                edit_child(db, one.uuid, {"archived": number % 2 == 0})
            case "note":
                self.notes[text := f"note {next(self.numbers)}"] = one.uuid
                edit_child(db, one.uuid, {"note": text})
            case "outcome":
                add_outcome(db, one, "rating", number, date(2025, 1, 1))
            case "withdraw":
                record_consent(db, one, [], [Scope.RESEARCH], date.today(), "1")
                self.withdrawals[withdrawal := next(self.numbers)] = one.uuid
                heard.add(withdrawal)
            case "grant":
                record_consent(db, one, [Scope.RESEARCH], [], date.today(), f"form {next(self.numbers)}")
                same = self.same_as(one.uuid, [link for link in self.links if link in heard])
                self.grants.append((one.uuid, {n for n, who in self.withdrawals.items() if n in heard and who in same}))
            case "erase":
                erase(db, one.uuid)
                self.erased.add(one.uuid)
            case "link":
                link_children(db, one, other)
                self.links.append(frozenset({one.uuid, other.uuid}))
                heard.add(self.links[-1])
            case "solo" | "stop" | "resume" | "pair":
                players = [one, other] if act == "pair" else [one]
                script = {("move", 1): [Press(100, "ctrl+q")]} if act == "stop" else {}
                plan, player = (PAIR, racers(-50, 0)) if act == "pair" else (SOLO, Scripted(script))
                ending, session = play(db, plan, player, players, resume=act == "resume")
                self.sessions[session] = ({each.uuid for each in players}, ending.status)
            case "exclude":
                for session, seat in sql(db.path, "SELECT session, seat FROM seats WHERE child = ?", one.uuid):
                    exclude(db, session, seat, f"reason {number}" if number else None)
            case "leave":
                leave(db, find_study(db, None), one, list(Leaving)[number], date.today())
            case "assign":
                for (session,) in sql(db.path, "SELECT session FROM seats WHERE child = ?", one.uuid):
                    assign(db, find_study(db, None), session, ("pre", "play-1", "post", None)[number])
            case "arm":
                if sql(db.path, "SELECT 1 FROM enrolments WHERE child = ?", one.uuid):
                    set_arms(db, find_study(db, None), {one.uuid: ("training", "control")[number % 2]}, "import")

    def same_as(self, uuid, links=None):
        group, links = {uuid}, self.links if links is None else links
        for _ in links:
            group = group.union(*(link for link in links if link & group))
        return group

    def lives(self, uuid):
        return not self.same_as(uuid) & self.erased

    def consent_of(self, uuid):
        same = self.same_as(uuid)
        withdrawals = {number for number, who in self.withdrawals.items() if who in same}
        return any(withdrawals <= known for who, known in self.grants if who in same)


@contextmanager
def acted_out(templates, steps):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        world = World(templates, Path(folder), stack)
        for step in steps:
            with time_machine.travel(SKEWS[step[0]]), suppress(FextaskError):  # such as an ID that is taken
                world.step(*step)
        yield world


def research_consents(db):
    """As sessions and exports each find them."""
    with db.reading() as connection:
        studied = studied_children(connection)
    found = {each.uuid: Scope.RESEARCH in granted(db, each) for each in select_children(db)}
    assert studied == {uuid for uuid, stands in found.items() if stands}
    return found


@pytest.mark.slow
@settings(max_examples=20)
@given(STEPS, ORDERS, ORDERS)
@example(SHARED, [0, 1, 2], [2, 1, 0])
@example(LINKED, [0, 1, 2], [2, 1, 0])
@example(RESUMED, [0, 1, 2], [1, 2, 0])
@example(ONE_ERASED, [0, 1, 2], [1, 2, 0])
@example(UNHEARD, [0, 1, 2], [2, 1, 0])
def test_merging_is_repeatable_and_independent_of_order(templates, steps, one_order, another):
    with acted_out(templates, steps) as world:
        paths, gathered = [db.path for db in world.laptops], world.empty()
        merge_files(gathered, [paths[n] for n in one_order])
        result = records(gathered.path)

        first, second, third = (world.clone(world.laptops[n]) for n in another)
        merge_files(second, [third.path])
        merge_files(first, [second.path])
        assert records(first.path) == result
        assert not merge_files(gathered, [*reversed(paths), first.path])
        assert records(gathered.path) == result

        living = {min(world.same_as(uuid)) for uuid in world.children if world.lives(uuid)}
        assert research_consents(gathered) == {uuid: world.consent_of(uuid) for uuid in living}
        codes = dict(sql(gathered.path, "SELECT uuid, code FROM children"))
        assert set(codes) == living and len(set(codes.values())) == len(living)
        assert {text for (text,) in sql(gathered.path, "SELECT value FROM personal WHERE field = 'note'")} == {
            text for text, uuid in world.notes.items() if world.lives(uuid)
        }
        assert dict(sql(gathered.path, "SELECT uuid, status FROM sessions")) == {
            session: status for session, (players, status) in world.sessions.items() if any(map(world.lives, players))
        }
        assert not sql(gathered.path, "SELECT 1 FROM witch_responses NATURAL JOIN seats WHERE child IS NULL")
        births = dict(sql(gathered.path, "SELECT child, value FROM personal WHERE field = 'born' ORDER BY at"))
        ages = "SELECT child, age_months, coalesce(played_at, started_at) FROM seats JOIN sessions ON uuid = session"
        for uuid, age, played in sql(gathered.path, ages):
            born, day = births.get(uuid), datetime.fromisoformat(played).astimezone()
            assert age == (born and (day.year - int(born[:4])) * 12 + day.month - 1)
        counted = "SELECT child FROM enrolments UNION SELECT child FROM erased_enrolments"
        assert {uuid for (uuid,) in sql(gathered.path, counted)} == {
            min(world.same_as(uuid)) for uuid in world.children[:3]
        }


@settings(max_examples=2)
@given(STEPS, ORDERS)
@example(SHARED, [0, 1, 2])
@example(LINKED, [1, 0, 2])
@example(RESUMED, [1, 2, 0])
@example(ONE_ERASED, [0, 2, 1])
@example(UNHEARD, [2, 0, 1])
@pytest.mark.slow
def test_syncing_ends_in_one_pool_that_holds_only_what_it_may(templates, postgres, steps, order):
    with acted_out(templates, steps) as world:
        pools = []
        for sequence in (order, order[::-1]):
            laptops = [world.clone(world.laptops[n]) for n in sequence]
            with Pool(parse_address(postgres.url(postgres.new_database())), write=True) as pool:
                for db in laptops * 2:  # the second round brings each laptop what the later ones sent
                    sync(db, pool)
                assert not any(sync(db, pool)[1] for db in laptops)
                with pooled_copy(pool, pytest.fail) as copy:
                    pools.append(records(copy.path))
        assert pools[0] == pools[1]

        def studied(uuid):
            return world.lives(uuid) and world.consent_of(uuid)

        assert pools[0]["personal"] == []
        assert {row[0] for row in pools[0]["children"] if row[1]} == {
            min(world.same_as(uuid)) for uuid in world.children if studied(uuid)
        }
        assert {row[0] for row in pools[0]["sessions"]} == {
            session
            for session, (players, _) in world.sessions.items()
            if any(map(world.lives, players)) and all(map(studied, filter(world.lives, players)))
        }
