"""Whatever is done on two laptops, in any order, their records agree with a plain model and nothing leaks.

Every typed field holds a marker. `mk7open` marks what an export may show of child 7, `mk7covariate` what it shows only
when asked, and `mk7private` what it never may.
"""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from fextask.children import goals, notes
from fextask.children.consent import granted, record_consent
from fextask.children.covariates import covariates_of, remove_covariate, set_covariate
from fextask.children.details import add_child, find_child, rename_child
from fextask.children.outcomes import add_outcome, set_direction
from fextask.play.records import Scope, Settings
from fextask.results.calibration.queries import insert_calibration
from fextask.store.backup.swapping import last_restore
from fextask.store.database import Database
from fextask.store.laptop import INSTITUTION, set_laptop_value
from fextask.store.people.children import select_children
from fextask.store.people.tickets import select_tickets
from fextask.store.played.sessions import exclude
from fextask.studies.enrolling import enrol
from fextask.studies.plan import locking
from fextask.studies.plan.stored import find_study
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from tests.support.laptop_model import Entry, Records, Sent
from tests.support.playing import play, protocol
from tests.support.studying import PLAN, locked_study, on_disk, sql, write_plan
from tests.support.tickets import Tablet, issue, results_file
from tests.support.typed_fields import columns_without, mark_the_rest

LAPTOPS, ANY = st.integers(0, 1), st.integers(0, 11)
KINDS = st.sampled_from(["note", "goal", "covariate"])
MARKER = re.compile(rb"(mk\d+)(open|covariate|private)", re.IGNORECASE)
SIGNED = date.today() - timedelta(30)
MARKED_PLAN = PLAN.replace('"trial"', '"mkstudy"')


@pytest.fixture(scope="module")
def template(tmp_path_factory, empty_database):
    """A database with a study, and with a marker in all that is typed about no child."""
    path = shutil.copy(empty_database, tmp_path_factory.mktemp("template") / "fextask.db")
    with Database(path, write=True) as db:
        locked_study(db, [], text=MARKED_PLAN)
        amended = write_plan(path.parent, MARKED_PLAN.replace("window_days = 5", "window_days = 6"))
        locking.add_plan(db, amended, "mkstudy reason")
        insert_calibration(db, "mkstudy", {"weights": PROVISIONAL.weights, "prior_sd": PROVISIONAL.prior_sd})
        set_laptop_value(db, INSTITUTION, '{"institution": "mkstudy"}')
    return path


def code_of(child):
    return f"{child}open"


def markers_in(folder):
    contents = (path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return {
        (child.decode().lower(), kind.decode().lower()) for each in contents for child, kind in MARKER.findall(each)
    }


def pick(among, number):
    return among[number % len(among)] if among else None


@dataclass
class Laptop:
    home: Path
    db: Database
    model: Records = field(default_factory=Records)
    before_restore: Records | None = None
    erased_here: set[str] = field(default_factory=set)  # those whom it held when it learned of their erasure

    def becomes(self, model):
        if gone := set(self.model.living) & model.erased:
            self.erased_here |= gone
            self.before_restore = None  # an erasure deletes the copy that a restore kept
        self.model = model


class TwoLaptops(RuleBasedStateMachine):
    def __init__(self, template, fextask):
        super().__init__()
        self.folder, self.fextask = Path(tempfile.mkdtemp()), fextask
        self.numbers, self.backups, self.laptops, self.sent = count(), [], [], []
        for name in ("first", "second"):
            (home := self.folder / name).mkdir()
            db = Database(shutil.copy(template, home / "fextask.db"), write=True)
            db.unwrapped("PRAGMA synchronous = OFF")
            self.laptops.append(Laptop(home, db))

    def teardown(self):
        for laptop in self.laptops:
            laptop.db.close()
        shutil.rmtree(self.folder)

    def at(self, number):
        laptop = self.laptops[number]
        os.environ.update(FEXTASK_HOME=str(laptop.home), FEXTASK_DB=str(laptop.db.path))
        return laptop

    def new_file(self, ending):
        return self.folder / f"{next(self.numbers)}{ending}"

    def new_entry(self, child, kind, note=None):
        number = next(self.numbers)
        text = f"{child}{'covariate' if kind == 'covariate' else 'private'} {number}"
        return Entry(number, child, kind, text, (note or number) if kind == "note" else None)

    @initialize()
    def both_know_two_children(self):
        for _ in range(2):
            self.add_a_child(0)
        self.merge(1, None)
        self.back_up(0)

    @rule(number=LAPTOPS)
    def add_a_child(self, number):
        laptop, child = self.at(number), f"mk{next(self.numbers)}"
        db, shown, private = laptop.db, code_of(child), f"{child}private"
        rename_child(db, add_child(db, f"{private} first ID", f"{private} name", date(2019, 4, 2)), shown)
        found = find_child(db, shown)
        record_consent(db, found, list(Scope), [], SIGNED, private)
        enrol(db, find_study(db, None), found, "north", None)
        plan = protocol({"name": shown, "trials": 1}, name=shown)
        _, session = play(db, plan, who=[found], settings=Settings(operator=shown))
        exclude(db, session, 1, shown)
        notes.note_participation(db, found, session, notes.Participation("keen", private))
        add_outcome(db, found, shown, 1, SIGNED)
        set_direction(db, shown, "lower")
        laptop.model = laptop.model.plus(children=[child])
        for kind in ("note", "goal", "covariate"):
            self.write(laptop, self.new_entry(child, kind))
        self.play_on_a_tablet(number, laptop.model.living.index(child))
        mark_the_rest(db, found.uuid, session, child, shown)
        unmarked = [str(column) for column in columns_without(db, "mk")]
        assert unmarked == [], "type a marker into these here, or list them in NOT_TYPED"

    def write(self, laptop, entry, replacing=None):
        db, child = laptop.db, find_child(laptop.db, code_of(entry.child))
        replaced = laptop.model.standing(entry.child, entry.kind)
        if entry.kind == "covariate":
            set_covariate(db, child, f"{entry.child}covariate", entry.text)
        elif entry.kind == "goal":
            goal = next(iter(goals.goals_of(db, child.uuid)), None)
            goals.save_goal(db, child, entry.text, dict.fromkeys(goals.LEVELS, entry.text), goal)
        elif replacing:
            notes.edit_note(db, child, self.stored_note(db, child, replacing), entry.text)
            replaced = [replacing]
        else:
            notes.add_note(db, child, entry.text)
            replaced = []
        laptop.model = laptop.model.plus(entries=[entry], replaced=replaced)

    @staticmethod
    def stored_note(db, child, entry):
        return next(note for note in notes.notes_on(db, child) if note.text == entry.text)

    @rule(number=LAPTOPS, which=ANY)
    def add_a_note(self, number, which):
        laptop = self.at(number)
        if child := pick(laptop.model.living, which):
            self.write(laptop, self.new_entry(child, "note"))

    @rule(number=LAPTOPS, which=ANY, kind=KINDS)
    def edit(self, number, which, kind):
        laptop = self.at(number)
        child = pick(laptop.model.living, which)
        if earlier := pick(laptop.model.standing(child, kind), which):
            self.write(laptop, self.new_entry(child, kind, earlier.note), earlier)

    @rule(number=LAPTOPS, which=ANY, kind=KINDS)
    def remove(self, number, which, kind):
        laptop = self.at(number)
        child = pick(laptop.model.living, which)
        if not (standing := laptop.model.standing(child, kind)):
            return
        db, found = laptop.db, find_child(laptop.db, code_of(child))
        if kind == "note":
            notes.remove_note(db, found, self.stored_note(db, found, note := pick(standing, which)))
            laptop.model = laptop.model.plus(removed_notes=[note.note], replaced=[note])
        else:
            if kind == "goal":
                goals.remove_goal(db, found, goals.goals_of(db, found.uuid)[0])
            else:
                remove_covariate(db, found, f"{child}covariate")
            laptop.model = laptop.model.plus(replaced=standing)

    @rule(number=LAPTOPS, which=ANY)
    def withdraw(self, number, which):
        laptop = self.at(number)
        if child := pick(laptop.model.living, which):
            self.fextask("consent", code_of(child), "--withdraw", "research")
            laptop.model = laptop.model.plus(withdrawn=[child])

    @rule(number=LAPTOPS, which=ANY)
    def import_a_covariate(self, number, which):
        laptop = self.at(number)
        if child := pick(laptop.model.living, which):
            entry, heading = self.new_entry(child, "covariate"), f"{child}covariate"
            (table := self.new_file(".csv")).write_text(f"child,{heading}\n{code_of(child)},{entry.text}\n")
            self.fextask("covariate", "import", table, "--column", f"covariate={heading}")
            laptop.model = replace(laptop.model.plus(entries=[entry]), last_import=frozenset([entry]))

    @precondition(lambda self: any(laptop.model.last_import for laptop in self.laptops))
    @rule()
    def undo_the_import(self):
        laptop = self.at(0 if self.laptops[0].model.last_import else 1)
        self.fextask("covariate", "import", "--undo")
        laptop.model = replace(laptop.model.plus(replaced=laptop.model.last_import), last_import=frozenset())

    @rule(number=LAPTOPS)
    def import_the_old_lists(self, number):
        """They change nothing: neither an erased child nor a withdrawn consent comes back."""
        laptop = self.at(number)
        if not (living := laptop.model.living):
            return
        rows = "".join(f"{code_of(child)},2019-04-02\n" for child in {*living, *laptop.erased_here})
        (roster := self.new_file(".csv")).write_text(f"id,born\n{rows}")
        self.fextask("child", "import", roster)
        rows = "".join(f"{code_of(child)},north,tasks research,{SIGNED}\n" for child in living)
        (enrolment := self.new_file(".csv")).write_text(f"child,site,consent,consent_date\n{rows}")
        self.fextask("study", "enrol", enrolment)

    @rule(number=LAPTOPS, which=ANY)
    def play_on_a_tablet(self, number, which):
        laptop = self.at(number)
        if child := pick(laptop.model.living, which):
            plan = protocol({"trials": 1}, name=f"for{code_of(child)}", title=code_of(child), purpose="training")
            tablet, ticket = Tablet(), issue(laptop.db, find_child(laptop.db, code_of(child)), plan)
            session = tablet.play(ticket, datetime.now().astimezone()).heading.session
            secret = next(each.secret for each in select_tickets(laptop.db) if each.uuid == ticket.id)
            self.sent.append(Sent(next(self.numbers), child, ticket.id, secret, session, results_file(tablet)))
            laptop.model = laptop.model.plus(tickets=self.sent[-1:])

    @rule(number=LAPTOPS, which=ANY)
    def collect(self, number, which):
        laptop, sent = self.at(number), pick(self.sent, which)
        has_its_key = sent in laptop.model.tickets and sent.child in laptop.model.living
        (path := self.new_file(".txt")).write_bytes(sent.file)
        self.fextask("ticket", "collect", path, refused=not has_its_key)
        laptop.model = laptop.model.plus(collected=[sent] * has_its_key)

    @rule(number=LAPTOPS)
    def back_up(self, number):
        laptop = self.at(number)
        self.fextask("backup", path := self.new_file(".db"))
        self.backups.append((path, laptop.model))

    @rule(number=LAPTOPS, which=ANY)
    def restore(self, number, which):
        laptop, (path, backup), before = self.at(number), pick(self.backups, which), self.laptops[number].model
        self.fextask("restore", path)
        laptop.becomes(before.restored_from(backup))
        laptop.before_restore = before

    @precondition(lambda self: any(laptop.before_restore for laptop in self.laptops))
    @rule()
    def undo_the_restore(self):
        laptop = self.at(0 if self.laptops[0].before_restore else 1)
        if laptop.model.erased != laptop.before_restore.erased and not last_restore(laptop.db.path):
            laptop.before_restore = None  # an automatic backup held the erased child, so all of them went
            return
        self.fextask("restore", "--undo", "--yes")
        laptop.model, laptop.before_restore = laptop.model.restored_from(laptop.before_restore), None

    @rule(number=LAPTOPS, backup=st.none() | ANY)
    def merge(self, number, backup):
        laptop, other = self.at(number), self.laptops[1 - number]
        path, model = (other.db.path, other.model) if backup is None else pick(self.backups, backup)
        self.fextask("merge", path)
        laptop.becomes(laptop.model.merged_with(model))

    @rule(number=LAPTOPS, which=ANY)
    def erase(self, number, which):
        laptop = self.at(number)
        if child := pick(laptop.model.living, which):
            self.fextask("child", "erase", code_of(child), "--yes")
            laptop.becomes(laptop.model.plus(erased=[child]))

    @rule(number=LAPTOPS, which=ANY, by=st.sampled_from([None, "--child", "--protocol"]), covariates=st.booleans())
    def export(self, number, which, by, covariates):
        model, folder = self.at(number).model, self.new_file("")
        chosen = pick(model.living, which) if by else None
        options = [by, code_of(chosen)] if chosen else []
        self.fextask("export", "-o", folder, *options, *["--covariates"] * covariates)
        selected = set([chosen] if chosen else model.living) - model.withdrawn
        expected = {(child, "open") for child in selected}
        expected |= {(child, "covariate") for child in selected if covariates and model.standing(child, "covariate")}
        assert markers_in(folder) == expected

    @invariant()
    def the_records_are_the_models(self):
        for laptop in self.laptops:
            db, model = laptop.db, laptop.model
            children = {child.code.removesuffix("open"): child for child in select_children(db)}
            assert sorted(children) == model.living
            tickets = {(each.ticket, each.secret) for each in model.tickets if each.child in children}
            assert {(each.uuid, each.secret) for each in select_tickets(db)} == tickets
            collected = {(each.session,) for each in model.collected if each.child in children}
            assert set(sql(db.path, "SELECT session FROM journals")) == collected
            for child, stored in children.items():
                assert (Scope.RESEARCH in granted(db, stored)) == (child not in model.withdrawn)
                assert [goal.title for goal in goals.goals_of(db, stored.uuid)] == model.latest(child, "goal")
                assert list(covariates_of(db, stored).values()) == model.latest(child, "covariate")
                written = sorted(note.text for note in notes.notes_on(db, stored))
                assert written == sorted(note.text for note in model.standing(child, "note"))

    @invariant()
    def no_file_holds_an_erased_child(self):
        for laptop in self.laptops:
            if laptop.model.erased:
                assert not {child for child, _ in markers_in(laptop.home)} & laptop.model.erased
                kept = on_disk(laptop.db.path)
                assert not [
                    each for each in self.sent if each.child in laptop.model.erased and each.secret.encode() in kept
                ]


def test_any_order_of_work_on_two_laptops_keeps_the_records_and_leaks_nothing(template, fextask):
    """For a longer search, set FEXTASK_EXAMPLES. Shrinking takes minutes, and a failure prints its steps anyway."""
    examples = int(os.environ.get("FEXTASK_EXAMPLES", 12))
    quickly = settings(max_examples=examples, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(seed(1)(lambda: TwoLaptops(template, fextask)), settings=quickly)


@pytest.mark.parametrize(
    "steps",
    [
        [("edit", 0, 0, "note"), ("remove", 1, 0, "note"), ("merge", 0, None), ("restore", 0, 0)],
        [("edit", 1, 0, "goal"), ("edit", 0, 0, "goal"), ("edit", 1, 0, "goal"), ("merge", 0, None)],
        [("erase", 1, 0), ("back_up", 1), ("restore", 0, 1), ("import_the_old_lists", 0), ("undo_the_restore",)],
        [
            ("withdraw", 0, 0),
            ("erase", 0, 1),
            ("import_the_old_lists", 0),
            ("restore", 0, 0),
            ("export", 0, 0, None, True),
        ],
        [("import_a_covariate", 0, 0), ("back_up", 0), ("undo_the_import",), ("restore", 0, 1), ("undo_the_import",)],
        [("add_a_child", 0), ("merge", 1, None), ("erase", 0, 2), ("restore", 1, 0), ("merge", 1, None)],
        [
            ("play_on_a_tablet", 0, 0),
            ("collect", 1, 2),
            ("restore", 0, 0),
            ("collect", 0, 2),
            ("merge", 1, None),
            ("collect", 1, 2),
            ("erase", 1, 0),
            ("merge", 0, None),
            ("collect", 0, 2),
        ],
    ],
    ids=[
        "edited here, removed there",
        "edited on both",
        "another laptop's erasure",
        "old lists",
        "an undone import",
        "only in a kept copy",
        "a ticket newer than the backup",
    ],
)
def test_orders_that_a_short_search_may_miss(template, fextask, steps):
    machine = TwoLaptops(template, fextask)
    try:
        machine.both_know_two_children()
        for name, *arguments in steps:
            getattr(machine, name)(*arguments)
            machine.the_records_are_the_models()
            machine.no_file_holds_an_erased_child()
    finally:
        machine.teardown()
