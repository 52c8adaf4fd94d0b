"""Protocols that an earlier release shipped. Stored sessions hold copies of them, which must go on working."""

from fextask.tasks.protocols import load_protocol
from tests.support import ROOT

UNSHIPPED = {path.stem: path for path in (ROOT / "tests" / "databases" / "protocols").glob("*.toml")}


def once_shipped(name):
    """A protocol by its name, whether or not it is still shipped."""
    return load_protocol(str(UNSHIPPED.get(name, name)))
