"""Find the sessions, scores and outside outcomes that an analysis means, in the tables that `fextask.load` gives."""

from collections.abc import Mapping

import pandas as pd

from fextask.errors import DataError
from fextask.results.measures import rests_on_times
from fextask.stats.device_kinds import kind_names, kinds_in
from fextask.wording import counted

Tables = Mapping[str, pd.DataFrame]
ONLY_WITH_CONSENT = "Children without research consent are in no export and no analysis, so check their consent too."


def session_series(
    tables: Tables, protocol: str, form: str | None = None, simulated: bool = False, device_kind: str | None = None
) -> pd.DataFrame:
    """Registered children's sessions of one protocol that are not excluded, in order of time.

    They are real or simulated, never both: the simulated ones if you ask for them, or if there are no others.
    They may be from several kinds of device, unless you name one. See `require_comparable` before you pool times.
    """
    sessions = tables["sessions"]
    counting = sessions["child"].notna() & sessions["excluded_reason"].isna()
    sessions = real_or_simulated(sessions[counting & (sessions["protocol"] == protocol)], simulated)
    if sessions.empty:
        raise DataError(f"There is no child's session of {protocol}. Name another with --protocol. {ONLY_WITH_CONSENT}")
    sessions = on_kind(sessions, device_kind)
    forms = sorted(sessions["form"].dropna().unique())
    if form not in forms and (form or len(forms) > 1):
        advice = f"Add --form with one of: {', '.join(forms)}." if forms else "Leave out --form."
        raise DataError(f"{protocol} was given in {counted(len(forms) or 1, 'form')}. {advice}")
    if form:
        sessions = sessions[sessions["form"] == form]
    if sessions["protocol_hash"].nunique() > 1:
        raise DataError(f"{protocol} was edited between sessions. Export one version, by date.")
    by_clock = sessions.sort_values("started", key=lambda text: pd.to_datetime(text, utc=True), kind="stable")
    # An earlier release's export has no sequence, and then keeps the clock's order.
    return pd.DataFrame(by_clock.sort_values("sequence", kind="stable"))


def on_kind(sessions: pd.DataFrame, device_kind: str | None) -> pd.DataFrame:
    """The sessions that were played on this kind of device, or all of them if none is named."""
    kinds = kinds_in(sessions)
    if device_kind is None or kinds in ([], [device_kind]):
        return sessions
    if device_kind not in kinds:
        raise DataError(f'No session was played on "{device_kind}". Give --device-kind one of: {", ".join(kinds)}.')
    return sessions[sessions["device_kind"] == device_kind]


def require_comparable(sessions: pd.DataFrame, measure: str) -> None:
    """Raise an error if the measure rests on times, and these sessions are from several kinds of device."""
    if rests_on_times(measure) and len(kinds := kinds_in(sessions)) > 1:
        raise DataError(
            f'"{measure}" rests on times, which cannot be compared between {kind_names(*kinds)}. '
            f"Add --device-kind with one of: {', '.join(kinds)}."
        )


def real_or_simulated(rows: pd.DataFrame, simulated: bool) -> pd.DataFrame:
    wants_simulated = bool(simulated or rows["simulated"].all())
    return rows[rows["simulated"] == wants_simulated]


def with_scores(tables: Tables, sessions: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Those of the sessions that have a score, in the column `value`."""
    scores = tables["scores"].loc[tables["scores"]["measure"] == measure, ["session", "seat", "value"]]
    found = sessions.merge(scores).dropna(subset="value")
    if found.empty:
        raise DataError(f'No session has a score for "{measure}" yet. If one should, check --measure.')
    return found


def protocol_with(tables: Tables, measure: str) -> str:
    """The protocol whose scores are meant, if the user names none."""
    scored = tables["scores"].loc[tables["scores"]["measure"] == measure, ["session", "seat"]]
    sessions = tables["sessions"].merge(scored)
    names = sorted(sessions.loc[sessions["purpose"].isin(["assessment", "research"]), "protocol"].unique())
    assessments = [name for name in names if name.endswith("-assess")] or names
    if len(assessments) > 1:
        raise DataError(f'Several protocols give "{measure}". Name one of: {", ".join(names)}.')
    if not assessments:
        known = ", ".join(sorted(tables["outcomes"]["outcome"].unique()))
        advice = f"Check --measure: the outside outcomes are {known}." if known else "Check --measure."
        raise DataError(f'No child with research consent has a value for "{measure}". {advice} {ONLY_WITH_CONSENT}')
    return str(assessments[0])


def outcome_values(tables: Tables, name: str) -> pd.DataFrame:
    """An outside outcome's values in order of time, each with its `day`. Empty if the name is a measure's."""
    outcomes = tables["outcomes"]
    own = outcomes[[each.casefold() == name.casefold() for each in outcomes["outcome"]]] if len(outcomes) else outcomes
    if name in set(tables["scores"]["measure"]):
        own = own[:0]
    return own.assign(day=pd.to_datetime(own["date"])).sort_values("day", kind="stable")
