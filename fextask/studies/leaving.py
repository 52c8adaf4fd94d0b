"""The reasons for leaving a study."""

from enum import StrEnum


class Leaving(StrEnum):
    """Why a child left a study. It is a fixed list, so that it can be counted and cannot name anybody."""

    DECLINED = "declined"
    MOVED = "moved"
    ILLNESS = "illness"
    UNREACHABLE = "unreachable"
    INELIGIBLE = "ineligible"
    OTHER = "other"
