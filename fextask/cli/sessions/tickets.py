"""`fextask ticket`."""

from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fextask.cli.common import DbOption, open_database, show, tell
from fextask.errors import EntryError, FextaskError
from fextask.wording import counted, listed_up_to

if TYPE_CHECKING:
    from fextask.sessions.tickets.issuing import IssuedTicket

app = typer.Typer(help="Let children play on tablets, and collect what they played.", no_args_is_help=True)
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="Cards to print if it ends in .pdf, or else a file.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")]
Ids = Annotated[list[str], typer.Argument(metavar="ID...")]


@app.command()
def new(
    context: typer.Context,
    ids: Ids,
    output: Output,
    protocol: Annotated[
        list[str] | None, typer.Option(help="A shipped name or a file; repeat it for several. Default: witch-coach.")
    ] = None,
    days_a_week: Annotated[int | None, typer.Option(help="Days of practice in each week. Default: 3.")] = None,
    weeks: Annotated[int | None, typer.Option(help="How long it lasts, up to 26. Default: 10.")] = None,
    visits: Annotated[bool, typer.Option("--visits", help="Carry the visits of the child's study instead.")] = False,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="As --visits, for a child in several.")] = None,
    pin: Annotated[str | None, typer.Option(help="Four digits for the adult. Default: random.")] = None,
    overwrite: Overwrite = False,
    db: DbOption = None,
) -> None:
    """Issue a ticket to each of these children."""
    from dataclasses import replace

    from fextask.children.details import find_child
    from fextask.sessions.tickets.address import player_address
    from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets

    request = TicketRequest(study=visits or study is not None, study_name=study, pin=pin)
    if request.study and (protocol or days_a_week is not None or weeks is not None):
        raise FextaskError("The study's plan says what is played. Leave out --protocol, --days-a-week and --weeks.")
    request = replace(
        request,
        protocols=protocol or request.protocols,
        days_a_week=request.days_a_week if days_a_week is None else days_a_week,
        weeks=request.weeks if weeks is None else weeks,
    )
    # Neither is kept without the other: what was played with a ticket whose key was never stored could not be opened.
    with open_database(context, db, write=True) as database, ExitStack() as undo:
        with database.writing():
            issued = issue_tickets(database, [find_child(database, each) for each in ids], request)
            address = player_address(database)
            _write(output, issued, address, overwrite)
            undo.callback(output.expanduser().unlink)
        undo.pop_all()
    _describe(output, issued, address)


@app.command()
def again(context: typer.Context, ids: Ids, output: Output, overwrite: Overwrite = False, db: DbOption = None) -> None:
    """Write these children's newest tickets once more, as they were issued."""
    from fextask.children.details import find_child
    from fextask.sessions.tickets.address import player_address
    from fextask.sessions.tickets.handing_out import why_held_back
    from fextask.sessions.tickets.issuing import current_tickets

    with open_database(context, db, write=False) as database:
        children = [find_child(database, each) for each in ids]
        issued, address = current_tickets(database, children), player_address(database)
        valid = {each.child.uuid for each in issued if not why_held_back(database, each, date.today())}
    if without := [f'"{child.code}"' for child in children if child.uuid not in valid]:
        raise FextaskError(
            f"There is no valid ticket for {listed_up_to(10, without)}. Run: fextask ticket new ID -o FILE"
        )
    _write(output, issued, address, overwrite)
    _describe(output, issued, address)


@app.command()
def collect(
    context: typer.Context, files: Annotated[list[Path], typer.Argument(metavar="FILE...")], db: DbOption = None
) -> None:
    """Take in the files of results that tablets sent. One that is refused does not stop the others."""
    from fextask.sessions.tickets.collecting import collect_file

    refusals = []
    with open_database(context, db, write=True) as database:
        for file in files:
            try:
                print(collect_file(database, file.expanduser()).in_words())
            except EntryError as refusal:
                refusals.append(str(refusal))
    if refusals:
        raise FextaskError("\n".join(refusals))


@app.command("list")
def list_(context: typer.Context, db: DbOption = None) -> None:
    """Show each child's newest ticket."""
    from fextask.sessions.tickets.handing_out import why_held_back
    from fextask.sessions.tickets.issuing import current_tickets
    from fextask.store.people.children import select_children

    with open_database(context, db, write=False) as database:
        issued = current_tickets(database, select_children(database))
        held_back = {each.child.uuid: why_held_back(database, each, date.today()) for each in issued}
    if issued:
        _show(issued, held_back)
    else:
        print("No child has a ticket. Run: fextask ticket new ID -o FILE")


@app.command()
def address(
    context: typer.Context,
    url: Annotated[str | None, typer.Argument(metavar="[URL]", help='Leave it out to see it; "" removes it.')] = None,
    db: DbOption = None,
) -> None:
    """Show or set the address from which tablets fetch the player."""
    from fextask.sessions.tickets.address import NO_ADDRESS, player_address, set_player_address

    with open_database(context, db, write=url is not None) as database:
        if url is not None:
            set_player_address(database, url)
        print(player_address(database) or NO_ADDRESS)


def _write(output: Path, issued: "list[IssuedTicket]", player: str, overwrite: bool) -> None:
    from fextask.files.staging import write_whole
    from fextask.sessions.tickets.issuing import tickets_file

    if output.suffix.lower() == ".pdf":
        from fextask.reports.ticket_cards import fits_a_code, ticket_cards

        content = ticket_cards(issued, player)
        if too_long := [each.child.code for each in issued if not fits_a_code(each.ticket, player)]:
            tell(f"Too long for a QR code: {listed_up_to(10, too_long)}. Run: fextask ticket again ID -o tickets.txt")
    else:
        content = tickets_file(issued, player).encode()
    write_whole(output.expanduser(), content, overwrite)


def _describe(output: Path, issued: "list[IssuedTicket]", player: str) -> None:
    from fextask.sessions.tickets.address import NO_ADDRESS

    print(f"Wrote {counted(len(issued), 'ticket')} to {output}.")
    _show(issued, {})
    if not player:
        tell(f"{NO_ADDRESS} To set it, run: fextask ticket address URL")


def _show(issued: "list[IssuedTicket]", held_back: dict[str, str | None]) -> None:
    from rich.table import Table

    from fextask.sessions.tickets.in_words import offers_in_words, picture_in_words

    table = Table("ID", "Picture", "Code", "PIN", "Plays", "Until", box=None)
    for each in issued:
        ticket = each.ticket
        why = held_back.get(each.child.uuid)
        until = f"{ticket.expires} ({why})" if why else str(ticket.expires)
        picture, code = picture_in_words(ticket.sign_in), ", ".join(ticket.sign_in.code)
        table.add_row(each.child.code, picture, code, ticket.pin, offers_in_words(ticket), until)
    show([table])
    for remark in dict.fromkeys(remark for each in issued for remark in each.remarks):
        codes = [each.child.code for each in issued if remark in each.remarks]
        tell(remark if len(codes) == len(issued) else f"{listed_up_to(10, codes)}: {remark}")
