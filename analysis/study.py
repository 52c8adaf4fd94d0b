"""What these scripts share: their arguments, the choice of sessions, and saving a table with its figure."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import fextask
from fextask import scoring
from fextask.files.tables.choices import Choices, Spelling, codes, named_columns
from fextask.imports.studies import allocation_table

Tables = dict[str, pd.DataFrame]
DEFAULT_PROTOCOL = "witch-assess"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The usual message repeats what was typed, which may be a URL with its password."""
        super().error("check the order of the arguments" if "@" in message or "password" in message else message)


def parser(description: str | None, source_optional: bool = False) -> argparse.ArgumentParser:
    made = Parser(description=description)
    made.add_argument(
        "source", nargs="?" if source_optional else None, help="a database, a PostgreSQL URL, or a CSV export's folder"
    )
    made.add_argument("--study", help="only this study")
    made.add_argument("--protocol", default=DEFAULT_PROTOCOL)
    made.add_argument("--form", help="for a protocol with several, such as witch-probe")
    made.add_argument("--device-kind", metavar="KIND", help="only sessions on this kind, such as laptop or ipad")
    made.add_argument(
        "--simulated", action="store_true", help="use the simulated sessions (the default if there are no others)"
    )
    made.add_argument(
        "-o", "--output", type=Path, default=Path("results"), help="a folder for the table and the figure"
    )
    return made


def add_allocation(made: argparse.ArgumentParser) -> None:
    made.add_argument(
        "--allocation", type=Path, help="without a study: a table with child, group, and any site and cluster"
    )
    made.add_argument(
        "--missing", action="append", metavar="CODES", help='in that table, what means "no value", with commas between'
    )
    made.add_argument(
        "--column",
        action="append",
        metavar="ROLE=HEADING",
        help="in that table, name the child, group, site or cluster",
    )


def read_allocation(tables: Tables, arguments: argparse.Namespace) -> pd.DataFrame:
    """`group`, `site` and `cluster`, indexed by `child`."""
    known = {*tables["sessions"]["child"].dropna(), *tables["outcomes"]["child"]}
    choices = Choices(Spelling(missing=codes(arguments.missing)), named_columns(arguments.column))
    return allocation_table.read_allocation(arguments.allocation, known, choices, partial(print, file=sys.stderr))


def series(tables: Tables, arguments: argparse.Namespace) -> pd.DataFrame:
    """Registered children's sessions of one protocol in order of time: real or simulated, never both."""
    sessions = scoring.session_series(
        tables, arguments.protocol, arguments.form, arguments.simulated, arguments.device_kind
    )
    arguments.simulated = bool(sessions["simulated"].all())
    return sessions


def poolable(sessions: pd.DataFrame, measures: Sequence[str]) -> list[str]:
    """Without the measures that rest on times, if the sessions are from several kinds of device."""
    kinds = sorted(sessions["device_kind"].unique())
    kept = [each for each in measures if len(kinds) < 2 or not scoring.rests_on_times(each)]
    if len(kept) < len(measures):
        print(f"Times are left out, as they differ by device. For them, add --device-kind {' or '.join(kinds)}.")
    return kept


def plot(height: float = 4.5) -> Axes:
    axes = Figure(figsize=(7.5, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _p_as_reported(p: float) -> str:
    if pd.isna(p):
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def save(
    name: str, table: pd.DataFrame, axes: Axes, title: str, arguments: argparse.Namespace, shown: Sequence[str] = ()
) -> None:
    """Write a table and its figure, and print the table's columns `shown`, or else its first few."""
    title = f"SIMULATED: {title}" if arguments.simulated else title
    axes.set_title(title, loc="left", parse_math=False, wrap=True)
    arguments.output.mkdir(parents=True, exist_ok=True)
    table = table.assign(simulated=int(arguments.simulated))
    # An apostrophe keeps a spreadsheet from running typed text as a formula.
    table.replace(r"^(?=[=+\-@])", "'", regex=True).to_csv(arguments.output / f"{name}.csv", index=False)
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(arguments.output / f"{name}.png", dpi=150)
    first_few = table.drop(columns=["session", "seat", "simulated"], errors="ignore").iloc[:, :7]
    glance = table[list(shown)].dropna(axis="columns", how="all") if shown else first_few
    p_values = {name: glance[name].map(_p_as_reported) for name in ("p", "p_holm") if name in glance}
    print(title, glance.round(3).assign(**p_values).to_string(index=False, max_rows=40), sep="\n")
    print(f"Wrote {name}.csv and {name}.png to {arguments.output}")


def run(main: Callable[[], None]) -> None:
    try:
        main()
    except (fextask.FextaskError, OSError) as error:
        sys.exit(str(error))
