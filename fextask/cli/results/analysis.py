"""`fextask analyze`, `fextask calibrate` and `fextask phase`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from fextask.cli.common import (
    DbOption,
    NormsOption,
    open_database,
    open_for_reading,
    parse_day,
    progress_bars,
    show,
    tell,
)
from fextask.cli.filters import (
    CalibrationOption,
    ChildFilter,
    ProtocolFilter,
    Since,
    StudyFilter,
    TrimmingOption,
    Until,
    selection,
)
from fextask.cli.importing import DecimalOption, KeepOption, MissingOption, spelling_from
from fextask.stats.care_phases import CarePhase

app = typer.Typer()


@app.command()
def analyze(
    context: typer.Context,
    child: ChildFilter = None,
    protocol: ProtocolFilter = None,
    since: Since = None,
    until: Until = None,
    study: StudyFilter = None,
    calibration: CalibrationOption = None,
    trimming: TrimmingOption = None,
    reference: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own reference sample: a table, or a CSV export's folder.")
    ] = None,
    decimal: DecimalOption = None,
    missing: MissingOption = None,
    keep: KeepOption = None,
    norms: NormsOption = None,
    quick: Annotated[bool, typer.Option("--quick", help="Leave out the error profile and reliability.")] = False,
    db: DbOption = None,
) -> None:
    """Score sessions: one child's change over time, or a cohort's reliability. Simulated sessions are kept apart."""
    from fextask.imports.reference.sample import read_reference
    from fextask.reports.analysis import Analysis
    from fextask.results.loading import load_results
    from fextask.results.norms.files import find_norms
    from fextask.studies.scoring_method import choose_method, log_departures

    spelling = spelling_from(missing, keep, decimal=decimal)
    sample = read_reference(reference, spelling, tell) if reference else None
    curves = None if norms is None else find_norms(norms)
    with open_for_reading(context, db) as database, progress_bars() as bars:

        def start(description: str, steps: int) -> Callable[[], object]:
            return partial(bars.advance, bars.add_task(description, total=steps))

        chosen = selection(database, child, protocol, since, until, study)
        method = replace(choose_method(database, chosen.study, calibration, trimming), errors=not quick)
        scoring = bars.add_task("Scoring", total=None)
        results = load_results(database, chosen, method)
        bars.remove_task(scoring)
        parts = list(Analysis(results, method, sample, quick, start, curves).parts())
        departures = list(log_departures(database, chosen, method, "analyze"))
    show([*parts, *departures] if len(results.sessions) else ["There are no such sessions to score.", *parts[:-1]])


@app.command()
def calibrate(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A new name, such as my-study-1.")],
    protocol: ProtocolFilter = None,
    since: Since = None,
    until: Until = None,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Use the simulated children, not the real ones.")
    ] = False,
    db: DbOption = None,
) -> None:
    """Fit ability's weights and the profile's loads to each child's first assessment or research session.

    It saves them, and draws observed against predicted errors for each kind of trial.
    """
    from fextask.reports.calibration import calibration_chapters, write_page
    from fextask.reports.terminal import printed
    from fextask.results.calibration import fitting
    from fextask.wording import SIMULATED, counted

    with open_database(context, db, write=True) as database, progress_bars() as bars:
        bars.add_task("Fitting", total=None)
        fitted = fitting.calibrate(database, name, selection(database, None, protocol, since, until, None), simulated)
    if simulated:
        show([SIMULATED])
    show(printed(calibration_chapters(fitted)))
    children = counted(fitted.table["children"][0], "child", "children")
    print(f'Saved from {children}. Use it with: fextask analyze --calibration "{fitted.calibration.name}"')
    print(f"Observed and predicted errors are drawn in {write_page(fitted)}")


@app.command()
def phase(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    name: Annotated[Literal["familiarisation", "baseline", "treatment", "follow-up", "none"], typer.Argument()],
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="YYYY-MM-DD", help="Default: today, or the day that keeps baselines apart."),
    ] = None,
    db: DbOption = None,
) -> None:
    """Mark a phase by hand, until their next mark or their course's next phase. "none" withdraws that day's mark."""
    from fextask.children.details import find_child
    from fextask.children.phase_marks import phase_marks
    from fextask.sessions.phases import mark_phase

    day = parse_day(start, "--from")
    marked = None if name == "none" else CarePhase(name)
    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        mark_phase(database, found.uuid, day, marked)
        marks = phase_marks(database).get(found.uuid, [])
    print("\n".join(f"{since}  {each}" for since, each in marks) or "No phases are marked.")
