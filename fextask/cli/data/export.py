"""The commands that make and export data with no window: `simulate` and `export`."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import (
    DbOption,
    ProtocolArgument,
    SeedOption,
    open_database,
    open_for_reading,
    progress_bars,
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
from fextask.exports.kinds import ExportFormat
from fextask.stages.virtual.population import Population
from fextask.wording import counted

app = typer.Typer()


@app.command()
def simulate(
    context: typer.Context,
    protocol: ProtocolArgument,
    children: Annotated[int, typer.Option(min=1, max=100_000)] = 1,
    sessions: Annotated[int, typer.Option(min=1, max=1000, help="For each child, a week apart.")] = 1,
    seed: SeedOption = None,
    day_to_day: Annotated[bool, typer.Option("--day-to-day", help="Children have better and worse days.")] = False,
    learning: Annotated[float, typer.Option(min=0, max=1, help="Fall in the log-odds of each slip per session.")] = 0.0,
    population: Annotated[
        Population, typer.Option(help="Varied children are five to ten, may not learn a rule, and drift off.")
    ] = Population.PLAIN,
    db: DbOption = None,
) -> None:
    """Send simulated children through a protocol. They are marked as simulated."""
    from fextask.sessions.simulated import cohort
    from fextask.tasks.protocols import load_protocol

    loaded = load_protocol(protocol)
    seed = secrets.randbelow(10**6) if seed is None else seed
    with open_database(context, db, write=True) as database, progress_bars() as bars:
        played = cohort.simulate(
            database, loaded, children, sessions, seed, cohort.Drift(day_to_day, learning), population
        )
        expected = cohort.groups_needed(loaded, children) * sessions
        count = len(list(bars.track(played, expected, description="Simulating")))
    print(f"Simulated {counted(count, 'session')} of {loaded.name}, with seed {seed}.")


@app.command()
def export(
    context: typer.Context,
    folder: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    style: Annotated[ExportFormat, typer.Option("--format")] = ExportFormat.CSV,
    everything: Annotated[bool, typer.Option("--all", help="Add guests' and simulated sessions.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier export.")] = False,
    shift_dates: Annotated[
        bool, typer.Option("--shift-dates", help="Move each child's dates, for public sharing.")
    ] = False,
    covariates: Annotated[bool, typer.Option("--covariates", help="Add sex, diagnosis and the like.")] = False,
    redcap_records: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An existing REDCap project's records, as its raw CSV export.")
    ] = None,
    redcap_field: Annotated[
        str | None, typer.Option(metavar="NAME", help="The field in that file that holds the children's IDs.")
    ] = None,
    redcap_event: Annotated[
        str | None, typer.Option(metavar="NAME", help="In a longitudinal project, the event to hold the results.")
    ] = None,
    child: ChildFilter = None,
    protocol: ProtocolFilter = None,
    since: Since = None,
    until: Until = None,
    study: StudyFilter = None,
    calibration: CalibrationOption = None,
    trimming: TrimmingOption = None,
    db: DbOption = None,
) -> None:
    """Write sessions, trials and scores as tables, without names or birth dates."""
    from fextask.exports.redcap_records import given_project
    from fextask.exports.study_export import Export, export_study
    from fextask.files.tables.grid import TableFile
    from fextask.studies.scoring_method import choose_method

    listing = TableFile.read(redcap_records.expanduser()) if redcap_records else None
    project = given_project(listing, redcap_field, redcap_event)
    with open_for_reading(context, db) as database, progress_bars() as bars:
        chosen = selection(database, child, protocol, since, until, study)
        method = choose_method(database, chosen.study, calibration, trimming)
        bars.add_task("Exporting", total=None)
        how = Export(style, everything, shift_dates, method, covariates=covariates, project=project)
        remarks = export_study(database, chosen, how, folder.expanduser(), overwrite)
    print(*remarks, sep="\n")
    if not everything:
        tell("Guests' and simulated sessions are left out; --all adds them.")
