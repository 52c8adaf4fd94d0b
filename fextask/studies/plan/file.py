"""Read a study's plan, with the protocols that it names."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from fextask.children.visits import check_protocols
from fextask.errors import FextaskError, ProtocolError
from fextask.files.protocols import named_protocols, shipped_protocols
from fextask.files.toml import read_toml
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.faults import validated
from fextask.studies.plan.model import Plan
from fextask.tasks.protocols import load_protocol

Copies = Mapping[str, AnyProtocol]  # by name


def load_plan(path: Path, copies_of: Callable[[str], Copies]) -> tuple[Plan, dict[str, AnyProtocol]]:
    """The plan that comes back calls each protocol by its own name, so it holds no path.

    `copies_of` is given the plan's name. What it returns is used in place of the shipped protocols of those names.
    """
    written: dict[str, Any] = {"name": path.stem[:64], **read_toml(path)}
    if isinstance(written.get("visit"), dict):
        raise ProtocolError(f"{path}: write [[visit]] in double brackets, once for each visit.")
    plan = validated(Plan, written, str(path))
    copies = copies_of(plan.name)
    protocols: dict[str, AnyProtocol] = {}

    def named(typed: Iterable[str], visit: str) -> tuple[str, ...]:
        try:
            found = [_add(each, path.parent, copies, protocols) for each in typed]
            check_protocols(found)
        except FextaskError as error:
            raise ProtocolError(f'{path}, visit "{visit}": {error}') from error
        return tuple(each.name for each in found)

    series = []
    for each in plan.series:
        by_arm = {arm: named(typed, each.name) for arm, typed in each.by_arm.items()}
        series.append(each.model_copy(update={"protocols": named(each.protocols, each.name), "by_arm": by_arm}))
    return plan.model_copy(update={"series": tuple(series)}), protocols


def _add(typed: str, folder: Path, copies: Copies, protocols: dict[str, AnyProtocol]) -> AnyProtocol:
    beside = folder / typed
    protocol = load_protocol(str(beside) if typed not in named_protocols() and beside.is_file() else typed)
    if typed in shipped_protocols():
        protocol = copies.get(typed, protocol)
    if protocols.setdefault(protocol.name, protocol) != protocol:
        raise FextaskError(f'Two different protocols are called "{protocol.name}". Rename one.')
    return protocol
