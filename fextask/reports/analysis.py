"""What `fextask analyze` prints: for each series, one session, one child over time, or a cohort."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from fextask.document.numbers import shown, span
from fextask.document.verdicts import change_sentences
from fextask.reports import summary
from fextask.reports.norms import percentile_chapters
from fextask.reports.progress.findings import history_of
from fextask.reports.terminal import plain_table, printed
from fextask.results.loading import Results
from fextask.results.measures import MEASURES, flags_in, on_trained_task, rests_on_times
from fextask.results.norms.comparing import standing
from fextask.results.norms.files import NormsFile
from fextask.results.over_time import counting, judged_series, score_children
from fextask.stats.agreement import FEWEST_CHILDREN
from fextask.stats.change import Comparison, Verdict
from fextask.stats.device_kinds import kind_names, kinds_in
from fextask.stats.measures import Measure
from fextask.stats.method import Method
from fextask.stats.reference import FEWEST_CONTROLS, against_reference
from fextask.tasks.catalogue import TASKS
from fextask.tasks.task import Breakdown, Scoring
from fextask.wording import NO_NORMS, SIMULATED, counted, protocol_version

LISTED = 30  # rows; longer lists belong in an export
_RELIABILITIES = {"split_half": "Split-half", "retest": "Retest ICC"}
Parts = Iterator[RenderableType]
Reliabilities = dict[tuple[str, str, str], Any]  # by measure, method and ages


@dataclass(frozen=True)
class Analysis:
    results: Results
    method: Method
    reference: pd.DataFrame | None
    quick: bool
    progress: Callable[[str, int], Callable[[], object]]  # starts a bar of so many steps, and gives its tick
    norms: NormsFile | None = None

    def parts(self) -> Parts:
        """Real and simulated sessions, and different protocols, never share a series."""
        excluded = self.results.sessions["excluded_reason"].notna()
        for _, sessions in self.results.sessions[~excluded].groupby(["simulated", "protocol", "protocol_hash"]):
            scores = self.results.scores.merge(sessions[["session", "seat"]])
            if len(sessions) == 1:
                yield from self._session(sessions.iloc[0], scores)
            elif sessions["child"].nunique(dropna=False) == 1 and sessions["child"].notna().all():
                yield from self._child(sessions, scores)
            else:
                yield from self._cohort(sessions, scores)
            yield from self._breakdowns(sessions)
            yield ""
        yield from self._children()
        if excluded.any():
            yield f"{counted(excluded.sum(), 'excluded session was', 'excluded sessions were')} left out."
        yield from _outcomes(self.results.outcomes)
        yield Text(NO_NORMS, "dim")

    def _session(self, session: Any, scores: pd.DataFrame) -> Parts:
        yield from summary.heading(session)
        yield from summary.session_scores(session, scores)
        if self.norms:
            yield ""
            yield from printed(percentile_chapters([standing(self.norms, session, scores)]))
        if self.reference is not None:
            own = summary.scores_of(session, scores).query("groups_only != 1")
            comparable = [name for name, each in MEASURES.items() if not (each.of_machine or each.groups_only)]
            if (self.reference["device_kind"] == session["device_kind"]).any():
                yield from _reference(against_reference(session, own[own["measure"].isin(comparable)], self.reference))
            else:
                yield (
                    f"The reference sample is not used: nobody in it played on {kind_names(session['device_kind'])}. "
                    "A table's rows count as a laptop's, unless it has a column device_kind."
                )

    def _child(self, sessions: pd.DataFrame, scores: pd.DataFrame) -> Parts:
        first = sessions.iloc[0]
        yield from _title(first, f"{first['child']}, {len(sessions)} sessions")
        yield _listing(sessions.tail(LISTED), scores)
        for series, change in judged_series(sessions, scores):
            label = MEASURES[_scoring(sessions).headline].label
            yield from change_sentences(label, change, on_trained_task(first["game"], any(series["trained"])))
            if len(kinds := kinds_in(series)) > 1:
                yield f"These were played on {kind_names(*kinds)}. A change of device may move a score too."
        yield ""
        yield from self._session(sessions.iloc[-1], scores)

    def _breakdowns(self, sessions: pd.DataFrame) -> Parts:
        """One that shows times is given for each kind of device."""
        breakdown = _scoring(sessions).breakdown
        if breakdown is None:
            return
        heading = breakdown.by.capitalize()
        if len(kinds_in(sessions)) > 1 and any(unit == "ms" for _, unit in breakdown.shown.values()):
            for kind, own in sessions.groupby("device_kind"):
                yield from self._breakdown(breakdown, own, f"{heading}, on {kind_names(str(kind))}")
        else:
            yield from self._breakdown(breakdown, sessions, heading)

    def _breakdown(self, breakdown: Breakdown, sessions: pd.DataFrame, first_heading: str) -> Parts:
        rows = breakdown.score(sessions, self.results.frames, self.method)
        if rows.empty:
            return
        headings = [heading for heading, _ in breakdown.shown.values()]
        table = plain_table(first_heading, *headings, numbers=range(1, len(headings) + 1))
        for name, own in rows.groupby(breakdown.by):
            table.add_row(
                Text(str(name)), *(shown(own[key].mean(), unit) for key, (_, unit) in breakdown.shown.items())
            )
        yield ""
        yield table
        if len(sessions) > 1:
            yield Text("Means over the sessions. For contrasts, use analysis/conditions.py.", "dim")

    def _children(self) -> Parts:
        """What rests on all of a child's sessions, whatever their protocols."""
        reporting = [task.reporting for task in TASKS.values()]
        for simulated, sessions in counting(self.results.sessions).groupby("simulated"):
            if sessions["child"].nunique() == 1:
                history = history_of(replace(self.results, sessions=sessions), method=self.method)
                chapters = [chapter for each in reporting if each.child for chapter in each.child(history)]
            else:
                tables = score_children(sessions, self.results.frames, self.method)
                chapters = [chapter for each in reporting if each.cohort for chapter in each.cohort(tables)]
            if simulated and chapters:
                yield Text(SIMULATED, "bold yellow")
            yield from printed(chapters)

    def _cohort(self, sessions: pd.DataFrame, scores: pd.DataFrame) -> Parts:
        scoring = _scoring(sessions)
        children = counted(sessions["child"].nunique(), "child", "children")
        yield from _title(sessions.iloc[0], f"{len(sessions)} sessions, {children}")
        reliable = self._reliability(sessions)
        if len(kinds_in(sessions)) > 1:
            yield from self._medians_by_kind(sessions, scores, reliable)
        else:
            yield _medians(scores, reliable)
        headline = MEASURES[scoring.headline]
        bands = _by_age(headline, reliable)
        has_headline = scores.loc[scores["measure"] == headline.name, "value"].notna().any()
        if bands.rows:
            yield ""
            yield bands
        elif scoring.reliability and has_headline and not self.quick:
            yield Text(f"Reliability needs complete sessions from at least {FEWEST_CHILDREN} children.", "dim")
        yield ""
        if len(sessions) <= LISTED:
            yield _listing(sessions, scores)
        elif raised := flags_in(scores["flag"]):
            counts = scores.drop_duplicates(["session", "seat"])["flag"].str.split().explode().value_counts()
            yield "Flagged sessions: " + ", ".join(f"{flag} {counts[flag]}" for flag in raised) + "."
        yield from _verdicts(sessions, scores)
        yield from summary.method_line(scores)
        if self.reference is not None or self.norms:
            yield "A reference sample or norms are compared with one child at a time: add --child ID."

    def _medians_by_kind(self, sessions: pd.DataFrame, scores: pd.DataFrame, reliable: Reliabilities) -> Parts:
        """What rests on right and wrong answers is pooled, and each kind of device has a table for its times."""
        timed = scores["measure"].map(rests_on_times)
        yield _medians(scores[~timed], reliable)
        for kind, own in sessions.groupby("device_kind"):
            times = scores[timed].merge(own[["session", "seat"]])
            if times["value"].notna().any():
                yield ""
                yield _medians(times, self._reliability(own), f"Times on {kind_names(str(kind))}")

    def _reliability(self, sessions: pd.DataFrame) -> Reliabilities:
        work_out = _scoring(sessions).reliability
        if work_out is None or self.quick or sessions["child"].nunique() < FEWEST_CHILDREN:
            return {}
        start = partial(self.progress, f"Reliability of {sessions['protocol'].iloc[0]}")
        rows = work_out(sessions, self.results.frames, self.method, start).to_dict("records")
        return {(row["measure"], row["method"], row["ages"]): row for row in rows if not row["flag"]}


def _scoring(sessions: pd.DataFrame) -> Scoring:
    """Of one series, which has one task."""
    return TASKS[sessions["game"].iloc[0]].scoring


def _title(first: Any, what: str) -> Parts:
    if first["simulated"]:
        yield Text(SIMULATED, "bold yellow")
    version = protocol_version(first["protocol"], first["form"], first["protocol_hash"])
    yield Text(f"{version}: {what}", "bold")


def _listed_measure(scoring: Scoring, scores: pd.DataFrame) -> Measure:
    given = set(scores.loc[scores["value"].notna(), "measure"])
    if scoring.stand_in and scoring.stand_in in given and scoring.headline not in given:
        return MEASURES[scoring.stand_in]
    return MEASURES[scoring.headline]


def _listing(sessions: pd.DataFrame, scores: pd.DataFrame) -> RenderableType:
    measure = _listed_measure(_scoring(sessions), scores)
    rows = sessions.merge(scores.loc[scores["measure"] == measure.name].drop(columns="child"), on=["session", "seat"])
    table = plain_table("Child", "Day", "Phase", measure.label, "95% interval", "Flags", numbers=range(3, 5))
    for row in rows.fillna({"child": "(guest)", "phase": ""}).to_dict("records"):
        table.add_row(
            row["child"],
            row["played"][:10],
            row["phase"],
            shown(row["value"], measure.unit),
            span(row["ci_low"], row["ci_high"], measure.unit),
            row["flag"],
        )
    return table


def _verdicts(sessions: pd.DataFrame, scores: pd.DataFrame) -> Parts:
    changes = (change for _, change in judged_series(sessions, scores))
    if verdicts := Counter(change.verdict for change in changes if change.comparison is not Comparison.NONE):
        counts = ", ".join(f"{verdict} {verdicts[verdict]}" for verdict in Verdict)
        yield f"Children by their own change, which includes practice: {counts}."


def _medians(scores: pd.DataFrame, reliable: Reliabilities, heading: str = "Measure") -> RenderableType:
    methods = [method for method in _RELIABILITIES if any(method == used for _, used, _ in reliable)]
    headers = [_RELIABILITIES[method] for method in methods]
    table = plain_table(heading, "Median", "Middle half", "n", *headers, numbers=range(1, 6))
    values = dict(list(scores.dropna(subset="value").groupby("measure")["value"]))
    for name, measure in MEASURES.items():
        if name in values:
            low, middle, high = values[name].quantile([0.25, 0.5, 0.75])
            cells = [shown(reliable.get((name, method, "all"), {}).get("value")) for method in methods]
            spread = span(low, high, measure.unit)
            table.add_row(measure.label, shown(middle, measure.unit), spread, str(len(values[name])), *cells)
    return table


def _by_age(measure: Measure, reliable: Reliabilities) -> Table:
    title = f"Reliability of {measure.label.lower()}"
    table = plain_table(title, "Ages", "Value", "95% interval", "Children", numbers=range(2, 5))
    for (name, method, ages), row in sorted(reliable.items()):
        if name == measure.name:
            interval = span(row["ci_low"], row["ci_high"])
            table.add_row(_RELIABILITIES[method], ages, shown(row["value"]), interval, str(row["n"]))
    return table


def _reference(compared: pd.DataFrame) -> Parts:
    table = plain_table(
        "Against your reference sample", "n", "Scoring lower", "95% interval", "t", "p (two-sided)", numbers=range(1, 6)
    )
    for row in compared.to_dict("records"):
        test = row["test"]
        cells = [
            shown(test.percent_below / 100, "share"),
            span(test.ci_low / 100, test.ci_high / 100, "share"),
            shown(test.t),
        ]
        table.add_row(
            MEASURES[row["measure"]].label,
            str(row["controls"]),
            *cells,
            "-" if pd.isna(test.p) else f"{2 * min(test.p, 1 - test.p):.3f}",
        )
    if table.rows:
        yield ""
        yield table
    else:
        yield "The reference sample has none of this session's measures."
    tested = compared[compared["controls"] >= FEWEST_CONTROLS]
    if not tested.empty:
        unadjusted = "Not adjusted for age, which needs the child's, and ages that differ in the sample."
        yield "Adjusted for age." if tested["adjusted"].all() else unadjusted
    if (compared["controls"] < FEWEST_CONTROLS).any():
        yield f"A comparison needs {FEWEST_CONTROLS} people of this protocol and calibration, within a year of age."


def _outcomes(outcomes: pd.DataFrame) -> Parts:
    for simulated, rows in outcomes.groupby("simulated"):
        if simulated:
            yield Text(SIMULATED, "bold yellow")
        if len(rows) > LISTED:
            children = counted(rows["child"].nunique(), "child", "children")
            yield f"{len(rows)} outside outcomes for {children}. Add --child ID to list them."
            continue
        table = plain_table("Outside outcome", "Child", "Day", "Value", numbers=range(3, 4))
        for row in rows.to_dict("records"):
            table.add_row(row["outcome"], row["child"], row["date"], f"{row['value']:g}")
        yield table
        yield ""
