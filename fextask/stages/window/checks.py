"""Judge a machine from what was measured on it. Each check has a status, a finding and a remedy."""

from collections.abc import Sequence

from fextask.play.records import Check, Verdict
from fextask.play.scene import HEIGHT, WIDTH

LOWEST_HZ = 59
DROPPED_SHARE = 0.01
SLOWEST_PRESS_MS = 50
BURST, OVERALL = "burst of presses", "overall"
QUESTION = "Can I use this computer?"
_TIMING = ("refresh rate", "vertical sync", "dropped frames", "input", BURST)
MAC_ONSETS = Check(
    "onsets",
    Verdict.WARN,
    "On a Mac, a picture may appear a frame after its onset is stamped, which lengthens reaction times.",
    "Compare times only within this computer, or measure the lag with a photodiode.",
)
EDGE_SWIPES_ON = Check(
    "edge swipes",
    Verdict.WARN,
    "Windows would not turn them off, so a swipe from the edge of a touch screen can cover the game.",
    "Use a mouse or keys, or ask an administrator to disable the policy Allow edge swipe.",
)


def screen_checks(frame_ms: float | None, pixels: tuple[int, int], points: tuple[int, int]) -> list[Check]:
    """`points` is the window's size as the system counts it, which on a Retina screen is half the pixels."""
    if frame_ms is None:
        sync = Check(
            "vertical sync",
            Verdict.WARN,
            "Flips do not wait for the screen, so durations follow the clock and onsets may be a frame out.",
            "Turn vertical sync on in the graphics driver, and use a local screen, not a remote or virtual one.",
        )
        refresh = Check(
            "refresh rate", Verdict.UNKNOWN, "It cannot be measured without vertical sync.", "Mend that first."
        )
    else:
        sync = Check("vertical sync", Verdict.OK, "Durations are counted in frames.")
        remedy = "Choose 60 Hz or more in the display settings, and leave power saving off."
        refresh = _judged("refresh rate", 1000 / frame_ms >= LOWEST_HZ, f"{1000 / frame_ms:.1f} Hz.", remedy)
    ratio = pixels[0] / points[0]
    big_enough = pixels[0] >= WIDTH and pixels[1] >= HEIGHT
    whole = ratio == round(ratio)
    scaling = _judged(
        "scaling",
        big_enough and whole,
        f"{pixels[0]} x {pixels[1]} pixels, at {ratio:g} to the point.",
        f"Use the screen's own resolution, at least {WIDTH} x {HEIGHT}, and no fractional scaling.",
    )
    return [refresh, sync, scaling]


def dropped_frames_check(intervals_ms: Sequence[float], frame_ms: float | None) -> Check:
    """Without vertical sync, a picture that takes longer than a frame at 60 Hz counts as a drop."""
    limit_ms = 1.5 * frame_ms if frame_ms else 1000 / 60
    late = sum(interval > limit_ms for interval in intervals_ms)
    return _judged(
        "dropped frames",
        late <= DROPPED_SHARE * len(intervals_ms),
        f"{late} of {len(intervals_ms)} pictures were late; the longest took {max(intervals_ms):.0f} ms.",
        "Close other programs, plug the computer in, and use one screen.",
    )


def sound_device_check(problem: str | None) -> Check:
    finding = f"No sound device opened ({problem})." if problem else "The default speaker opened."
    return _judged(
        "sound", not problem, finding, "Connect a speaker and make it the default, or read the captions out."
    )


def input_check(method: str, problem: str | None) -> Check:
    if problem:
        finding = f"The system's own input could not be set up ({problem}), so presses are timed when they are read."
        return Check("input", Verdict.WARN, finding, "Use a mouse or keys: a touch may count only as it lifts.")
    return Check("input", Verdict.OK, f"Presses are read by the method {method}.")


def burst_check(delays_ms: Sequence[float], sent: int) -> Check:
    """`delays_ms` has an entry for each press that arrived."""
    finding = f"{len(delays_ms)} of {sent} presses that fextask sent itself arrived"
    remedy = "Restart the computer, close other programs and check again. If it persists, use another computer."
    if len(delays_ms) != sent:
        return Check(BURST, Verdict.FAIL, f"{finding}.", remedy)
    slowest_ms = max(delays_ms)
    return _judged(BURST, slowest_ms <= SLOWEST_PRESS_MS, f"{finding}; the slowest took {slowest_ms:.0f} ms.", remedy)


def overall(found: Sequence[Check]) -> Check:
    """Whether this computer can be used, and for what."""

    def named(status: Verdict) -> list[str]:
        return [check.name for check in found if check.status is status]

    if failed := named(Verdict.FAIL):
        return Check(OVERALL, Verdict.FAIL, f"No, not yet. Put this right first: {', '.join(failed)}.")
    if {"mouse or touch", "keyboard"} <= set(named(Verdict.UNKNOWN)):
        return Check(OVERALL, Verdict.UNKNOWN, "Cannot tell, as nothing was pressed. Run the check again and answer.")
    if poor := [name for name in named(Verdict.WARN) if name in _TIMING]:
        answer = f"Yes for training, games and accuracy, but not for comparing reaction times ({', '.join(poor)})."
    else:
        answer = "Yes, for training, games and assessment, with reaction times."
    if "sound" in named(Verdict.WARN):
        answer += " It has no sound, so an adult must read the captions out."
    if others := [name for name in named(Verdict.WARN) if name not in (*_TIMING, "sound")]:
        answer += f" Read the warning on: {', '.join(others)}."
    if unchecked := [name for name in named(Verdict.UNKNOWN) if name != "refresh rate"]:
        answer += f" Not checked: {', '.join(unchecked)}."
    return Check(OVERALL, Verdict.WARN if named(Verdict.WARN) or unchecked else Verdict.OK, answer)


def _judged(name: str, good: bool, finding: str, remedy: str) -> Check:
    return Check(name, Verdict.OK, finding) if good else Check(name, Verdict.WARN, finding, remedy)
