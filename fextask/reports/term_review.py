"""The evidence on which a therapist decides, at the end of a term, whether to continue, change or stop.

It is laid out with its limits. Nothing here recommends a decision.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from fextask.children.courses.decisions import Decision, decisions_on
from fextask.children.goals import Goal, goals_of
from fextask.children.notes import participation
from fextask.children.outcome_queries import directions
from fextask.children.outcome_table import outcome_frame
from fextask.document.history import History, Series
from fextask.document.names import protocol_name
from fextask.document.verdicts import IN_SHORT
from fextask.reports.progress.findings import OutsideValue, history_without_tables, outside_values
from fextask.results.loading import load_results
from fextask.results.over_time import counting
from fextask.results.scoring import USUAL
from fextask.stats.change import Comparison, Role
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection, assessment_names
from fextask.tasks.catalogue import TASKS
from fextask.wording import counted, first_and_last, flag_names


@dataclass(frozen=True)
class Finding:
    """The change in one series."""

    series: Series

    @property
    def label(self) -> str:
        return protocol_name(self.series.latest.protocol)

    @property
    def is_judged(self) -> bool:
        return self.series.change.comparison is not Comparison.NONE

    @property
    def verdict(self) -> str:
        return IN_SHORT[self.series.change.verdict].capitalize() if self.is_judged else "Too early"

    @property
    def basis(self) -> str:
        change = self.series.change
        if not self.is_judged:
            return f"{counted(change.sessions_before, 'session')} before treatment, and {change.sessions_after} since."
        if change.comparison is Comparison.HALVES:
            return f"No before and after: {change.sessions_before} earlier against {change.sessions_after} later."
        return f"{counted(change.sessions_before, 'session')} before treatment against {change.sessions_after} since."

    @property
    def doubts(self) -> list[str]:
        deciding, roles = self.series.deciding, self.series.change.roles
        counts = {
            "noted as tired, upset or distracted": sum(each.hindered for each in deciding),
            "left out, as the child seems to have given up": roles.count(Role.DISENGAGED),
            "left out as unfinished": roles.count(Role.STOPPED),
            "left out as familiarisation": roles.count(Role.FAMILIARISATION),
        }
        doubts = [f"{counted(number, 'session')} {words}." for words, number in counts.items() if number]
        if flags := sorted({flag for each in deciding for flag in each.warnings}):
            doubts.append(f"Flagged: {flag_names(flags)}.")
        if len({each.device_kind for each in deciding}) > 1:
            doubts.append("Played on different kinds of device.")
        return doubts


@dataclass(frozen=True)
class Rated:
    """The first and the latest value of one outside rating. They are the same if there is only one."""

    first: OutsideValue
    latest: OutsideValue

    @property
    def direction(self) -> str:
        if self.first == self.latest:
            return "Rated once"
        if self.first.value == self.latest.value:
            return "The same"
        went = "higher" if self.latest.value > self.first.value else "lower"
        if self.latest.better is None:
            return went.capitalize()
        return f"{went.capitalize()}, which is {'better' if went == self.latest.better else 'worse'}"


@dataclass(frozen=True)
class Review:
    game: list[Finding]  # the most telling first
    untrained: list[Finding]
    goals: list[Goal]
    ratings: list[Rated]
    decisions: list[Decision]

    def finding(self, label: str) -> Finding | None:
        """The most telling, if the child has had several forms of that protocol."""
        return next((each for each in (*self.game, *self.untrained) if each.label == label), None)


def labels_in(all_reviews: Collection[Review]) -> list[str]:
    """The game's protocols, and then the untrained tasks."""
    game = [each.label for review in all_reviews for each in review.game]
    untrained = sorted(each.label for review in all_reviews for each in review.untrained)
    return list(dict.fromkeys([*game, *untrained]))


def reviews(db: Database, children: Sequence[Child], game_only: bool = False) -> dict[str, Review]:
    """By child. With `game_only`, the untrained tasks are not scored, which is quicker."""
    if not children:
        return {}
    games = [game for game, task in TASKS.items() if not (game_only and task.untrained)]
    with db.reading():
        assessments = assessment_names(db, games)
        # No name at all would select every protocol.
        selection = Selection([child.uuid for child in children], protocols=assessments or [""])
        results = load_results(db, selection, replace(USUAL, errors=False))
        outcomes, better = outcome_frame(db, selection.whoever()), directions(db)
        sessions, found = counting(results.sessions), {}
        for child in children:
            scores = results.scores[results.scores["child"] == child.code]
            own = sessions[sessions["child"] == child.code]
            history = history_without_tables(own, scores, participation(db, child.uuid)) if len(own) else None
            values = outside_values(outcomes[outcomes["child"] == child.code], better)
            found[child.uuid] = Review(
                game=_findings(history, untrained=False),
                untrained=sorted(_findings(history, untrained=True), key=lambda each: each.label),
                goals=goals_of(db, child.uuid),
                ratings=list(_rated(values)),
                decisions=decisions_on(db, child.uuid),
            )
    return found


def _findings(history: History | None, untrained: bool) -> list[Finding]:
    series = history.series if history else ()
    return [Finding(each) for each in series if bool(TASKS[each.latest.game].untrained) == untrained]


def _rated(values: Sequence[OutsideValue]) -> Iterator[Rated]:
    for _, of_one in groupby(sorted(values, key=lambda each: (each.name, each.day)), lambda each: each.name):
        ends = first_and_last(list(of_one))
        yield Rated(ends[0], ends[-1])
