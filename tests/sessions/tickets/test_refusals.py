"""A file that is damaged, or that no tablet could have written, is refused with its cause and changes nothing."""

import json
import shutil
from copy import deepcopy
from random import Random
from types import SimpleNamespace

import pytest

from fextask.errors import EntryError
from fextask.play.records import Press
from fextask.sessions.tickets import results_file as reading
from fextask.sessions.tickets.collecting import collect
from fextask.stages.virtual.people import Person, seated
from fextask.store.database import Database
from fextask.tasks.protocols import load_protocol
from tests.support.playing import Scripted, play
from tests.support.studying import records
from tests.support.tickets import PRACTICE, Tablet, consenting_child, in_days, issue, sealed_file, ticket_for

STOPPED_AT = {"sides-assess": "same", "span-assess": "recall", "soup-assess": "ask_judge"}


@pytest.fixture(scope="module")
def played(tmp_path_factory, empty_database):
    """A laptop with a ticket for each game. `witch` has two whole sessions, and the others a stopped one."""
    path = shutil.copy(empty_database, tmp_path_factory.mktemp("played") / "fextask.db")
    with Database(path, write=True) as db:
        tablet, tickets = Tablet(), {"witch": issue(db, consenting_child(db), PRACTICE)}
        for day in (0, 1):
            tablet.play(tickets["witch"], in_days(day))
        for name, scene in STOPPED_AT.items():
            tickets[name] = issue(db, other := consenting_child(db, name), name)
            usual = seated(load_protocol(name), [Person.typical()], Random(1))
            tablet.play(tickets[name], in_days(0), Scripted({(scene, 3): [Press(100, "ctrl+q")]}, usual), True)
        _, others_session = play(db, PRACTICE, who=[other])
    results = {name: tablet.results(ticket).model_dump(mode="json") for name, ticket in tickets.items()}
    return SimpleNamespace(path=path, tickets=tickets, results=results, others_session=others_session)


@pytest.fixture
def laptop(played, tmp_path):
    with Database(shutil.copy(played.path, tmp_path / "copy.db"), write=True) as db:
        yield db


def refusal(db, raw):
    before = records(db.path)
    with pytest.raises(EntryError, match="Nothing was collected from sent") as refused:
        collect(db, "sent.txt", raw)
    assert records(db.path) == before
    return str(refused.value)


def altered(played, alter, name="witch"):
    """The last journal is altered, so that a refusal must also undo the sessions before it."""
    results = deepcopy(played.results[name])
    alter(results["journals"][-1])
    return sealed_file((played.tickets[name], results))


def writes(journal):
    return [entry for entry in journal["entries"] if entry["kind"] == "wrote"]


def row(journal, change=0):
    return writes(journal)[0]["changes"][change]["values"]


def flip(values, name):
    values[name] = not values[name]


def amend(journal, table, where, values):
    entry = {"how": "amend", "table": table, "where": where, "values": values}
    journal["entries"].insert(-1, writes(journal)[0] | {"changes": [entry], "state": None})


def cut_short(journal):
    del journal["entries"][journal["entries"].index(writes(journal)[0]) + 1 : -1]


def played_on(journal):
    journal["entries"].insert(-1, writes(journal)[0])


WITCH = {
    'another "target_cauldron"': lambda j: row(j).update(target_cauldron=(row(j)["target_cauldron"] + 1) % 10),
    "has another": lambda j: j["heading"].update(seed=j["heading"]["seed"] ^ 1),
    'another "correct"': lambda j: flip(row(j, 1), "correct"),
    "does not fit its answer": lambda j: row(j, 1).update(chosen_ingredient=None),
    "not on the screen": lambda j: row(j, 1).update(chosen_cauldron=-1),
    "unknown input": lambda j: row(j, 1).update(input="=1+1"),
    "protocol is not in the ticket": lambda j: j["heading"].update(protocol_hash="0" * 64),
    "not the ticket's": lambda j: j["heading"]["settings"].update(operator="somebody"),
    "visit is not in the ticket": lambda j: j["heading"].update(visit="post"),
    "not on offer": lambda j: j["heading"].update(started=in_days(80).isoformat()),
    "where the session before it left off": lambda j: j["heading"].update(start={"shelf": 9}),
    "where its ticket says": lambda j: j["heading"].update(previous=None),
    "does not allow": lambda j: j["heading"].update(previous=j["heading"]["ticket"], start={"known": 5}),
    "unknown table": lambda j: writes(j)[0]["changes"][0].update(table="consents"),
    'unknown column, "session"': lambda j: row(j).update(session="another"),
    '"move_rt_ms" of the wrong kind': lambda j: row(j, 1).update(move_rt_ms="fast"),
    '"dice_ms" of the wrong kind': lambda j: row(j).update(dice_ms=float("nan")),
    '"phases" of the wrong kind': lambda j: row(j).update(phases=[{"name": "move"}]),
    'no "after_break"': lambda j: row(j).pop("after_break"),
    "never changes": lambda j: amend(j, "witch_responses", {"trial": 3}, {"correct": True}),
    "the game never changes": lambda j: amend(j, "witch_responses", {"trial": 1}, {"marked_spoiled": True}),
    "not recorded as the game": lambda j: writes(j)[0]["changes"].pop(),
    "carried on from trial 1": lambda j: writes(j)[0].update(state={"shelf": 40}),
    "steps remain": cut_short,
    "after the end": played_on,
    "another reason": lambda j: j["entries"][-1].update(reason="stop_rule"),
    "out of order": lambda j: j["entries"].pop(0),
    "no clock gives": lambda j: j["entries"][0].update(at="0001-01-01T00:00:00+10:00"),
    "its device": lambda j: j["entries"][0]["rig"]["details"].update(supervised=True),
    "not as the player writes it": lambda j: j["heading"].update(seed="7"),
    "newer player than this": lambda j: j["entries"][0].update(version="99.0.0", battery=1),
    "newer player than fextask": lambda j: (j["entries"][0].update(version="99.0.0"), row(j).update(more=1)),
}
OTHERS = [
    ("sides-assess", "marked otherwise", lambda j: flip(row(j), "correct")),
    ("sides-assess", 'another "rule"', lambda j: row(j).update(rule="mixed")),
    ("sides-assess", "before it was asked", lambda j: row(j).update(rt_ms=-5)),
    ("span-assess", "marked otherwise", lambda j: flip(row(j), "correct")),
    ("span-assess", "not on the screen", lambda j: row(j).update(tapped="1 1", correct=False)),
    ("soup-assess", "not on the screen", lambda j: row(j).update(choice="pink", correct=False)),
    ("span-assess", "steps remain", lambda j: j["entries"][-1].update(status="complete", reason=None)),
    ("soup-assess", 'another "correct"', lambda j: flip(row(j), "correct")),
    ("soup-assess", 'another "tell"', lambda j: row(j).update(tell=True)),
    ("soup-assess", 'another "deal"', lambda j: writes(j)[-1]["changes"][-1]["values"].update(deal={})),
    ("soup-assess", "steps remain", lambda j: j["entries"][-1].update(status="complete", reason=None)),
]


@pytest.mark.parametrize(("name", "cause", "alter"), [*(("witch", *each) for each in WITCH.items()), *OTHERS])
def test_what_the_game_could_not_have_produced(laptop, played, name, cause, alter):
    assert cause in refusal(laptop, altered(played, alter, name))


def test_the_unaltered_journals_are_taken_in(laptop, played):
    raw = sealed_file(*((played.tickets[name], results) for name, results in played.results.items()))
    assert collect(laptop, "sent.txt", raw).new == 5


def test_a_session_cannot_take_anothers_place(laptop, played):
    first = played.results["witch"]["journals"][0]
    stolen = altered(played, lambda j: j["heading"].update(session=played.others_session))
    assert "another child's session" in refusal(laptop, stolen)
    assert "in the file twice" in refusal(laptop, altered(played, lambda j: j.update(first)))
    own_event = altered(played, lambda j: j["entries"][1].update(uuid=first["entries"][1]["uuid"]))
    assert "an event of another session" in refusal(laptop, own_event)
    circle = altered(played, lambda j: j["heading"].update(previous=j["heading"]["session"]))
    assert "come after itself" in refusal(laptop, circle)


def test_a_copy_must_begin_as_the_collected_one_does(laptop, played):
    collect(laptop, "sent.txt", altered(played, lambda j: j["entries"].pop()))
    quicker = altered(played, lambda j: row(j, 1).update(move_rt_ms=300))
    assert "does not begin as the copy" in refusal(laptop, quicker)


def with_sealed(raw, change):
    outer = json.loads(raw)
    outer["parts"][0]["sealed"] = change(outer["parts"][0]["sealed"])
    return json.dumps(outer).encode()


@pytest.mark.parametrize(
    ("cause", "spoil"),
    [
        ("is empty", lambda raw: b""),
        ("not a tablet's file", lambda raw: b"\x89PNG\xff" + raw[50:]),
        ("holds tickets", lambda raw: ticket_for(PRACTICE).link("").encode()),
        ("damaged", lambda raw: raw[:-40]),
        ("damaged", lambda raw: b'{"fextask":' + b"[" * 100_000),
        ("damaged", lambda raw: with_sealed(raw, lambda text: text[:400])),
        ("damaged", lambda raw: with_sealed(raw, lambda text: text[:500] + text[500:600].swapcase() + text[600:])),
        ("damaged", lambda raw: with_sealed(raw, lambda text: text[:100].swapcase() + text[100:])),
        ("damaged", lambda raw: with_sealed(raw, lambda text: "é")),
        ("damaged", lambda raw: with_sealed(raw, lambda text: None)),
        ("newer player", lambda raw: raw.replace(b'"format":1', b'"format":2')),
        ("None of its tickets", lambda raw: sealed_file((ticket_for(PRACTICE), {}))),
    ],
)
def test_a_file_that_is_not_whole_or_not_ours(laptop, played, cause, spoil):
    assert cause in refusal(laptop, spoil(altered(played, lambda j: None)))


@pytest.mark.parametrize("limit", ["LARGEST_FILE_BYTES", "LARGEST_PART_BYTES", "LARGEST_UNPACKED_BYTES"])
def test_a_file_that_is_too_large(laptop, played, monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 1000)
    assert "larger than" in refusal(laptop, altered(played, lambda j: None))
