"""Scores and their intervals as text."""

from typing import Any

import pandas as pd

_FORMATS = {"share": "{:.0%}", "ms": "{:.0f}", "fine ms": "{:.1f}", "number": "{:z.2f}", "level": "{:.0f}"}
_SUFFIXES = {"ms": " ms", "fine ms": " ms", "points": " points"}


def _digits(value: float, unit: str) -> str:
    return f"{100 * value:+.0f}" if unit == "points" else _FORMATS[unit].format(value)


def shown(value: Any, unit: str = "number") -> str:
    return "-" if pd.isna(value) else _digits(value, unit) + _SUFFIXES.get(unit, "")


def span(low: Any, high: Any, unit: str = "number") -> str:
    return "-" if pd.isna(low) or pd.isna(high) else f"{_digits(low, unit)} to {_digits(high, unit)}"


def outside_value(value: float) -> str:
    return f"{value:.12g}"
