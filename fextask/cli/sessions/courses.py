"""`fextask course`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fextask.cli.common import DbOption, open_database, parse_day, show
from fextask.errors import FextaskError

if TYPE_CHECKING:
    from fextask.children.courses.walking import Walk
    from fextask.store.database import Database
    from fextask.store.people.children import Child

app = typer.Typer(help="Read and copy courses, and give them to children.", no_args_is_help=True)
CourseArgument = Annotated[str, typer.Argument(metavar="NAME", help="A course's name, or the path of a file.")]
ChildArgument = Annotated[str, typer.Argument(metavar="ID")]
ClassOption = Annotated[str | None, typer.Option("--class", metavar="NAME", help="A whole class, in place of IDs.")]


@app.command("list")
def list_(db: DbOption = None) -> None:
    """List the shipped courses, and your own."""
    from fextask.children.courses.files import named_courses, usable_courses

    named, usable = named_courses(), usable_courses()
    width = max(map(len, named))
    for name in named:
        title = usable[name].course.title if name in usable else "(it has a fault, which `course check` explains)"
        print(f"{name:{width}}  {title}")


@app.command("show")
def show_(course: CourseArgument, db: DbOption = None) -> None:
    """Print a course's file."""
    from fextask.children.courses.files import find_course
    from fextask.files.text import read_text

    print(read_text(find_course(course)), end="")


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    original: Annotated[str, typer.Option("--from", metavar="NAME", help="The course to copy.")] = "weekly",
    db: DbOption = None,
) -> None:
    """Start a course of your own, as a commented copy of another."""
    from fextask.children.courses.files import copy_course

    path = file if file.suffix else Path(f"{file}.toml")
    copy_course(original, path)
    print(f'Wrote {path}. Edit it, then run: fextask course check "{path}"')


@app.command()
def check(course: CourseArgument, db: DbOption = None) -> None:
    """Explain every fault in a course, or print its likely minutes and what it can judge."""
    from fextask.children.courses.files import load_course
    from fextask.reports.course_outline import course_chapters
    from fextask.reports.terminal import printed

    loaded = load_course(course)
    show([f"{loaded.course.name} is valid. {loaded.course.title}", *printed(course_chapters(loaded))])


@app.command("set")
def set_(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(metavar="ID... NAME", help="The children, and then the course.")],
    class_name: ClassOption = None,
    start: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="No visit is due before this day.")] = None,
    db: DbOption = None,
) -> None:
    """Give children a course, or stop theirs with "none". A child who is part of the way through keeps their place."""
    from fextask.children.courses.files import NO_COURSE
    from fextask.children.courses.terms import stop_course
    from fextask.sessions.courses import give_to_all

    *codes, course = words
    starts = parse_day(start, "--start")
    with open_database(context, db, write=True, unblinded=True) as database:
        children = _named(database, codes, class_name)
        if course == NO_COURSE:
            with database.writing():
                for child in children:
                    stop_course(database, child)
        else:
            give_to_all(database, children, course, date.today(), starts)
        _print_places(database, children)


@app.command()
def status(
    context: typer.Context,
    codes: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Default: everyone.")] = None,
    class_name: ClassOption = None,
    db: DbOption = None,
) -> None:
    """Say where children are in their courses."""
    from fextask.store.people.children import select_children

    with open_database(context, db, write=False, unblinded=True) as database:
        everyone = [child for child in select_children(database) if not child.archived]
        _print_places(database, _named(database, codes or [], class_name) if codes or class_name else everyone)


@app.command()
def go(
    context: typer.Context,
    code: ChildArgument,
    visit: Annotated[str, typer.Argument(metavar="VISIT", help="Such as retest-1.")],
    db: DbOption = None,
) -> None:
    """Send a child forwards or back to a visit of their course."""
    from fextask.children.courses.terms import go_to_visit
    from fextask.children.details import find_child

    with open_database(context, db, write=True, unblinded=True) as database:
        child = find_child(database, code)
        go_to_visit(database, child, visit, date.today())
        _print_places(database, [child])


@app.command()
def decide(
    context: typer.Context,
    code: ChildArgument,
    choice: Annotated[Literal["continue", "change", "stop"], typer.Argument()],
    course: Annotated[str | None, typer.Option("--to", metavar="NAME", help="The course to change to.")] = None,
    reason: Annotated[str, typer.Option(help="It stays out of exports for a study.")] = "",
    db: DbOption = None,
) -> None:
    """Record your decision at the end of a term, and act on it."""
    from fextask.children.courses.decisions import Choice
    from fextask.children.details import find_child
    from fextask.sessions import courses

    with open_database(context, db, write=True, unblinded=True) as database:
        child = find_child(database, code)
        courses.decide(database, [child], Choice(choice), reason, course, date.today())
        _print_places(database, [child])


def _named(database: "Database", codes: list[str], class_name: str | None) -> list["Child"]:
    from fextask.children.classes import find_class
    from fextask.children.details import find_child

    if bool(codes) == bool(class_name):
        raise FextaskError("Name either children or a --class, as in: fextask course set C01 weekly")
    return find_class(database, class_name) if class_name else [find_child(database, code) for code in codes]


def _print_places(database: "Database", children: list["Child"]) -> None:
    from fextask.children.courses.terms import walks

    found = walks(database, [child.uuid for child in children], date.today())
    for child in children:
        print(f"{child.code}: {_place(found[child.uuid]) if child.uuid in found else 'no course'}")


def _place(walk: "Walk") -> str:
    from fextask.sessions.courses import place_in_words

    place = f"{walk.term.course.name}, {place_in_words(walk).lower()}"
    if walk.coming is None:
        return place
    when = "due" if walk.is_due(date.today()) else f"due from {walk.due_on}"
    return f"{place} ({walk.coming.visit.name}: {', '.join(walk.coming.remaining)}), {when}"
