"""Kinds of device. Each adds a delay of its own to a press, so times and norms are never pooled across them."""

import pandas as pd

from fextask.wording import listed

LAPTOP = "laptop"
KIND_NAMES = {
    LAPTOP: "a laptop",
    "ipad": "an iPad",
    "iphone": "an iPhone",
    "android-tablet": "an Android tablet",
    "android-phone": "an Android phone",
    "browser": "another device's browser",
}


def kinds_in(sessions: pd.DataFrame) -> list[str]:
    """A table from before tablets has no such column, and all of its sessions were played on a laptop."""
    if "device_kind" not in sessions:
        return [LAPTOP]
    return sorted(set(sessions["device_kind"].fillna(LAPTOP)))


def kind_names(*kinds: str) -> str:
    """Such as "an iPad and a laptop". A kind that a later player reported keeps its own name."""
    return listed(KIND_NAMES.get(kind, kind) for kind in kinds)
