"""Hand a table to a template."""

from typing import Any

import pandas as pd


def template_rows(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """With None for an empty cell, since a template would take NaN for true."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
