"""A row for each allocated child, with their arm, baseline and outcome."""

from collections.abc import Callable, Sequence
from datetime import date

import numpy as np
import pandas as pd

from fextask.errors import DataError
from fextask.stats.device_kinds import kind_names, kinds_in
from fextask.studies.effects.values import (
    ONLY_WITH_CONSENT,
    Tables,
    on_kind,
    outcome_values,
    protocol_with,
    real_or_simulated,
    require_comparable,
    session_series,
    with_scores,
)
from fextask.studies.effects.waves import before_and_after
from fextask.wording import counted, listed_up_to

Tell = Callable[[str], object]
DEFAULT_MEASURE = "ability"
_MOST_NAMED = 10  # children in a remark
_PLACES = ["group", "site", "cluster"]


def study_children(
    tables: Tables,
    measure: str = DEFAULT_MEASURE,
    *,
    protocol: str | None = None,
    visits: tuple[str | None, str | None] = (None, None),
    covariates: Sequence[str] = (),
    latest_arm: bool = False,
    device_kind: str | None = None,
    tell: Tell = print,
) -> pd.DataFrame:
    """The table for `arm_effect`, from `fextask.load(source, study=NAME)`. Every allocated child has a row.

    `measure` is any task's measure, or an outside outcome. Baseline and outcome come from the first and last visits of
    its protocol, unless `visits` names them. Of an outside outcome, the value nearest to each visit counts, from its
    own half of the time between them, and none from after training began is a baseline.
    A child counts in the arm that they were first given, unless `latest_arm`.
    A measure that rests on times needs one kind of device. With `device_kind`, sessions on any other count as missing.
    `attrs` of the result has the `protocol`, which is None for an outside outcome, and whether it is `simulated`.
    """
    if tables["visits"]["study"].nunique() != 1:
        raise DataError("Name a study with --study, or give the arms with --allocation FILE.")
    protocol = _protocol_of(tables, measure, protocol)
    allocated = tables["visits"].dropna(subset="group")
    sessions = tables["sessions"]
    tested = allocated[[protocol in (None, *names.split(" + ")) for names in allocated["protocols"]]]
    names = _two_visits(tested, protocol or "the study", *visits)
    if protocol is None:
        before, after = _nearest_values(outcome_values(tables, measure), allocated, names, tell)
    else:
        given = sessions[sessions["excluded_reason"].isna() & (sessions["protocol"] == protocol)]
        scored = with_scores(tables, on_kind(given, device_kind), measure)
        _check_devices(scored[scored["visit"].isin(names)], measure, tell)
        before, after = (scored[scored["visit"] == name].set_index("child")["value"] for name in names)
    children = allocated.drop_duplicates("child").set_index("child")
    waiting = (tested["visit"].eq(names[1]) & tested["status"].isin(["due", "upcoming"])).sum()
    if waiting:
        how_many = counted(waiting, "child", "children")
        tell(f"The outcome visit has not closed for {how_many}, so this is an interim look.")
    moved = (children["group"] != children["first_group"]).sum()
    if moved and not latest_arm:
        tell(
            f"{counted(moved, 'child was', 'children were')} reallocated. "
            "They count in their first arm, unless you give --latest-arm."
        )
        children["group"] = children["first_group"]
    table = children.reindex(columns=_PLACES).assign(baseline=before, age=children["age_months"], outcome=after)
    return _finished(table, tables, covariates, protocol, bool(allocated["simulated"].any()), tell)


def allocated_children(
    tables: Tables,
    allocation: pd.DataFrame,
    measure: str = DEFAULT_MEASURE,
    *,
    protocol: str | None = None,
    form: str | None = None,
    outcomes_from: date | None = None,
    covariates: Sequence[str] = (),
    simulated: bool = False,
    device_kind: str | None = None,
    tell: Tell = print,
) -> pd.DataFrame:
    """As `study_children`, for results from outside any study.

    `allocation` is indexed by child, and has `group` and perhaps `site` and `cluster`. Values before `outcomes_from`
    are baselines. Without it, that day is taken to lie halfway between the first and last values of the child's class
    or site. Each child's first baseline and last outcome count.
    """
    protocol = _protocol_of(tables, measure, protocol)
    if protocol is None:
        values = real_or_simulated(outcome_values(tables, measure), simulated)
    else:
        values = with_scores(tables, session_series(tables, protocol, form, simulated, device_kind), measure)
        values["day"] = pd.to_datetime(values["played"].fillna(values["started"]).str[:19])
    children = allocation.reindex(columns=_PLACES)
    children = children.mask(children.eq(""))
    if unallocated := sorted(set(values["child"]) - set(children.index)):
        tell(f"Left out, with no arm: {', '.join(unallocated)}")
    if absent := len(set(children.index) - {*tables["sessions"]["child"], *tables["outcomes"]["child"]}):
        tell(f"{absent} of the {len(children)} listed children have no results here. {ONLY_WITH_CONSENT}")
    values = values[values["child"].isin(children.index)]
    if values.empty:
        raise DataError(f'None of the listed children has a value for "{measure}". {ONLY_WITH_CONSENT}')
    _check_devices(values, measure, tell)
    before, after = before_and_after(values, children, pd.Timestamp(outcomes_from) if outcomes_from else None, tell)
    ages = _ages_at_baseline(tables["sessions"], values)
    table = children.assign(baseline=before, age=ages, outcome=after)
    return _finished(table, tables, covariates, protocol, bool(values["simulated"].any()), tell)


def _check_devices(used: pd.DataFrame, measure: str, tell: Tell) -> None:
    require_comparable(used, measure)
    if len(kinds := kinds_in(used)) > 1:
        tell(
            f"These sessions were played on {kind_names(*kinds)}. "
            "If the arms differ in that, the effect includes any effect of the device."
        )


def _protocol_of(tables: Tables, measure: str, named: str | None) -> str | None:
    """The protocol that gives the measure. None if it is an outside outcome."""
    if len(outcome_values(tables, measure)):
        return None
    return named or protocol_with(tables, measure)


def _ages_at_baseline(sessions: pd.DataFrame, values: pd.DataFrame) -> pd.Series:
    """At each child's first value, or for an outside outcome at their first session."""
    return (values if "age_months" in values else sessions).groupby("child")["age_months"].min()


def _two_visits(tested: pd.DataFrame, what: str, baseline: str | None, outcome: str | None) -> tuple[str, str]:
    """The names of the baseline's visit and the outcome's: those given, or else the first and the last."""
    names = tested.sort_values("visit_number")["visit"].unique().tolist()
    if len(names) >= 2 and {baseline, outcome} <= {None, *names}:
        first, last = baseline or names[0], outcome or names[-1]
        if first != last:
            return first, last
    raise DataError(
        f"This needs allocated children and two visits of {what}, and there are: {', '.join(names) or 'none'}. "
        "Check --protocol, --baseline and --outcome."
    )


def _nearest_values(values: pd.DataFrame, visits: pd.DataFrame, names: tuple[str, str], tell: Tell) -> list[pd.Series]:
    """An outside outcome at each of the two visits, by child. No value from after training began is a baseline."""
    values = values[values["child"].isin(visits["child"])]
    windows = [visits[visits["visit"] == name].set_index("child")[["opens", "closes"]] for name in names]
    first, last = (each.apply(pd.to_datetime).reindex(values["child"]).set_axis(values.index) for each in windows)
    later = values["day"] > first["closes"] + (last["opens"] - first["closes"]) / 2
    began = _training_began(visits, names[0]).reindex(values["child"]).set_axis(values.index)
    untreated = ~((values["day"] > began) & (values["day"] > first["closes"]))
    found = []
    for name, window, own in zip(names, (first, last), (~later & untreated, later), strict=True):
        days_out = np.maximum((window["opens"] - values["day"]).dt.days, (values["day"] - window["closes"]).dt.days)
        ranked = values.assign(days_out=days_out)[own].dropna(subset="days_out").sort_values("days_out", kind="stable")
        nearest = ranked.drop_duplicates("child")
        outside = nearest[nearest["days_out"] > 0]
        if len(outside):
            lie = "lies" if len(outside) == 1 else "lie"
            tell(
                f"{counted(len(outside), 'value counts', 'values count')} for {name} but {lie} outside its window, "
                f"by up to {counted(round(outside['days_out'].max()), 'day')}: "
                f"{listed_up_to(_MOST_NAMED, sorted(set(outside['child'])))}."
            )
        found.append(nearest)
    unused = values.drop([*found[0].index, *found[1].index])
    if len(unused):
        tell(
            f"{counted(len(unused), 'value is', 'values are')} not used, as another is nearer to the visit or "
            f"training had begun: {listed_up_to(_MOST_NAMED, sorted(set(unused['child'])))}."
        )
    lacking = set(unused["child"]) - set(found[1]["child"])
    if lacking:
        tell(
            f"{counted(len(lacking), 'of those children has', 'of those children have')} no value in the later half "
            "of the study, and so no outcome."
        )
    return [each.set_index("child")["value"] for each in found]


def _training_began(visits: pd.DataFrame, baseline: str) -> pd.Series:
    """By child, the day of their first visit after the baseline that is not the same in every arm."""
    by_visit = visits.groupby("visit")
    differs_by_arm = by_visit["protocols"].transform("nunique") > 1
    lacks_an_arm = by_visit["group"].transform("nunique") < visits["group"].nunique()
    by_arm = differs_by_arm | lacks_an_arm
    after_baseline = visits["visit_number"] > visits.loc[visits["visit"] == baseline, "visit_number"].max()
    training = visits[by_arm & after_baseline]
    return pd.Series(pd.to_datetime(training["date"]).groupby(training["child"]).min())


def _finished(
    table: pd.DataFrame, tables: Tables, covariates: Sequence[str], protocol: str | None, simulated: bool, tell: Tell
) -> pd.DataFrame:
    unmeasured = table["baseline"].isna()
    if unmeasured.all():
        tell("No child has a baseline value, so there is no adjustment for it.")
    elif unmeasured.any():
        tell(
            f"{counted(unmeasured.sum(), 'child has', 'children have')} no baseline. "
            "They count, but not among the complete cases."
        )
    for name in covariates:
        table[f"covariate {name}"] = _covariate(tables["covariates"], name, table.index, tell)
    table.attrs = {"protocol": protocol, "simulated": simulated}
    return table


def _covariate(covariates: pd.DataFrame, name: str, children: pd.Index, tell: Tell) -> pd.Series:
    own = covariates[[each.casefold() == name.casefold() for each in covariates["covariate"]]]
    if not own.empty:
        own = own[own["child"].isin(children)].set_index("child")
    if own.empty:
        raise DataError(f'There is no covariate "{name}". An export has them only with --covariates.')
    if own["number"].notna().all():
        tell(f'"{name}" is taken as a number.')
        return own["number"]
    words = own["value"].str.casefold()
    tell(f'"{name}" is taken as {counted(words.nunique(), "category", "categories")}.')
    return words
