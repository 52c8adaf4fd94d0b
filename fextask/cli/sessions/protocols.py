"""`fextask protocol`."""

from pathlib import Path
from typing import Annotated

import typer

from fextask.cli.common import DbOption, ProtocolArgument, show

app = typer.Typer(help="List, read, copy and check protocols.", no_args_is_help=True)

# These commands use no database. They accept --db so that a script can pass it to every command alike.


@app.command("list")
def list_(db: DbOption = None) -> None:
    """List the shipped protocols, and those made in the console."""
    from fextask.tasks.protocols import usable_protocols

    protocols = usable_protocols()
    width = max(map(len, protocols))
    for name, protocol in protocols.items():
        print(f"{name:{width}}  {protocol.title}")


@app.command("show")
def show_(protocol: ProtocolArgument, db: DbOption = None) -> None:
    """Print a protocol's file."""
    from fextask.files.protocols import find_protocol
    from fextask.files.text import read_text

    print(read_text(find_protocol(protocol)), end="")


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    original: Annotated[str, typer.Option("--from", metavar="PROTOCOL", help="The protocol to copy.")] = "witch-basic",
    db: DbOption = None,
) -> None:
    """Start a protocol of your own, as a commented copy of another."""
    from fextask.files.protocols import copy_protocol

    path = file if file.suffix else Path(f"{file}.toml")
    copy_protocol(original, path)
    print(f'Wrote {path}. Edit it, then run: fextask protocol check "{path}"')


@app.command()
def check(protocol: ProtocolArgument, db: DbOption = None) -> None:
    """Explain every fault in a protocol, or print its design and likely length."""
    from fextask.document.parts import TextTable
    from fextask.reports.terminal import filled_table
    from fextask.sessions.simulated.length import likely_minutes
    from fextask.tasks.catalogue import TASKS
    from fextask.tasks.games import GAMES
    from fextask.tasks.protocols import load_protocol

    loaded = load_protocol(protocol, print)
    task = TASKS[loaded.game]
    outline = GAMES[loaded.game].outline(loaded)
    table = filled_table(TextTable(outline.headers, outline.blocks))
    minutes = max(1, round(likely_minutes(loaded)))
    length = f"{outline.size}, about {minutes} min with teaching (from a simulated child)."
    show([f"{loaded.name} is valid. {loaded.title}", table])
    design = task.design(loaded) if task.design else None
    if design and design.cells:
        show(["", filled_table(TextTable(design.headers, design.cells)), *design.remarks])
    show([length, f"Hash: {loaded.digest()}"])
    if design:
        show(f"Warning: {each}" for each in design.warnings)
