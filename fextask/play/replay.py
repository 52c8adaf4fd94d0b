"""Resuming is replaying. This checks on the way that the replayed session is the one that was stored."""

import json
from collections.abc import Mapping
from typing import Any

from fextask.errors import FextaskError


class PlannedDifferently(FextaskError):
    def __init__(self) -> None:
        super().__init__(
            "This session was planned differently by another version of fextask, so it cannot be resumed. "
            "Its trials are kept. Start a new session."
        )


def require_same(facts: Mapping[str, Any], row: Mapping[str, Any]) -> None:
    """`facts` are a replayed step's, by column name, and `row` is what was stored of it."""
    as_stored = json.loads(json.dumps(facts))
    if any(row[name] != fact for name, fact in as_stored.items()):
        raise PlannedDifferently
