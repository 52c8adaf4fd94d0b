"""What `fextask calibrate` shows of Clumsy Witch: the fitted values, and where the assumed ones were wrong."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fextask.document import charts
from fextask.document.history import Score
from fextask.document.numbers import shown, span
from fextask.document.parts import Chapter, Paragraph, Part, TextTable
from fextask.tasks.task import Fitted
from fextask.tasks.witch.data.scores.ability import FEATURES
from fextask.tasks.witch.data.scores.process.loads import LOADS
from fextask.wording import listed

_MEANINGS = FEATURES | {name: load.counts for name, load in LOADS.items()}
_NO_WEAKNESS = (
    "The fit assumes that this sample's average child has no weakness. Under this calibration, a process stands out "
    "only if it is weaker than in children like these."
)


def calibration_chapters(fitted: Fitted) -> list[Chapter]:
    weights, loads = (fitted.table[fitted.table["part"] == part] for part in ("ability", "profile"))
    spread = Paragraph(f"SD of ability: {fitted.calibration.prior_sd:.2f}")
    return [
        Chapter("Observed and predicted errors", list(_errors(fitted.errors))),
        Chapter("Loads of the profile", [_values("Load", loads), Paragraph(_NO_WEAKNESS, "note")]),
        Chapter("Weights of ability", [_values("Weight", weights), spread]),
    ]


def _values(heading: str, table: pd.DataFrame) -> TextTable:
    rows = [
        [
            row["feature"],
            _MEANINGS[row["feature"]],
            shown(row["weight"]),
            span(row["ci_low"], row["ci_high"]),
            shown(row["provisional"]),
            _remark(row),
        ]
        for row in table.to_dict("records")
    ]
    return TextTable([heading, "Counts", "Fitted", "95% interval", "Provisional", ""], rows, numbers=(2, 3, 4))


def _remark(row: Any) -> str:
    if row["provisional"] < row["ci_low"]:
        return "higher than assumed"
    if row["provisional"] > row["ci_high"]:
        return "lower than assumed"
    return "" if row["informed"] else "not settled by these trials"


def _errors(errors: pd.DataFrame) -> Iterator[Part]:
    if errors.empty:
        yield Paragraph("These trials are all of one kind, so there is nothing to compare.")
        return
    finding = f"{_misses(errors, 'before')} {_misses(errors, 'after')}"
    yield Paragraph(finding, "finding")
    rows = errors.to_dict("records")
    yield charts.observed_and_predicted(
        [
            charts.Predicted(
                row["group"],
                row["kind"],
                Score(row["observed"], row["ci_low"], row["ci_high"], row["trials"]),
                row["before"],
                row["after"],
            )
            for row in rows
        ],
        "Wrong cauldrons",
        finding,
        "A prediction to the right of its bar took that kind of trial for harder than it was, and one to the left "
        "for easier. Both predictions are matched to the sample's share of errors over all trials. About one "
        "right prediction in twenty falls outside its bar by chance.",
    )
    cells = [
        [
            row["kind"],
            str(row["trials"]),
            f"{row['observed']:.1%}",
            f"{row['ci_low']:.1%} to {row['ci_high']:.1%}",
            f"{row['before']:.1%}",
            f"{row['after']:.1%}",
        ]
        for row in rows
    ]
    header = ["Kind of trial", "Trials", "Wrong", "95% interval", "Predicted before", "Predicted after"]
    yield TextTable(header, cells, numbers=range(1, 6))


def _misses(errors: pd.DataFrame, when: str) -> str:
    missed = errors.loc[~errors[when].between(errors["ci_low"], errors["ci_high"]), "kind"]
    if missed.empty:
        return f"{when.capitalize()} fitting, every prediction lies within the observed interval."
    return f"{when.capitalize()} fitting, the prediction lies outside the observed interval for: {listed(missed)}."
