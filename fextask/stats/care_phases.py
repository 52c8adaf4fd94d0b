"""The phases of one child's care, between which change is judged."""

from enum import StrEnum


class CarePhase(StrEnum):
    """What a course says, or a therapist marks. Baseline sessions count as untreated."""

    FAMILIARISATION = "familiarisation"
    BASELINE = "baseline"
    TREATMENT = "treatment"
    FOLLOW_UP = "follow-up"


UNTREATED = (CarePhase.FAMILIARISATION, CarePhase.BASELINE)
