"""How an exported table and its columns are described."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["text", "integer", "number", "yes/no"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str


CHILD = Column("child", "text", "The typed ID. Empty for a guest or computer.")
SESSION = Column("session", "text", "The session's UUID.")
SIMULATED = Column("simulated", "yes/no", "It belongs to a simulated child.")
CI_LOW = Column("ci_low", "number", "The lower end of the 95% interval.")
CI_HIGH = Column("ci_high", "number", "The upper end of the 95% interval.")
SEAT = Column("seat", "integer", "The player's seat, from 1.")


@dataclass(frozen=True)
class ExportedTable:
    name: str
    prefix: str  # for its fields in REDCap, where they must be unique across the project
    columns: tuple[Column, ...]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]
