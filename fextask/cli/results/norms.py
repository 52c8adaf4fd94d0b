"""`fextask norms`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, open_for_reading, progress_bars, show
from fextask.cli.filters import CalibrationOption, ProtocolFilter, Since, StudyFilter, Until, selection

app = typer.Typer(help="Age norms from your own sample, or another clinic's. fextask ships none.", no_args_is_help=True)

_Name = Annotated[str, typer.Argument(metavar="NAME", help="Says whose sample it is, such as north-schools-2027.")]
_Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace norms of the same name.")]


@app.command()
def fit(
    context: typer.Context,
    name: _Name,
    protocol: ProtocolFilter = None,
    since: Since = None,
    until: Until = None,
    study: StudyFilter = None,
    calibration: CalibrationOption = None,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Use the simulated children (the default if there are no others).")
    ] = False,
    overwrite: _Overwrite = False,
    db: DbOption = None,
) -> None:
    """Fit centile curves to each child's first session of each assessment, and save them in a file."""
    from fextask.files.staging import write_whole
    from fextask.reports.norms import curve_chapters
    from fextask.reports.progress.formats import chapters_html
    from fextask.reports.terminal import printed
    from fextask.results.norms import files
    from fextask.results.norms.fitting import fit_sample
    from fextask.studies.scoring_method import choose_method

    if not overwrite:
        files.require_free(files.clean_name(name))
    with open_for_reading(context, db) as database, progress_bars() as bars:
        bars.add_task("Fitting", total=None)
        chosen = selection(database, None, protocol, since, until, study)
        method = choose_method(database, chosen.study, calibration)
        norms, remarks = fit_sample(database, name, chosen, method, simulated)
    path = files.install(norms, overwrite)
    chapters = curve_chapters(norms)
    page = chapters_html("Norms", norms.name, chapters, norms.simulated)
    write_whole(path.with_suffix(".html"), page.encode(), overwrite=True)
    show([f"Norms {norms.title}", "", *printed(chapters), *remarks])
    print(f"The curves are drawn in {path.with_suffix('.html')}")
    print(f"This file holds no child's data, and another clinic can load it: {path}")
    print(f'Use them with: fextask analyze --child ID --norms "{norms.name}"')


@app.command()
def add(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False)],
    overwrite: _Overwrite = False,
    db: DbOption = None,
) -> None:
    """Load another clinic's file. The console then shows percentiles from it."""
    from fextask.results.norms import files

    norms = files.read_norms(file.expanduser())
    files.install(norms, overwrite)
    print(f"Loaded the norms {norms.title}.")


@app.command("list")
def list_(db: DbOption = None) -> None:
    """List the norms on this computer."""
    from fextask.results.norms import files

    found = files.installed()
    for norms in found:
        protocols = ", ".join(dict.fromkeys(each.protocol for each in norms.curves))
        print(f"{norms.title}: {protocols}. {files.path_of(norms.name)}")
    if not found:
        print("No norms. Make some with: fextask norms fit NAME")


@app.command()
def remove(name: _Name, db: DbOption = None) -> None:
    """Delete norms from this computer."""
    from fextask.results.norms import files

    files.remove(name)
    print(f'Removed the norms "{name}".')
