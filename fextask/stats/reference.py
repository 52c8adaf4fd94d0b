"""Compare one session with a reference sample that the user supplies."""

from typing import Any

import pandas as pd

from fextask.stats.single_case import crawford_howell

FEWEST_CONTROLS, AGE_WINDOW_MONTHS = 5, 12


def against_reference(session: Any, scores: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """Crawford and Howell's test for each measure in both.

    Where the sample gives a protocol, a calibration or an age, only the rows that match the session count.
    """
    alike = reference[reference["protocol"].isin(["", session["protocol"]])]
    if pd.notna(session["form"]):  # forms differ in difficulty, so a row that names none cannot count
        alike = alike[alike["form"] == session["form"]]
    if "child" in alike:
        alike = alike[(alike["child"] != session["child"]) & (alike["simulated"] == session["simulated"])]
    if pd.notna(session["age_months"]):
        alike = alike[~((alike["age_months"] - session["age_months"]).abs() > AGE_WINDOW_MONTHS)]
    rows = []
    for score in scores[scores["value"].notna() & scores["measure"].isin(reference["measure"])].to_dict("records"):
        controls = alike.loc[
            (alike["measure"] == score["measure"]) & alike["calibration"].isin(["", score["calibration"]]), "value"
        ]
        test = crawford_howell(score["value"], controls if len(controls) >= FEWEST_CONTROLS else controls[:0])
        rows.append({"measure": score["measure"], "value": score["value"], "controls": len(controls), "test": test})
    return pd.DataFrame(rows, columns=["measure", "value", "controls", "test"])
