"""`fextask study due`, `status`, `deviations` and `methods`."""

from datetime import date
from typing import Annotated

import typer

from fextask.cli.common import DbOption, StudyOption, open_database, open_for_reading, show

app = typer.Typer()


@app.command()
def due(
    context: typer.Context,
    site: Annotated[str | None, typer.Option(metavar="NAME", help="Only this site.")] = None,
    study: StudyOption = None,
    db: DbOption = None,
) -> None:
    """List who is due for what today."""
    from fextask.reports.terminal import plain_table
    from fextask.studies import schedule
    from fextask.studies.plan.stored import find_study

    today = date.today()
    with open_database(context, db, write=False) as database:
        waiting = schedule.due(database, find_study(database, study), today, site)
    table = plain_table("ID", "Site", "Visit", "Protocol", "Open")
    for each in waiting:
        protocols = ", ".join(each.remaining) or "(no arm yet)"
        table.add_row(each.child.code, each.child.site, each.visit.name, protocols, each.deadline_in_words(today))
    show([table, "", "To give one: fextask run --child ID --visit next"] if table.rows else ["Nobody is due today."])


@app.command()
def status(context: typer.Context, study: StudyOption = None, db: DbOption = None) -> None:
    """Show each child's visits, the participant flow, and anything that needs a person."""
    from fextask.reports.terminal import plain_table
    from fextask.studies.conflicts import conflicts
    from fextask.studies.plan.stored import find_study
    from fextask.studies.schedule import diaries
    from fextask.studies.tables import flow
    from fextask.studies.writing import progress
    from fextask.wording import SIMULATED

    today = date.today()
    with open_for_reading(context, db) as database, database.reading():
        found = find_study(database, study)
        everyone = list(diaries(database, found))
        flagged = conflicts(database)
        counts = flow(database, found, everyone, today)
    clustered = any(progress.cluster_of(child) for child, _ in everyone)
    grid = plain_table("ID", "Site", *(["Cluster"] if clustered else []), "Arm", "Visits")
    for child, diary in everyone:
        if child.code:
            place = [child.site, progress.cluster_of(child)] if clustered else [child.site]
            grid.add_row(child.code, *place, child.arm, " ".join(progress.marks(found, diary, today)))
    enrolled, arms, stages = progress.flow_by_arm(counts)
    by_arm = plain_table("", *arms, numbers=range(1, len(arms) + 1))
    for label, numbers in stages.items():
        by_arm.add_row(label, *map(str, numbers))
    legend = f"Visits: {', '.join(found.visits)}.\n" + "  ".join(" ".join(pair) for pair in progress.LEGEND.items())
    if any(child.simulated for child, _ in everyone):
        show([SIMULATED])
    show([f"{found.name}: {enrolled} {progress.state(found)}"])
    if everyone:
        show(["", grid, "", legend, "", by_arm])
    if flagged:
        show(["", *flagged])


@app.command("deviations")
def list_deviations(context: typer.Context, study: StudyOption = None, db: DbOption = None) -> None:
    """List all that was run or scored otherwise than the plan says."""
    from fextask.reports.terminal import plain_table
    from fextask.studies.deviations import KINDS, deviations
    from fextask.studies.plan.stored import find_study

    with open_for_reading(context, db) as database:
        found = deviations(database, find_study(database, study))
    table = plain_table("Day", "Session", "ID", "Visit", "Kind", "Detail")
    for each in found:
        child = each.child.code if each.child else ""
        session = each.session.session[:8] if each.session else ""
        visit = each.session.visit if each.session else ""
        table.add_row(str(each.day or ""), session, child, visit, each.kind, each.detail)
    meanings = [f"{kind}: {meaning}" for kind, meaning in KINDS.items() if any(each.kind == kind for each in found)]
    show([table, "", *meanings] if found else ["No deviations."])


@app.command()
def methods(context: typer.Context, study: StudyOption = None, db: DbOption = None) -> None:
    """Print the methods for a paper, from the locked plan and the records."""
    from fextask.studies.plan.stored import find_study
    from fextask.studies.writing.methods import methods_text

    with open_for_reading(context, db) as database, database.reading():
        print(methods_text(database, find_study(database, study), date.today()))
