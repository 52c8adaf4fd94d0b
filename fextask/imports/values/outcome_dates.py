"""Which date belongs to which score, in a table that has more than one."""

from collections import defaultdict
from collections.abc import Container, Sequence

from fextask.files.tables.cells import holds_dates
from fextask.files.tables.choices import MOST_ASKED_SINGLY, Answer, DatedScore, Question
from fextask.files.tables.headings import folded, without_brackets, words
from fextask.files.tables.reader import IGNORE, Sheet, place_of
from fextask.files.tables.rows import quoted
from fextask.imports.privacy.births import heading_tells_birth
from fextask.imports.values.surveys import bookkeeping_columns

LATER_DATE = "later-date"  # the role of a date that belongs to the scores on its right
DATE_WORDS = folded("date", "datum", "fecha", "timestamp", "testdatum", "data", "dat", "dt")
_EMPTY_WORDS = DATE_WORDS | folded("of", "de", "del", "am", "on", "test", "tested", "day", "score", "t")
_OF_SOMETHING_ELSE = folded(
    "entered", "entry", "created", "modified", "updated", "exported", "printed", "consent", "signed", "enrolment",
    "enrollment", "admission", "referral", "diagnosis", "next", "eingabe", "einwilligung", "consentimiento",
)  # fmt: skip


def dates_of_scores(table: Sheet, given: Sequence[DatedScore] = ()) -> dict[int, int]:
    """For each score's column, its date's. A date and a score belong together if their headings share a word."""
    headings = table.header.cells
    main = table.columns["date"]
    named = [n for n, role in table.named.items() if role == LATER_DATE]
    table.choose(LATER_DATE, [])
    further = [n for n in table.other_columns() if n not in table.named and _may_date_scores(table, n)]
    dates = {}
    for score in table.scores:
        alike = {n: len(_topic(headings[n]) & _topic(headings[score])) for n in [main, *further]}
        best = max(alike, key=alike.__getitem__)
        if before := [n for n in named if n < score and not n < main < score]:
            dates[score] = max(before)
        elif alike[best] and list(alike.values()).count(alike[best]) == 1:
            dates[score] = best
    undated = [score for score in table.scores if score not in dates]
    # Found before the user's answers count, so that an answer about one score settles no other.
    in_doubt = _in_doubt(undated, main, further, set(dates.values()))
    dates |= _as_given(table, given)
    _ask(table, [score for score in in_doubt if score not in dates], sorted({main, *further, *named}))
    for n in sorted(set(dates.values()) - {main}):
        table.helpers[n] = "the date of " + ", ".join(quoted(headings[each]) for each in dates if dates[each] == n)
    table.unused |= {n: "no score has this date" for n in [*further, *named] if n not in table.helpers}
    return dict.fromkeys(undated, main) | dates


def is_of_something_else(heading: str) -> bool:
    return not _OF_SOMETHING_ELSE.isdisjoint(words(heading))


def _topic(heading: str) -> set[str]:
    """That of "brief_date", "BRIEF-Datum" and "Briefdatum" is "brief"."""
    return {word.removesuffix("datum") for word in words(without_brackets(heading))} - _EMPTY_WORDS - {""}


def _may_date_scores(table: Sheet, n: int) -> bool:
    heading = table.header.cells[n]
    replaced = table.is_named("date") and table.unused.get(n, "").startswith("you chose")
    if replaced or heading_tells_birth(heading) or is_of_something_else(heading):
        return False
    if not holds_dates(table, n) or table.column(n) == table.texts("date"):
        return False
    of_a_form = heading.endswith("_timestamp") and table.header.cells[table.columns["date"]].endswith("_timestamp")
    return of_a_form or n not in bookkeeping_columns(table)


def _in_doubt(undated: Sequence[int], main: int, further: Sequence[int], in_use: Container[int]) -> list[int]:
    """The scores on the right of a further date or, if there are none and it dates nothing yet, those on its left."""
    found = set()
    for n in further:
        if after := [score for score in undated if n < score and not n < main < score]:
            found.update(after)
        elif n not in in_use and len(undated) > 1:
            found.update(score for score in undated if main < score < n)
    return sorted(found)


def _as_given(table: Sheet, given: Sequence[DatedScore]) -> dict[int, int]:
    dates = {}
    for each in given:
        score = place_of(each.score, table)
        date = place_of(each.date, table)
        if date in table.scores or date == table.columns.get("child"):
            raise table.header_error(f"{quoted(each.date)} holds no dates. Name the date of {quoted(each.score)}.")
        if score in table.scores and table.named.get(date) != IGNORE:
            dates[score] = date
    return dates


def _ask(table: Sheet, scores: Sequence[int], dates: Sequence[int]) -> None:
    headings = table.header.cells
    between_two_dates = defaultdict(list)
    for score in scores:
        between_two_dates[sum(n < score for n in dates)].append(score)
    for run in between_two_dates.values():
        groups = [run] if len(run) > MOST_ASKED_SINGLY else [[score] for score in run]
        for group in groups:
            listed = ",".join(_name(table, score) for score in group)
            answers = [
                Answer(f"That under {_shown(table, n)}", "date-of", f"{listed}={_name(table, n)}") for n in dates
            ]
            names = ", ".join(quoted(headings[score]) for score in group)
            table.ask(Question(f"The table has several dates. Which is the date of {names}?", answers))


def _name(table: Sheet, n: int) -> str:
    """Its heading, or its place where the heading would not do in an answer."""
    heading = table.header.cells[n]
    is_clear = table.header.cells.count(heading) == 1 and set(heading).isdisjoint(',="\t\n')
    return heading if is_clear else f"#{n + 1}"


def _shown(table: Sheet, n: int) -> str:
    heading = table.header.cells[n]
    return quoted(heading) + ("" if table.header.cells.count(heading) == 1 else f" in column {n + 1}")
