import os
import statistics
import subprocess
import sys
from datetime import date, datetime
from itertools import pairwise

import pytest

from fextask.store.people.months import age_months
from tests.support import ROOT
from tests.support.playing import enrolled, play, protocol

PROMISED = {
    "sessions": "child session protocol protocol_hash started age_months status stop_reason active_minutes seed "
    "version simulated device input language operator study site group visit excluded_reason",
    "witch_trials": "child session block trial practice figure start_square start_facing pips arrow look transition "
    "target_cauldron search target_ingredient chosen_cauldron chosen_ingredient cauldron_correct correct outcome "
    "move_rt_ms search_rt_ms dice_ms",
    "scores": "child session measure value ci_low ci_high n flag calibration",
}


def test_commands_without_a_window_need_neither_a_display_nor_psychopy(tmp_path):
    commands = [
        "--help",
        "run --help",
        "protocol list",
        "protocol show witch-demo",
        "protocol new p",
        "protocol check p.toml",
    ]
    commands += ["child add a", "child list", "simulate witch-demo", "analyze", "export --format csv -o out"]
    script = (
        "import sys; from fextask.cli import app\n"
        f"for command in {commands}: assert not app(command.split(), standalone_mode=False), command\n"
        "assert not {'psychopy', 'pyglet'} & set(sys.modules)"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.linux("a computer with no display")
def test_no_display_is_explained_and_leaves_no_session(fextask, exported):
    assert "no display" in fextask("demo", refused=True)
    assert exported()["sessions"] == []


def test_ids_are_trimmed_text(fextask):
    for typed in ("007", "7", " Zoe\u0308 ", "../x", "NA"):
        fextask("child", "add", typed)
    listed = [line.split(",")[0] for line in fextask("child", "list", "--format", "csv").splitlines()]
    assert listed == ["child", "../x", "007", "7", "NA", "Zoë"]
    assert "already" in fextask("child", "add", "007 ", refused=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["child", "add", " "], "ID is empty"),
        (["child", "add", "a\nb"], "line break"),
        (["child", "add", "b", "--born", "03/04/2020"], "year-month-day"),
        (["child", "add", "b", "--born", "2999-01-01"], "in the future"),
        (["run", "witch-demo", "--child", "ana"], 'Unknown child "ana". Did you mean "anna"?'),
        (["run", "witch-demo"], "either --child ID or --guest"),
        (["run", "witch-demo", "--guest", "--child", "anna"], "either --child ID or --guest"),
        (["run", "witch-demo", "--child", "anna", "--resume"], "no unfinished"),
        (["run", "witch-demo", "--guest", "--language", "xx"], "Unknown language"),
        (["analyze", "--protocol", "nope"], "No session used"),
        (["analyze", "--since", "2026-02-01", "--until", "2026-01-01"], "is after"),
    ],
)
def test_refusals_name_the_cause(fextask, arguments, message):
    fextask("child", "add", "anna")
    assert message in fextask(*arguments, refused=True)


def test_names_are_printed_as_typed(fextask):
    fextask("child", "add", "a", "--name", "[bold]Zoë :smile: [/x]", "--born", "2020-03-14")
    assert "[bold]Zoë :smile: [/x]" in fextask("child", "list")


def test_age_counts_completed_months_from_the_middle_of_the_birth_month():
    assert [age_months(date(2020, 3, 4), date(2025, 3, day)) for day in (4, 14, 15)] == [59, 59, 60]


def test_an_export_has_the_promised_columns_and_nothing_personal(db, fextask, exported):
    play(db, protocol({"trials": 2}), who=[enrolled(db, "007", "Zoë Example", date(2020, 3, 14))])
    play(db, protocol({"trials": 2}))
    fextask("simulate", "witch-basic")
    everything, children_only = exported("--all"), exported("--overwrite")
    for table, columns in PROMISED.items():
        assert set(columns.split()) <= set(everything[table][0])
    assert [(row["child"], row["simulated"]) for row in everything["sessions"]] == [
        ("007", "0"),
        ("", "0"),
        ("sim-001", "1"),
    ]
    assert {row["child"] for table in PROMISED for row in children_only[table]} == {"007"}
    assert "Example" not in str(everything) and "2020-03-14" not in str(everything)
    assert datetime.fromisoformat(everything["sessions"][0]["started"]).tzinfo
    first = everything["witch_trials"][0]
    assert (first["trial"], first["practice"], first["correct"], first["arrow"]) == ("1", "0", "1", "")


def test_an_export_keeps_text_from_running_as_a_formula(db, exported):
    play(db, protocol({"trials": 1}), who=[enrolled(db, "=1+1")])
    assert exported()["witch_trials"][0]["child"] == "'=1+1"


def test_an_export_overwrites_nothing_unasked(fextask, tmp_path):
    fextask("simulate", "witch-basic")
    (tmp_path / "scores.csv").write_text("mine")
    assert "--overwrite" in fextask("export", "-o", tmp_path, refused=True)
    assert [path.read_text() for path in tmp_path.glob("*.csv")] == ["mine"]


def test_a_simulation_repeats_with_its_seed_and_is_labelled(fextask, exported, tmp_path):
    runs = []
    for name, seed in (("a.db", 1), ("b.db", 1), ("c.db", 2)):
        fextask("--db", tmp_path / name, "simulate", "witch-demo", "--children", 2, "--sessions", 2, "--seed", seed)
        runs.append([row | {"session": ""} for row in exported("--all", "--db", tmp_path / name)["witch_trials"]])
    assert runs[0] == runs[1] != runs[2]
    assert "SIMULATED" in fextask("analyze", "--db", tmp_path / "a.db")


def test_the_costs_agree_with_plain_arithmetic_on_the_export(fextask, exported):
    fextask("simulate", "witch-switch", "--seed", 1)
    tables = exported()
    rows, scores = tables["witch_trials"], {row["measure"]: row["value"] for row in tables["scores"]}
    after_right = [
        row
        for before, row in pairwise(rows)
        if before["correct"] == "1" and before["block"] == row["block"] and row["after_break"] == "0"
    ]

    def median(among, **wanted):
        return statistics.median(
            float(row["move_rt_ms"]) for row in among if row["correct"] == "1" and wanted.items() <= row.items()
        )

    expected = {
        "accuracy": statistics.mean(int(row["correct"]) for row in rows),
        "median_move_rt_ms": median(rows),
        "switch_cost_ms": median(after_right, transition="switch") - median(after_right, transition="repeat"),
        "mixing_cost_ms": median(after_right, transition="repeat") - median(after_right, mixed="0"),
        "fex_cost_ms": median(rows, figure="fex") - median(rows, figure="witch"),
        "hat_cost_ms": median(rows, look="hat") - median(rows, look="face"),
    }
    assert {name: float(scores[name]) for name in expected} == pytest.approx(expected, abs=1e-5)
    assert scores["median_search_rt_ms"] == ""
