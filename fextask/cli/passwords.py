"""Take passwords out of the command line before anything can echo it, as a usage error does."""

from dataclasses import dataclass, field

from fextask.errors import FextaskError
from fextask.store.address import EXAMPLE, Address, holds_a_password, names_postgres, parse_address


@dataclass
class Invocation:
    """What every command can ask of the command line as a whole."""

    db: str | None = None
    addresses: dict[str, Address] = field(default_factory=dict)  # by their URL without its password


def without_passwords(arguments: list[str]) -> tuple[list[str], Invocation]:
    invocation = Invocation()
    harmless = []
    for argument in arguments:
        option, equals, value = argument.partition("=") if argument.startswith("-") else ("", "", argument)
        if names_postgres(value):
            address = parse_address(value)
            invocation.addresses[address.url] = address
            argument = f"{option}{equals}{address.url}"
        elif holds_a_password(value) or holds_a_password(argument):
            raise FextaskError(f"One argument holds a password, and is not a PostgreSQL URL. Write it as {EXAMPLE}.")
        harmless.append(argument)
    return harmless, invocation
