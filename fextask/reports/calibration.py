"""What `fextask calibrate` shows: the fitted values, and where the assumed ones were wrong."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from fextask.document import charts
from fextask.document.history import Score
from fextask.document.numbers import shown, span
from fextask.document.parts import Chapter, Paragraph, Part, TextTable
from fextask.files.home import user_folder
from fextask.files.staging import write_whole
from fextask.reports.progress.formats import chapters_html
from fextask.results.calibration.finding import CALIBRATING
from fextask.results.calibration.fitting import Fitted
from fextask.wording import listed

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


def write_page(fitted: Fitted) -> Path:
    """Among the user's files. Another database may have a calibration of the same name, whose page is kept."""
    name = fitted.calibration.name
    stem = user_folder() / "calibrations" / re.sub(r"\W", "-", f"calibration-{name}")
    paths = (Path(f"{stem}.html" if number == 1 else f"{stem} ({number}).html") for number in count(1))
    path = next(each for each in paths if not each.exists())
    page = chapters_html("Calibration", name, calibration_chapters(fitted), fitted.simulated)
    with suppress(OSError):  # writing then fails too, and says why
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, page.encode(), overwrite=False)
    return path


def _values(heading: str, table: pd.DataFrame) -> TextTable:
    rows = [
        [
            row["feature"],
            CALIBRATING.meanings[row["feature"]],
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
