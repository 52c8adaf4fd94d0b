"""The BIDS export, against the official validator and against its source."""

import csv
import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from fextask.exports import bids
from fextask.exports.codebook import OF_CHILDREN
from fextask.exports.kinds import ExportFormat
from fextask.exports.replacing import staged
from fextask.exports.source import read_source
from fextask.results.scoring import USUAL
from fextask.store.played.selection import Selection
from tests.support.awkward_export import IDS, awkward_source, whole


def read(*paths):
    lines = (path.read_text("utf-8").splitlines() for path in paths)
    return [row for each in lines for row in csv.DictReader(each, delimiter="\t")]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return awkward_source(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def dataset(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bids")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEXTASK_HOME", str(tmp_path_factory.mktemp("home")))
        with staged(folder, ExportFormat.BIDS, overwrite=False) as draft:  # so that the validator meets the manifest
            bids.write(source, draft)
    return folder


def test_the_validator_finds_no_errors(dataset, tmp_path):
    validator = [sys.executable, "-c", "from bids_validator_deno import cli; cli()"]
    env = os.environ | {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path)}
    command = [*validator, "--json", "--max-rows", "-1", dataset]
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=300)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert [issue for issue in report["issues"]["issues"] if issue["severity"] == "error"] == []
    assert done.returncode == 0
    assert len(report["summary"]["subjects"]) == 9


@pytest.mark.parametrize(
    ("task", "table", "count", "rt"),
    [("witch", "witch_trials", "trial", "move_rt_ms"), ("soup", "soup_decisions", "decision", "rt_ms")],
)
def test_response_time_is_in_seconds(source, dataset, task, table, count, rt):
    rows, frame = read(*dataset.glob(f"sub-*/*/beh/*_task-{task}_beh.tsv")), whole(source, table)
    found = {(row["session"], int(row[count])): float(row["response_time"].replace("n/a", "nan")) for row in rows}
    assert len(rows) == len(frame) and frame[rt].max() > 100
    assert found == pytest.approx((frame.set_index(["session", count])[rt] / 1000).to_dict(), nan_ok=True)
    sidecar = json.loads((dataset / f"task-{task}_beh.json").read_text("utf-8"))
    assert (sidecar["response_time"]["Units"], sidecar[rt]["Units"]) == ("s", "ms")
    assert set(rows[0]) < set(sidecar)


def test_awkward_ids_and_guests_are_distinct_subjects_with_their_own_answers(dataset):
    rows = read(dataset / "participants.tsv")
    subjects = {row["participant_id"]: row["child"] for row in rows}
    assert sorted(subjects.values()) == sorted([*IDS[:-2], "'=1+1", "'n/a", "n/a", "n/a"])
    assert all(re.fullmatch("sub-[a-z0-9]+", subject) for subject in subjects)
    for subject, child in subjects.items():
        answers = read(*dataset.glob(f"{subject}/*/beh/*.tsv"))
        assert {row["child"] for row in answers} == (set() if child == "'n/a" else {child})


def test_sessions_are_listed_in_order_and_an_empty_one_has_no_rows(dataset):
    first, partner, idle = (f"sub-{bids.child_label(child)}" for child in IDS[:3])
    own, others = (read(dataset / subject / f"{subject}_sessions.tsv") for subject in (first, partner))
    assert [(row["session_id"], row["game"]) for row in own] == [
        ("ses-001", "witch"),
        ("ses-002", "witch"),
        ("ses-003", "soup"),
    ]
    assert own[-1]["session"] == others[-1]["session"]
    assert own[0]["operator"] == '\'@home "A" B'
    assert read(dataset / idle / "ses-002" / "beh" / f"{idle}_ses-002_task-witch_beh.tsv") == []


def test_the_other_tables_are_whole_and_negative_numbers_stay_numbers(source, dataset):
    for table in ("scores", "soup_turns", "soup_players", "outcomes", *(each.name for each in OF_CHILDREN)):
        assert len(read(*dataset.rglob(f"{table}.tsv"))) == len(whole(source, table)) > 0
    outcome = read(dataset / "sourcedata" / "outcomes.tsv")[0]
    assert (outcome["child"], outcome["outcome"], outcome["value"]) == ("007", "'+span", "-1.5")


@pytest.mark.parametrize(("sessions", "outcomes", "said"), [(0, 0, []), (1, 0, ["Some"]), (1, 1, ["All"])])
def test_the_readme_says_when_data_is_simulated(source, tmp_path, sessions, outcomes, said):
    marked = {
        "sessions": source.sessions.assign(simulated=sessions),
        "outcomes": source.outcomes.assign(simulated=outcomes),
    }
    bids.write(replace(source, **marked), tmp_path)
    assert re.findall(r"(\w+) of this data is simulated", (tmp_path / "README").read_text("utf-8")) == said
    assert not {"Authors", "License"} & set(json.loads((tmp_path / "dataset_description.json").read_text("utf-8")))


def test_an_empty_selection_is_remarked_on(db, tmp_path_factory):
    with db.reading():
        remarks = bids.write(read_source(db, Selection(), USUAL), tmp_path_factory.mktemp("empty"))
    assert "No session" in remarks[-1]
