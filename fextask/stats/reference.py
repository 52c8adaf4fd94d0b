"""Compare one session with a reference sample that the user supplies."""

import math
from typing import Any

import pandas as pd
from scipy import special

from fextask.stats.grouped import Floats
from fextask.stats.single_case import CrawfordHowell, crawford_howell

FEWEST_CONTROLS, AGE_WINDOW_MONTHS = 5, 12


def against_reference(session: Any, scores: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """Crawford and Howell's test for each measure in both.

    Where the sample gives a protocol, a calibration or an age, only the rows that match the session count.
    Like norms, a sample holds only for its own kind of device.
    """
    alike = reference[reference["protocol"].isin(["", session["protocol"]])]
    alike = alike[alike["device_kind"] == session["device_kind"]]
    if pd.notna(session["form"]):  # forms differ in difficulty, so a row that names none cannot count
        alike = alike[alike["form"] == session["form"]]
    if "child" in alike:
        alike = alike[(alike["child"] != session["child"]) & (alike["simulated"] == session["simulated"])]
    if pd.notna(session["age_months"]):
        alike = alike[~((alike["age_months"] - session["age_months"]).abs() > AGE_WINDOW_MONTHS)]
    rows = []
    for score in scores[scores["value"].notna() & scores["measure"].isin(reference["measure"])].to_dict("records"):
        controls = alike[(alike["measure"] == score["measure"]) & alike["calibration"].isin(["", score["calibration"]])]
        aged = controls.dropna(subset="age_months")
        adjusted = pd.notna(session["age_months"]) and len(aged) >= FEWEST_CONTROLS and aged["age_months"].nunique() > 1
        if adjusted:
            controls = aged
            ages, values = (aged[name].to_numpy(float) for name in ("age_months", "value"))
            test = allowing_for_age(score["value"], session["age_months"], values, ages)
        else:
            test = crawford_howell(score["value"], controls["value"] if len(controls) >= FEWEST_CONTROLS else [])
        rows.append([score["measure"], score["value"], len(controls), test, adjusted])
    return pd.DataFrame(rows, columns=["measure", "value", "controls", "test", "adjusted"])


def allowing_for_age(case: float, age: float, values: Floats, ages: Floats) -> CrawfordHowell:
    """The same test on the case's distance from the controls' line over age, with that line's own error."""
    n, centred = len(values), ages - ages.mean()
    slope = centred @ values / (centred @ centred)
    spread = math.sqrt(((values - values.mean() - slope * centred) ** 2).sum() / (n - 2))
    if spread < 1e-12:
        return crawford_howell(case, [])
    z = (case - values.mean() - slope * (age - ages.mean())) / spread
    leverage = 1 / n + (age - ages.mean()) ** 2 / (centred @ centred)
    t = z / math.sqrt(1 + leverage)
    p = float(special.stdtr(n - 2, t))
    true_z = special.nctdtrinc(n - 2, [0.975, 0.025], z / math.sqrt(leverage)) * math.sqrt(leverage)
    return CrawfordHowell(t, n - 2, p, z, 100 * p, *map(float, 100 * special.ndtr(true_z)))
