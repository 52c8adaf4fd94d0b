"""The day that a cell means, if it also gives a time. 2019-03-31T22:00Z is the first of April in Berlin."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fextask.errors import FextaskError
from fextask.files.tables.choices import Answer, Question, Spelling
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted

TIME = re.compile(
    r"(?:t|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?:(?P<half>[ap])\.? ?m\.?|uhr)? ?"
    r"(?P<zone>(?:z|utc|gmt|[cm]es?[tz])?(?:[+-]\d\d?:?(?:\d\d)?)?)$"
)
LOCAL = "local"  # as a time zone, this computer's
_UTC = re.compile(r"z|utc|gmt|(utc|gmt)?[+-]00?:?(00)?")
# Midnight in the time zones east of Greenwich falls on the day before in UTC, from this time on.
_EARLIEST_EASTERN_MIDNIGHT = time(13)
_EARLIEST_EUROPEAN_MIDNIGHT = time(20)
_DAYTIME_IN_UTC = (time(4), time(21))


class _Clock(NamedTuple):
    time: time
    zone: str


def meant_days(
    table: Sheet, column: int, written: Sequence[date | None], spelling: Spelling, births: bool
) -> list[date | None]:
    clocks = [_clock(cell) if day else None for cell, day in zip(table.column(column), written, strict=True)]
    timed = [clock for clock in clocks if clock and clock.time != time()]
    if not timed:
        return list(written)
    heading = quoted(table.header.cells[column])
    if spelling.time_zone:
        zone = _zone(spelling.time_zone)
        table.notes.append(f"Times in UTC under {heading} are read in the time zone {spelling.time_zone}.")
        return [_day_in(zone, day, clock) for day, clock in zip(written, clocks, strict=True)]
    midnights = _are_midnights(timed)
    if births and midnights and all(map(_is_eastern_midnight, timed)):
        table.notes.append(f"The times under {heading} are midnights in another time zone, so each is the next day.")
        return [
            day + timedelta(1) if day and clock and _is_eastern_midnight(clock) else day
            for day, clock in zip(written, clocks, strict=True)
        ]
    for row, day, clock in zip(table.rows, written, clocks, strict=True):
        if day and clock and _is_in_doubt(day, clock, midnights, births):
            text = (
                f"{quoted(row.cells[column])} under {heading} on line {row.line} is in UTC, and may have been "
                "another day where the child lives. Which time zone counts?"
            )
            answers = [Answer("This computer's", "time-zone", LOCAL), Answer("UTC, as written", "time-zone", "UTC")]
            table.ask(Question(text, answers))
            break
    return list(written)


def _clock(cell: str) -> _Clock | None:
    found = TIME.search(" ".join(cell.casefold().split())) if ":" in cell else None
    if found is None:
        return None
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return _Clock(time(hour, minute, second), found["zone"]) if hour < 24 and max(minute, second) < 60 else None


def _are_midnights(clocks: Sequence[_Clock]) -> bool:
    """Those of one place fall on one quarter of an hour, or on two with summer time."""
    minutes = [clock.time.hour * 60 + clock.time.minute + clock.time.second / 60 for clock in clocks]
    return all(each % 15 == 0 for each in minutes) and max(minutes) - min(minutes) <= 60


def _is_eastern_midnight(clock: _Clock) -> bool:
    return clock.time >= (_EARLIEST_EASTERN_MIDNIGHT if _UTC.fullmatch(clock.zone) else _EARLIEST_EUROPEAN_MIDNIGHT)


def _is_in_doubt(day: date, clock: _Clock, midnights: bool, births: bool) -> bool:
    if not _UTC.fullmatch(clock.zone) or clock.time == time():
        return False
    if births:  # from 10:00, it is midnight on either side of the date line
        return not midnights or clock.time >= time(10)
    at_night = not _DAYTIME_IN_UTC[0] <= clock.time < _DAYTIME_IN_UTC[1]
    return at_night or (midnights and _is_eastern_midnight(clock)) or _day_in(None, day, clock) != day


def _day_in(zone: tzinfo | None, day: date | None, clock: _Clock | None) -> date | None:
    if day and clock and _UTC.fullmatch(clock.zone) and 1970 < day.year < 3000:  # all that Windows can convert
        return datetime.combine(day, clock.time, UTC).astimezone(zone).date()
    return day


def _zone(name: str) -> tzinfo | None:
    try:
        return None if name == LOCAL else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise FextaskError(f"There is no time zone {quoted(name)}. Name one such as Europe/Berlin.") from error
