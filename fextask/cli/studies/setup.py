"""The `fextask study` commands that change something: the plan, enrolment, arms and assessor's mode."""

import secrets
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from fextask.cli.common import DbOption, StudyOption, open_database, parse_day, tell
from fextask.cli.importing import (
    DatesOption,
    EncodingOption,
    GoneOption,
    KeepOption,
    MissingOption,
    TimeZoneOption,
    spelling_from,
)
from fextask.cli.passphrases import IF_FORGOTTEN, SealOption, new_passphrase
from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices, named_columns
from fextask.studies.leaving import Leaving
from fextask.wording import counted

app = typer.Typer(help="Studies with sites, arms and visits, on one laptop or many.", no_args_is_help=True)
File = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", readable=False)]


@app.command()
def new(
    file: File,
    kind: Annotated[
        Literal["pilot", "validation"], typer.Option("--from", help="validation adds a retest, for norms and validity.")
    ] = "pilot",
) -> None:
    """Write a commented plan for you to edit: training against an active control, tested before and after."""
    import tomli_w

    from fextask.assets import ASSETS
    from fextask.files.protocols import write_new

    named = tomli_w.dumps({"name": file.stem[:64]})
    template = (ASSETS / ("study.toml" if kind == "pilot" else f"{kind}.toml")).read_text(encoding="utf-8")
    write_new(file.expanduser(), template.replace(f'name = "{kind}"\n', named))
    print(f"Wrote {file}. Edit it, then run: fextask study add FILE")


@app.command()
def add(
    context: typer.Context,
    file: File,
    amend: Annotated[str | None, typer.Option(metavar="REASON", help="Change a locked plan.")] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the study of the plan's name.")] = None,
    db: DbOption = None,
) -> None:
    """Check a plan and store it, with a copy of its protocols. Run it again after editing either."""
    from fextask.studies.plan.locking import add_plan
    from fextask.studies.writing.progress import state

    with open_database(context, db, write=True, unblinded=True) as database:
        stored, changed = add_plan(database, file.expanduser(), amend, study)
    sites = counted(len(stored.plan.sites), "site")
    arms = counted(len(stored.plan.arms), "arm")
    visits = counted(len(stored.visits), "visit")
    days = counted(stored.last_day + 1, "day")
    done = "Stored" if changed else "No change to"
    print(f'{done} "{stored.name}": {sites}, {arms}, {visits} in {days}. {state(stored)}')


@app.command()
def lock(
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", readable=False, help="Default: NAME-locked.md.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """Fix the plan, protocols, scoring and version, and write them as Markdown for a preregistration."""
    from werkzeug.utils import secure_filename

    from fextask.files.staging import write_whole
    from fextask.studies.plan import locking
    from fextask.studies.plan.stored import find_study
    from fextask.studies.writing.preregistration import fingerprint, preregistration

    with open_database(context, db, write=True) as database, database.writing():
        locked = locking.lock(database, find_study(database, study))
        path = output or Path(f"{secure_filename(locked.name) or 'study'}-locked.md")
        write_whole(path.expanduser(), preregistration(locked).encode(), overwrite)
    print(f'"{locked.name}" is locked. Wrote {path}.\nFingerprint: {fingerprint(locked)}')


@app.command()
def enrol(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", readable=False, help="A table with child, site and any cluster.")
    ],
    site: Annotated[str | None, typer.Option(metavar="NAME", help="For new children with no site.")] = None,
    start: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Day 0, for new children with no start. Default: today.")
    ] = None,
    form_version: Annotated[
        str | None, typer.Option(help="Of the signed forms. Default: the last one printed, or 1.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADING",
            help="Name a column: child, site, cluster, start, consent, consent-date, status or ignore. Repeatable.",
        ),
    ] = None,
    dates: DatesOption = None,
    missing: MissingOption = None,
    keep: KeepOption = None,
    gone: GoneOption = None,
    time_zone: TimeZoneOption = None,
    encoding: EncodingOption = None,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """Enrol registered children, or correct their sites, clusters and starts: all of a list or none."""
    from fextask.imports.studies.enrolment import Defaults, import_enrolments
    from fextask.studies.plan.stored import find_study

    defaults = Defaults(site, parse_day(start, "--start"), form_version or None)
    spelling = spelling_from(missing, keep, gone, dates=dates, time_zone=time_zone)
    choices = Choices(spelling, named_columns(column), encoding)
    with open_database(context, db, write=True) as database:
        new, changed, listed = import_enrolments(
            database, find_study(database, study), file.expanduser(), defaults, choices, tell
        )
    print(f"Enrolled: {new}. Changed: {changed}. Already there: {listed - new - changed}.")


@app.command()
def allocate(
    context: typer.Context,
    seed: Annotated[int | None, typer.Option(min=0, max=2**53, help="Default: a new seed.")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", readable=False, help="A table with child and group.")
    ] = None,
    reallocate: Annotated[bool, typer.Option("--reallocate", help="Let the table change a child's arm.")] = False,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=HEADING", help="Name a column: child, group, cluster or ignore.")
    ] = None,
    missing: MissingOption = None,
    keep: KeepOption = None,
    gone: GoneOption = None,
    encoding: EncodingOption = None,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """Draw an arm for each child or cluster that has none, balanced within sites; or import arms."""
    from fextask.imports.studies.allocation import import_allocation
    from fextask.studies.allocation import allocating
    from fextask.studies.plan.stored import find_study

    if (source and seed is not None) or (reallocate and not source):
        raise FextaskError("Give either --seed, or --from FILE. Only a file can --reallocate.")
    if not source and (column or missing or keep or gone or encoding):
        raise FextaskError("Those options say how to read a table. Name it with --from FILE.")
    with open_database(context, db, write=True, unblinded=True) as database:
        found = find_study(database, study)
        if source:
            spelling = spelling_from(missing, keep, gone)
            choices = Choices(spelling, named_columns(column), encoding)
            imported = import_allocation(database, found, source.expanduser(), reallocate, choices, tell)
            print(f"Imported an arm for {counted(imported, 'child', 'children')}.")
            return
        seed = secrets.randbelow(10**9) if seed is None else seed
        earlier = allocating.drawn_with(database, found, seed)
        count = allocating.allocate(database, found, seed, print)
        drawn = allocating.drawn_with(database, found, seed) - earlier
    if earlier and drawn:
        tell(
            "This seed was used before, so it is in study files and exports. Whoever knows it can work out the next "
            "draw with it. Leave out --seed to get a new one each time."
        )
    if count:
        with_seed = f", with seed {seed}" if drawn else ""
        print(f"Allocated {counted(count, 'child', 'children')}{with_seed}.")
    else:
        print("No enrolled child is waiting for an arm.")


@app.command()
def pack(
    context: typer.Context,
    output: Output,
    names: Annotated[bool, typer.Option("--names", help="Include names and birth dates.")] = False,
    seal: SealOption = False,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """Write the study file: the plan, protocols, children, arms, consent and sessions. `merge` reads it.

    In assessor's mode it has no arms and no training.
    """
    from fextask.studies.plan.stored import find_study
    from fextask.studies.study_file import pack_study

    with open_database(context, db, write=True, only_logs=True) as database:
        found = find_study(database, study)
        packed = pack_study(database, found, output.expanduser(), names, new_passphrase() if seal else None)
    children = counted(len(packed.children), "child", "children")
    holds = f"{children}, {'with' if names else 'without'} names, and {counted(packed.sessions, 'session')}"
    print(f"Wrote {output}: {holds}. On another laptop, run: fextask merge FILE")
    if seal:
        print(IF_FORGOTTEN)


@app.command()
def leave(
    context: typer.Context,
    child: Annotated[str, typer.Argument(metavar="ID")],
    reason: Annotated[Leaving | None, typer.Argument(metavar="REASON", help=", ".join(Leaving))] = None,
    day: Annotated[str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="Default: today.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take it back.")] = False,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """Record that a child has left. Their results stay, unless research consent is withdrawn too."""
    from fextask.children.details import find_child
    from fextask.studies import enrolling
    from fextask.studies.plan.stored import find_study

    if undo == (reason is not None):
        raise FextaskError(f"Give either --undo, or one of the reasons: {', '.join(Leaving)}.")
    with open_database(context, db, write=True) as database:
        found = find_child(database, child)
        enrolling.leave(database, find_study(database, study), found, reason, parse_day(day, "--date") or date.today())
    print(f'"{found.code}" {"is back in" if undo else "has left"} the study.')


@app.command()
def assign(
    context: typer.Context,
    session: Annotated[str, typer.Argument(metavar="SESSION", help="The start of its UUID.")],
    visit: Annotated[str | None, typer.Argument(metavar="[VISIT]")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Put it with no visit.")] = False,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """Count a session as a visit that it was not given as. This is logged as a deviation."""
    from fextask.studies import placing
    from fextask.studies.plan.stored import find_study

    if undo == (visit is not None):
        raise FextaskError("Give either the visit's name, or --undo.")
    with open_database(context, db, write=True, unblinded=True) as database:
        code = placing.assign(database, find_study(database, study), session, visit)
    print(f'That session of "{code}" now counts as {visit or "no visit"}.')


@app.command()
def assessor(
    context: typer.Context, mode: Annotated[Literal["on", "off"], typer.Argument()], db: DbOption = None
) -> None:
    """Hide arms, training history and scores on this laptop, or show them again."""
    from fextask.studies.blinding import set_assessor_mode

    with open_database(context, db, write=True) as database:
        set_assessor_mode(database, mode == "on")
    print(f"Assessor's mode is {mode}.")
