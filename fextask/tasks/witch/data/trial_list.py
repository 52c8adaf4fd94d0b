"""Read a block's `trial_list` into the protocol itself, so that the hash covers it and it travels with a study."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from fextask.errors import ProtocolError, near_match
from fextask.files.tables.cells import is_number, possible_numbers, read_numbers
from fextask.files.tables.choices import Choices, Spelling
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import Vocabulary, fold, folded
from fextask.files.tables.labels import is_summary, is_total
from fextask.files.tables.missing import empty_missing, is_missing
from fextask.files.tables.opening import TableKind
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.play.protocol.faults import validated
from fextask.tasks.witch.play.protocol.block import MAX_TRIALS, TRIAL_LIST_KEY, TRIAL_LIST_MISSING_KEY
from fextask.tasks.witch.play.protocol.conditions import Jitter, ListedTrial

TRIAL_LIST = TableKind(
    dict.fromkeys(ListedTrial.model_fields, "taken"),
    Vocabulary(dict.fromkeys(ListedTrial.model_fields, ())),
    MAX_TRIALS,
)
_NUMBERS = ("pips", "start_square", "other_square", *Jitter.model_fields)
_REMARKS = ("note", "remark", "comment", "notiz", "bemerkung", "kommentar", "nota", "comentario")  # begin a heading
_ROW_NUMBERS = folded("X", "...1", "Unnamed: 0", "index", "trial", "no", "nr")  # as R, pandas and people head them
# Words that elsewhere mean an empty cell.
_REAL_VALUES = {"condition": ("none", "null", "missing"), "distractor": ("none",)}
_YES_OR_NO = {
    **dict.fromkeys(folded("true", "t", "yes", "wahr", "ja", "verdadero", "sí"), True),
    **dict.fromkeys(folded("false", "f", "no", "falsch", "nein", "falso"), False),
}


def with_trial_lists(written: Mapping[str, Any], folder: Path, tell: Callable[[str], object]) -> dict[str, Any]:
    """What is wrong with the file's shape is left for the protocol's own check to explain."""
    settings, defaults, blocks = dict(written), written.get("defaults", {}), written.get("block")
    if not (isinstance(defaults, dict) and isinstance(blocks, list) and all(isinstance(each, dict) for each in blocks)):
        return settings
    if TRIAL_LIST_KEY in defaults or TRIAL_LIST_MISSING_KEY in defaults:
        settings["defaults"] = _without_the_keys(defaults)
    settings["block"], lists, total = [], {}, 0
    for block in blocks:
        if (name := block.get(TRIAL_LIST_KEY, defaults.get(TRIAL_LIST_KEY))) is not None:
            if "trial" in block:
                raise ProtocolError(f"A block has both {TRIAL_LIST_KEY} and [[block.trial]]. Remove one.")
            source = (
                _beside(name, folder),
                _missing_codes(block.get(TRIAL_LIST_MISSING_KEY, defaults.get(TRIAL_LIST_MISSING_KEY, []))),
            )
            if source not in lists:
                lists[source] = _read(*source, tell)
            trials = lists[source]
            total += len(trials)
            if total > MAX_TRIALS:  # here, since checking each block's copy of a list takes time and memory
                raise ProtocolError(
                    f"The blocks' trial lists add up to more than the limit of {MAX_TRIALS} trials. "
                    "Use fewer blocks or shorter lists, or split the protocol into sessions."
                )
            whole = {} if "trials" in defaults else {"trials": len(trials)}
            block = whole | _without_the_keys(block) | {"trial": trials}
        settings["block"].append(block)
    return settings


def _without_the_keys(section: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if key not in (TRIAL_LIST_KEY, TRIAL_LIST_MISSING_KEY)}


def _missing_codes(written: object) -> tuple[str, ...]:
    if not isinstance(written, list):
        raise ProtocolError(f'{TRIAL_LIST_MISSING_KEY} takes a list, such as [-99, "any"]. Put it in square brackets.')
    return tuple(map(str, written))


def _beside(name: object, folder: Path) -> Path:
    if not isinstance(name, str) or not name or (typed := PureWindowsPath(name)).anchor or ".." in typed.parts:
        raise ProtocolError(
            f'{TRIAL_LIST_KEY} must name a table in the protocol\'s own folder, such as "trials.csv". Move it there.'
        )
    return folder.joinpath(*typed.parts)


def _read(path: Path, missing: tuple[str, ...], tell: Callable[[str], object]) -> list[dict[str, Any]]:
    spelling = Spelling(missing=missing, decimal_setting="", missing_setting=TRIAL_LIST_MISSING_KEY)
    table = TRIAL_LIST.open(TableFile.read(path), Choices(spelling))
    table.require(())
    remarks = _settle_other_columns(table)
    _leave_out_other_rows(table, remarks)
    for row, why in table.left_out:
        if row.hidden:
            table.fault(row, f"this row is {why}. Show it or delete it.")
    if len(table.rows) > MAX_TRIALS:
        raise ProtocolError(f"{table.source} has {len(table.rows)} trials, and the limit is {MAX_TRIALS}. Split it.")
    trials = _cells(table, spelling)
    for row, trial in zip(table.rows, trials, strict=True):
        try:
            validated(ListedTrial, trial, "")
        except ProtocolError as error:
            table.fault(row, str(error).removeprefix(": ").replace("\n:", ""))
    table.refuse_faults()
    if not trials:
        raise ProtocolError(f"{table.source} lists no trials. Check that it is the right file.")
    tell("\n".join(TRIAL_LIST.account(table)))
    return trials


def _settle_other_columns(table: Sheet) -> list[int]:
    """Returns the columns of notes. An unknown heading is refused, since it may be a misspelt key."""
    remarks = []
    for column in table.other_columns():
        heading = table.header.cells[column]
        if fold(heading).startswith(_REMARKS):
            remarks.append(column)
            table.unused[column] = "it holds notes"
        elif column == 0 and fold(heading) in _ROW_NUMBERS:
            table.unused[column] = "it numbers the rows, which are played in the file's order"
        else:
            hint = near_match(heading, ListedTrial.model_fields)
            raise table.header_error(
                f'unknown column {quoted(heading)}. {hint} A heading that begins with "note" is ignored.'
            )
    return remarks


def _leave_out_other_rows(table: Sheet, remarks: list[int]) -> None:
    uses = Counter(cell for row in table.rows for cell in row.cells)
    fullest = max((_filled(row.cells[n] for n in table.columns.values()) for row in table.rows), default=0)
    condition = table.columns.get("condition")

    def is_label_of_a_total(row: Row, column: int) -> bool:
        """A condition may be called "mean", and a note may say "average"."""
        cell = row.cells[column]
        if column != condition and column not in remarks:
            return is_summary(cell)
        sounds_so = is_summary(cell) if column == condition else is_total(cell)
        return sounds_so and uses[cell] == 1 and _is_after_the_trials(table, row)

    def reason(row: Row) -> str | None:
        filled = {n: cell for n, cell in enumerate(row.cells) if cell}
        if any(is_label_of_a_total(row, n) for n in filled):
            return "a total"
        given = {n: cell for n, cell in filled.items() if n not in remarks}
        if filled and not given:
            return "it holds only a note"
        if len(given) != 1:
            return None
        ((column, cell),) = given.items()
        if column not in table.columns.values():  # a row's number, or a note to the left of the table
            return None if is_number(cell) and len(filled) == 1 else "it holds only a note"
        reads_as_note = " " in cell or cell[0] == "#" or cell[-1] == ":" or not fold(cell)
        reads_as_value = cell[0].isdigit() or is_missing(cell)
        is_prose = reads_as_note and not reads_as_value
        could_be_a_condition = column == condition and (fullest == 1 or uses[cell] > 1)
        return "it holds only a note" if is_prose and not could_be_a_condition else None

    table.leave_out(reason)


def _is_after_the_trials(table: Sheet, row: Row) -> bool:
    """Whether only summaries and notes of one cell follow the row."""
    if row is table.rows[0]:
        return False
    later = [each.cells for each in table.rows if each.line > row.line]
    return all(any(map(is_summary, cells)) or _filled(cells) == 1 for cells in later)


def _filled(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if cell])


def _cells(table: Sheet, spelling: Spelling) -> list[dict[str, Any]]:
    """Each row's values by key, without those of its empty cells. A condition may be called "none" or "null"."""
    for key, column in table.columns.items():
        empty_missing(table, [column], _is_missing_but(_REAL_VALUES.get(key, ())))
    numbers = read_numbers(table, [column for key, column in table.columns.items() if key in _NUMBERS], spelling)
    trials: list[dict[str, Any]] = [{} for _ in table.rows]
    for key, column in table.columns.items():
        values: list[Any] = table.column(column)
        if key in _NUMBERS:
            values = [int(each) if each is not None and each.is_integer() else each for each in numbers[column]]
        elif key == "distractor":
            values = [_yes_or_no(cell) for cell in values]
        elif key == "condition":
            values = [" ".join(cell.split()) for cell in values]
        else:
            values = [cell.lower() for cell in values]
        for trial, value in zip(trials, values, strict=True):
            if value not in (None, ""):
                trial[key] = value
    return trials


def _is_missing_but(names: tuple[str, ...]) -> Callable[[str], bool]:
    return lambda cell: is_missing(cell) and cell.casefold() not in names


def _yes_or_no(cell: str) -> bool | str:
    """pandas writes 1.0 for yes in a column that has empty cells."""
    if (numbers := possible_numbers(cell)) in ({0}, {1}):
        return numbers == {1}
    return _YES_OR_NO.get(fold(cell), cell)
