"""Where one session lies among a sample of the same age, if the two can be compared at all."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fextask.document.history import Score
from fextask.results.norms.files import Curves, NormsFile
from fextask.stats.device_kinds import kind_names
from fextask.wording import age_text

WAY = ("protocol_hash", "device_kind", "input", "accommodations")  # what a session must share with the sample


@dataclass(frozen=True)
class Standing:
    """There are percentiles, or there is a reason."""

    norms: NormsFile
    session: Any  # its row
    percentiles: tuple[tuple[Curves, Score], ...] = ()
    why_not: str = ""


def unfit_for_norms(session: Any, flags: str) -> str | None:
    """What keeps any session from joining a sample, and from being compared with one."""
    if session["status"] != "complete":
        return "it was not finished"
    if pd.notna(session["excluded_reason"]):
        return "it is excluded"
    if pd.isna(session["age_months"]):
        return "the child's age is not known"
    return "the child seems to have given up" if "disengaged" in flags.split() else None


def covers(norms: NormsFile, session: Any) -> bool:
    return any(
        each.protocol == session["protocol"] or each.protocol_hash == session["protocol_hash"] for each in norms.curves
    )


def standing(norms: NormsFile, session: Any, scores: pd.DataFrame) -> Standing:
    own = scores[scores["session"].eq(session["session"]) & scores["seat"].eq(session["seat"])]
    given = {row["measure"]: row for row in own.dropna(subset="value").to_dict("records")}
    aids, age = session["accommodations"] if pd.notna(session["accommodations"]) else "", session["age_months"]
    if norms.simulated != bool(session["simulated"]):
        return Standing(norms, session, why_not="real and simulated children are never compared")
    if unfit := unfit_for_norms(session, " ".join(own["flag"])):
        return Standing(norms, session, why_not=unfit)
    alike = list(norms.curves)
    for why_not, matches in (
        (
            "the sample did not take this version of this protocol",
            lambda c: c.protocol_hash == session["protocol_hash"],
        ),
        (
            f"the sample did not play on {kind_names(session['device_kind'])}",
            lambda c: c.device_kind == session["device_kind"],
        ),
        ("the sample answered in another way", lambda c: c.input == session["input"]),
        ("the sample's accommodations were not the same", lambda c: c.accommodations == aids),
        ("the session has no score to compare", lambda c: c.measure in given),
        ("the sample was scored on another calibration", lambda c: c.calibration == given[c.measure]["calibration"]),
    ):
        if not (alike := list(filter(matches, alike))):
            return Standing(norms, session, why_not=why_not)
    within = [each for each in alike if each.norms.youngest <= age <= each.norms.oldest]
    if not within:
        ages = f"{age_text(alike[0].norms.youngest)} to {age_text(alike[0].norms.oldest)}"
        return Standing(norms, session, why_not=f"the child was {age_text(age)}, and the sample's ages are {ages}")
    return Standing(norms, session, tuple((each, _percentile(each, age, given[each.measure])) for each in within))


def _percentile(curves: Curves, age: float, score: Any) -> Score:
    low, high = curves.norms.interval(age, score["value"], score["ci_low"], score["ci_high"])
    return Score(curves.norms.percentile(age, score["value"]), low, high, curves.norms.n)
