"""Read the reference sample that a user supplies."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from fextask.children.details import OLDEST_YEARS
from fextask.errors import FextaskError, near_match
from fextask.exports.frames import from_export
from fextask.files.tables.cells import read_numbers
from fextask.files.tables.choices import UNSAID, Choices, Spelling
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import CHILD_NAMES, VALUE_NAMES, Vocabulary, fold, folded
from fextask.files.tables.labels import is_summary, leave_out_label_rows
from fextask.files.tables.missing import empty_missing
from fextask.files.tables.opening import TableKind
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.files.tables.suspect_numbers import ask_about_codes
from fextask.imports.reference.ages import AGE_NAMES, read_ages
from fextask.results.measures import MEASURES, PLAUSIBLE
from fextask.stats.device_kinds import KIND_NAMES, LAPTOP
from fextask.stats.measures import Measure

_NAMES = {
    "child": (*CHILD_NAMES, "person"),
    "measure": ("measure name", "variable", "Maß", "kennwert", "medida"),
    "value": VALUE_NAMES,
    **AGE_NAMES,
    "protocol": ("protokoll", "protocolo"),
    "form": ("forma",),
    "calibration": ("kalibrierung", "calibración"),
    "device_kind": ("kind of device",),
}
REFERENCE = TableKind(
    {"child": "ID", "age_months": "age, months", "age_years": "age, years", "measure": "measure's name"}
    | dict.fromkeys(MEASURES, "a measure"),
    Vocabulary(_NAMES | dict.fromkeys(MEASURES, ())),
)
_IF_MISSING = "If it stands for a missing value, give it with --missing, or leave the cell empty."
_COLUMNS = ["measure", "value", "age_months", "protocol", "calibration", "form", "device_kind"]
# Each of these may number its children from 1.
_PLACES = folded(
    "class", "classroom", "school", "site", "centre", "center", "cohort", "sample", "group", "klasse", "schule",
    "gruppe", "standort", "clase", "grupo", "escuela", "colegio", "centro",
)  # fmt: skip
# Far wider than any child's score, and narrow enough to catch codes for a missing value, such as 99 and -99.
_RANGE_OF_UNIT: dict[str, tuple[float, float]] = {
    "share": (0, 1),
    "points": (-1, 1),
    "level": (0, 50),
    "ms": (0, 600_000),
    "fine ms": (0, math.inf),
}


def read_reference(path: Path, spelling: Spelling = UNSAID, tell: Callable[[str], object] = print) -> pd.DataFrame:
    """A row for each person and measure. An absent age is NaN, and an absent protocol, form or calibration is "".

    A row that names no kind of device is taken to be from a laptop.
    """
    if path.is_dir():
        return _from_export(path)
    table = REFERENCE.open(TableFile.read(path), Choices(spelling))
    table.require(())
    leave_out_label_rows(table)
    if {"session", "seat", "measure", "ci_low"} <= set(table.header.cells) and "protocol" not in table.columns:
        raise FextaskError(f"{path} does not say which protocol each score is from. Name the export's whole folder.")
    sources = _sources(table)
    ages = read_ages(table, spelling)
    numbers = read_numbers(table, list(sources), spelling)
    described_by = ("protocol", "calibration", "form", "device_kind")
    empty_missing(table, [table.columns[role] for role in described_by if role in table.columns])
    kinds = _device_kinds(table)
    children, protocols, calibrations, forms = map(table.texts, ("child", "protocol", "calibration", "form"))
    places = [n for n in table.other_columns() if fold(table.header.cells[n]) in _PLACES]
    table.helpers |= dict.fromkeys(places if "child" in table.columns else (), "tells apart children with one ID")
    repeats: set[int] = set()
    age_heading = table.heading("age_years") or table.heading("age") or table.heading("age_months")
    series: defaultdict[str, list[float | None]] = defaultdict(list, {age_heading: list(ages)})
    found: dict[tuple[object, str, str], tuple[str, float, float | None, str, str, str, str]] = {}
    for n, row in enumerate(table.rows):
        label = next(filter(None, row.cells), "")
        if is_summary(label):
            table.fault(row, f"{quoted(label)} looks like a summary. Remove the row, or give the person another ID.")
        age = ages[n]
        if age is not None and not 0 <= age < OLDEST_YEARS * 12:
            table.fault(row, f"nobody is {age:g} months old. Correct the age. {_IF_MISSING}")
        person = (children[n], *(row.cells[place] for place in places)) if children[n] else n
        for column, measures in sources.items():
            measure = measures[n]
            value = numbers[column][n]
            if value is None:
                continue
            if measure not in MEASURES:
                hint = near_match(measure, MEASURES, "Use a name from scores.csv, or remove the row.")
                table.fault(row, f"unknown measure {quoted(measure)}. {hint}")
            elif fault := _out_of_range(MEASURES[measure], value):
                table.fault(row, fault)
            else:
                series[measure].append(value)
            entry = (measure, value, age, protocols[n], calibrations[n], forms[n], kinds[n])
            if found.setdefault((person, measure, forms[n]), entry) is not entry:
                repeats.add(row.line)
    ask_about_codes(table, series, spelling)
    table.refuse_faults()
    table.leave_out(lambda row: "the ID repeats, and only its first value counts" if row.line in repeats else None)
    if known_ages := [age for age in ages if age is not None]:
        table.notes.append(f"The sample's ages run from {min(known_ages):g} to {max(known_ages):g} months.")
    tell("\n".join(REFERENCE.account(table)))
    if not found:
        raise FextaskError(f"{table.source} holds no values. Check that it is the right file.")
    return pd.DataFrame(list(found.values()), columns=_COLUMNS).astype({"value": float, "age_months": float})


def _device_kinds(table: Sheet) -> list[str]:
    kinds = []
    for row, typed in zip(table.rows, table.texts("device_kind"), strict=True):
        kind = "-".join(typed.casefold().split()) or LAPTOP
        if kind not in KIND_NAMES:
            table.fault(row, f"unknown kind of device {quoted(typed)}. Use one of: {', '.join(KIND_NAMES)}.")
        kinds.append(kind)
    return kinds


def _out_of_range(measure: Measure, value: float) -> str | None:
    low, high = PLAUSIBLE.get(measure.name) or _RANGE_OF_UNIT.get(measure.unit, (-math.inf, math.inf))
    if measure.unit == "ms" and " minus " in measure.definition:  # a difference of times
        low = -high
    if low <= value <= high:
        return None
    if measure.unit == "share":
        return f"{measure.name} is a share from 0 to 1, not {value:g}. Write 85% as 0.85, or with its %. {_IF_MISSING}"
    return f"{value:g} is outside the range of {measure.name}, which is {low:g} to {high:g}. {_IF_MISSING}"


def _from_export(folder: Path) -> pd.DataFrame:
    """Each child's first complete session of each protocol and form.

    The column `child` is kept, so that a child is not compared with a sample that includes them.
    """
    tables = from_export(folder)
    sessions = tables["sessions"].dropna(subset="child")
    usable = sessions[(sessions["status"] == "complete") & sessions["excluded_reason"].isna()]
    rows = usable.drop_duplicates(["child", "protocol", "form"]).merge(tables["scores"].dropna(subset="value"))
    return rows[[*_COLUMNS, "child", "simulated"]].fillna({"calibration": ""})


def _sources(table: Sheet) -> dict[int, list[str]]:
    """The columns that hold values, each with its measure in every row."""
    if "measure" in table.columns and "value" in table.columns:
        known = {fold(name): name for name in MEASURES}
        typed = table.texts("measure")
        spelled = {name: known.get(fold(name), name) for name in typed}
        if MEASURES.keys().isdisjoint(spelled.values()):
            raise _no_measure(table, spelled)
        return {table.columns["value"]: [spelled[name] for name in typed]}
    wide = {table.columns[name]: [name] * len(table.rows) for name in MEASURES if name in table.columns}
    if not wide:
        raise _no_measure(table, (table.header.cells[n] for n in table.other_columns()))
    return wide


def _no_measure(table: Sheet, names: Iterable[str]) -> FextaskError:
    advice = ""
    for name in list(names)[:100]:
        if hint := near_match(name, MEASURES, ""):
            advice = f" {quoted(name)} is unknown. {hint}"
            break
    return FextaskError(
        f"{table.source} names no measure that fextask knows.{advice} "
        'Give a column for each measure, such as "ability", or the columns "measure" and "value" as in scores.csv.'
    )
