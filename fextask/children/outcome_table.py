"""Outside outcomes as a data frame, for results and exports."""

import pandas as pd

from fextask.children.outcome_queries import current_outcomes
from fextask.store.database import Database
from fextask.store.played.selection import Selection


def outcome_frame(db: Database, selection: Selection) -> pd.DataFrame:
    """The current values: child (the typed ID), date (ISO text), outcome, value and simulated (1 or 0)."""
    with db.reading() as connection:
        frame = pd.read_sql(current_outcomes(selection), connection)
    return frame.drop(columns="uuid").astype({"value": float, "simulated": int})
