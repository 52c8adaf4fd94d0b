"""Read a block's `trial_list` into the protocol itself, so that the hash covers it and it travels with a study."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from fextask.errors import ProtocolError, near_match
from fextask.files.cells import Spelling, read_numbers
from fextask.files.grid import quoted
from fextask.files.headings import fold, folded
from fextask.files.reader import Sheet, read_table
from fextask.protocol.faults import validated
from fextask.tasks.witch.protocol.block import MAX_TRIALS
from fextask.tasks.witch.protocol.conditions import Jitter, ListedTrial

KEY = "trial_list"
_NUMBERS = ("pips", "start_square", "other_square", *Jitter.model_fields)
_REMARKS = ("note", "remark", "comment")  # how the headings of ignored columns begin
_YES_OR_NO = {
    **dict.fromkeys(folded("1", "true", "yes", "wahr", "ja", "verdadero", "sí"), True),
    **dict.fromkeys(folded("0", "false", "no", "falsch", "nein", "falso"), False),
}


def with_trial_lists(written: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """What is wrong with the file's shape is left for the protocol's own check to explain."""
    settings, defaults, blocks = dict(written), written.get("defaults", {}), written.get("block")
    if not (isinstance(defaults, dict) and isinstance(blocks, list) and all(isinstance(each, dict) for each in blocks)):
        return settings
    if KEY in defaults:
        settings["defaults"] = {key: value for key, value in defaults.items() if key != KEY}
    settings["block"], lists = [], {}
    for block in blocks:
        if (name := block.get(KEY, defaults.get(KEY))) is not None:
            if "trial" in block:
                raise ProtocolError(f"A block has both {KEY} and [[block.trial]]. Remove one.")
            path = _beside(name, folder)
            if path not in lists:
                lists[path] = _read(path)
            whole = {} if "trials" in defaults else {"trials": len(lists[path])}
            block = whole | {key: value for key, value in block.items() if key != KEY} | {"trial": lists[path]}
        settings["block"].append(block)
    return settings


def _beside(name: object, folder: Path) -> Path:
    if not isinstance(name, str) or not name or (typed := PureWindowsPath(name)).anchor or ".." in typed.parts:
        raise ProtocolError(
            f'{KEY} must name a table in the protocol\'s own folder, such as "trials.csv". Move it there.'
        )
    return folder.joinpath(*typed.parts)


def _read(path: Path) -> list[dict[str, Any]]:
    table = read_table(path, dict.fromkeys(ListedTrial.model_fields, ()))
    if len(table.rows) > MAX_TRIALS:
        raise ProtocolError(f"{table.source} has {len(table.rows)} trials, and the limit is {MAX_TRIALS}. Split it.")
    for column in table.other_columns():
        if not fold(heading := table.header.cells[column]).startswith(_REMARKS):
            hint = near_match(heading, ListedTrial.model_fields)
            raise table.header_error(
                f'unknown column {quoted(heading)}. {hint} A heading that begins with "note" is ignored.'
            )
    for row, why in table.left_out:
        table.fault(row, f"this row is {why}. Show it or delete it.")
    trials = _cells(table)
    for row, trial in zip(table.rows, trials, strict=True):
        try:
            validated(ListedTrial, trial, "")
        except ProtocolError as error:
            table.fault(row, str(error).removeprefix(": ").replace("\n:", ""))
    table.refuse_faults()
    return trials


def _cells(table: Sheet) -> list[dict[str, Any]]:
    """Each row's values by key, without those of its empty cells."""
    numeric = [column for key, column in table.columns.items() if key in _NUMBERS]
    numbers = read_numbers(table, numeric, Spelling(decimal_setting=""))
    trials: list[dict[str, Any]] = [{} for _ in table.rows]
    for key, column in table.columns.items():
        values: list[Any] = table.column(column)
        if key in _NUMBERS:
            values = [int(each) if each is not None and each.is_integer() else each for each in numbers[column]]
        elif key == "distractor":
            values = [_YES_OR_NO.get(fold(cell), cell) for cell in values]
        elif key == "condition":
            values = [" ".join(cell.split()) for cell in values]
        else:
            values = [cell.lower() for cell in values]
        for trial, value in zip(trials, values, strict=True):
            if value not in (None, ""):
                trial[key] = value
    return trials
