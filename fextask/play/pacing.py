"""Durations in whole frames where the screen has vertical sync, and by the clock where it has none."""


def planned_ms(duration_ms: float, frame_ms: float | None) -> float:
    """The duration nearest to the one asked for that the screen can show."""
    return duration_ms if frame_ms is None else max(1, round(duration_ms / frame_ms)) * frame_ms


def flip_at_ms(onset_ms: float, duration_ms: float, frame_ms: float | None) -> float:
    """When to ask for the next flip.

    With vertical sync the flip waits for the next refresh, so it is asked for early in the last frame. Counting
    from the real onset means that a dropped frame shifts a phase and does not shorten it.
    """
    return onset_ms + planned_ms(duration_ms, frame_ms) - (0 if frame_ms is None else 0.75 * frame_ms)
