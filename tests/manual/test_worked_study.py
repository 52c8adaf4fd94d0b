"""Follow docs/worked-study.md as a reader would, and compare what the commands print with what the page shows.

The examples that open the reference pages are checked in the same way.
A `console` block holds commands, each after "$ ", and their output. A block after "Save this as `NAME`:" is a file.
In an output, "[...]" stands for anything that the page leaves out.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.linux("a POSIX shell")]

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "worked-study.md"
# validation.md is not among them: its norms depend on the simulated children's ages, and so on the day of the run.
REFERENCE_PAGES = ["analysis", "calibration", "commands", "data", "measures", "merging", "profile", "protocols"]
BLOCK = re.compile(r"(?:Save this as `(?P<file>[^`]+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.S)
END_OF_OUTPUT = "--- end of this command's output ---"
LEFT_OUT = "[...]"

# What differs between two runs, or between two releases, and the word that takes its place.
CHANGING = {
    r"\d{4}-\d\d-\d\d": "DATE",
    r"\b[0-9a-f]{64}\b": "FINGERPRINT",
    r"(?<=DATE  )[0-9a-f]{8}\b": "SESSION",
    r"\b\d+\.\d+\.\d+\b": "VERSION",
    r"─+": "RULE",
}
# A simulated child's age in whole months depends on the day of the run, and the effect is adjusted for age.
EFFECT_COMMAND = "training_effect.py"
EFFECT_TOLERANCE = 0.015
DECIMAL = r"-?\d+\.\d+"


@dataclass(frozen=True)
class Step:
    command: str
    shown: str = ""


def steps_of(page: str) -> list[Step]:
    steps = []
    for block in BLOCK.finditer(page):
        if block["file"]:
            steps.append(Step(f"printf %s {shlex.quote(block['text'])} > {block['file']}"))
        elif block["language"] == "console":
            for entry in re.split(r"^\$ ", block["text"], flags=re.M)[1:]:
                command, _, shown = entry.partition("\n")
                steps.append(Step(command, shown))
    return steps


def stand_in_for_activation(folder: Path) -> dict[str, str]:
    """An environment in which `python` and `fextask` are this interpreter and this checkout."""
    folder.mkdir()
    for name, arguments in {"python": "", "fextask": "-m fextask"}.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n')
        (folder / name).chmod(0o755)
    return os.environ | {
        "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT),
        "PYTHONUNBUFFERED": "1",  # so that remarks and results come in the order that a terminal shows
        "COLUMNS": "120",
    }


def outputs_of(steps: list[Step], clone: Path, environment: dict[str, str]) -> list[str]:
    """One shell runs them all, since later commands rely on its folder and variables."""
    script = "".join(f"{step.command}\necho {shlex.quote(END_OF_OUTPUT)}\n" for step in steps)
    shell = subprocess.run(
        ["sh", "-c", script],
        cwd=clone,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=1200,
        check=True,
    )
    return shell.stdout.split(f"{END_OF_OUTPUT}\n")[:-1]


def comparable(output: str) -> str:
    for pattern, word in CHANGING.items():
        output = re.sub(pattern, word, output)
    return " ".join(output.split())


def agrees(step: Step, printed: str) -> bool:
    shown, printed = comparable(step.shown), comparable(printed)
    if EFFECT_COMMAND in step.command:
        numbers_shown = [float(number) for number in re.findall(DECIMAL, shown)]
        numbers_printed = [float(number) for number in re.findall(DECIMAL, printed)]
        if numbers_printed != pytest.approx(numbers_shown, abs=EFFECT_TOLERANCE):
            return False
        shown, printed = re.sub(DECIMAL, "NUMBER", shown), re.sub(DECIMAL, "NUMBER", printed)
    pattern = ".+".join(re.escape(part.strip()) for part in shown.split(LEFT_OUT))
    return re.fullmatch(pattern, printed) is not None


def check_page(page: Path, clone: Path, environment: dict[str, str]) -> None:
    steps = steps_of(page.read_text("utf-8"))
    assert steps
    outputs = outputs_of(steps, clone, environment)
    differing = [
        f"$ {step.command}\n{printed}"
        for step, printed in zip(steps, outputs, strict=True)
        if not agrees(step, printed)
    ]
    assert not differing, f"{page.name} does not show what these commands print:\n" + "\n".join(differing)


def test_the_worked_study_prints_what_its_page_shows_and_leaves_the_readers_data_alone(tmp_path):
    clone, readers_data = tmp_path / "clone", tmp_path / "readers-data"
    shutil.copytree(ROOT / "analysis", clone / "analysis")
    environment = stand_in_for_activation(tmp_path / "bin")
    environment |= {"FEXTASK_HOME": str(readers_data), "FEXTASK_DB": str(readers_data / "real.db")}

    check_page(PAGE, clone, environment)

    assert list(clone.rglob("training_effect.png"))
    assert not readers_data.exists()


@pytest.mark.parametrize("name", REFERENCE_PAGES)
def test_a_reference_pages_example_prints_what_it_shows(name, tmp_path):
    check_page(ROOT / "docs" / "reference" / f"{name}.md", tmp_path, stand_in_for_activation(tmp_path / "bin"))
