"""A verdict on change as sentences, for a clinician or a researcher."""

from collections import Counter
from collections.abc import Iterable, Iterator

from fextask.document.history import ScoredSession
from fextask.document.numbers import shown, span
from fextask.stats.change import Change, Comparison, Role, Verdict
from fextask.stats.device_kinds import kind_names
from fextask.wording import counted, listed

_PHASES = {
    Comparison.BASELINE: ("at baseline", "since treatment or training began"),
    Comparison.UNTREATED: ("before treatment or training", "since it began"),
    Comparison.HALVES: ("in the earlier half", "in the later half"),
}
_VERDICTS = {
    Verdict.RISE: "a rise larger than noise",
    Verdict.FALL: "a fall larger than noise",
    Verdict.UNCLEAR: "unclear, since the interval includes no change",
}
IN_SHORT = {Verdict.RISE: "better", Verdict.FALL: "worse", Verdict.UNCLEAR: "cannot tell"}
_LEFT_OUT = {
    Role.FAMILIARISATION: "for familiarisation",
    Role.UNMARKED: "from before the baseline",
    Role.STOPPED: "not finished",
    Role.DISENGAGED: "flagged as disengaged",
    Role.UNDATED: "whose date is in doubt",
}
LARGE_NON_OVERLAP = 0.6  # on Tau-U's scale; a reader would take this for an effect


def change_sentences(label: str, change: Change, trained: bool) -> list[str]:
    """`label` is the measure's. The verdict comes first, and then what qualifies it."""
    if change.comparison is Comparison.NONE:
        said = [f"Change cannot be judged yet. It needs {_needed(change)}."]
    else:
        said = [_verdict(label, change), *_caveats(change)]
    left_out = Counter(role for role in change.roles if role in _LEFT_OUT)
    if left_out:
        kinds = (f"{counted(number, 'session')} {_LEFT_OUT[role]}" for role, number in left_out.items())
        said.append(f"Not counted in the verdict: {listed(kinds)}.")
    if trained:
        said.append("This is performance on the trained task. Only outside outcomes can show whether it helps in life.")
    return said


def device_caveats(deciding: Iterable[ScoredSession]) -> list[str]:
    """No verdict rests on times, so a series may span kinds of device. The reader is told when it does."""
    kinds = sorted({each.device_kind for each in deciding})
    if len(kinds) < 2:
        return []
    return [f"The sessions that count were played on {kind_names(*kinds)}. A change of device may move a score too."]


def _needed(change: Change) -> str:
    if change.sessions_before > 1:
        return "a valid session of this protocol after treatment or training has begun"
    return "more valid sessions of this protocol: finished, not disengaged, and not for familiarisation"


def _verdict(label: str, change: Change) -> str:
    earlier, later = _PHASES[change.comparison]
    return (
        f"{label} went from {shown(change.before)} ({_mean_of(change.sessions_before)} {earlier}) to "
        f"{shown(change.after)} ({_mean_of(change.sessions_after)} {later}). The change is {change.size:+.2f} "
        f"(95% interval {span(change.low, change.high)}): {_VERDICTS[change.verdict]}."
    )


def _mean_of(sessions: int) -> str:
    return "1 session" if sessions == 1 else f"the mean of {sessions} sessions"


def _caveats(change: Change) -> Iterator[str]:
    if change.comparison is Comparison.HALVES:
        yield "The valid sessions do not fall both before and during treatment, so the series is split in half."
    if change.verdict is Verdict.RISE:
        yield "One child's series cannot separate treatment from practice at the game, or from growing up."
    if change.verdict is Verdict.UNCLEAR:
        yield "That does not show that nothing changed. More sessions on each side would narrow the interval."
    if change.nap:
        nap = f"{shown(change.nap.value)} ({span(change.nap.ci_low, change.nap.ci_high)})"
        yield f"For the same sessions, NAP is {nap} and Tau-U is {shown(change.tau_u)}."
        yield from _disagreements(change)


def _disagreements(change: Change) -> Iterator[str]:
    assert change.nap
    by_order = Verdict.of(change.nap.ci_low - 0.5, change.nap.ci_high - 0.5)
    large = max(abs(2 * change.nap.value - 1), abs(change.tau_u)) >= LARGE_NON_OVERLAP
    if by_order is not change.verdict or (large and change.verdict is Verdict.UNCLEAR):
        yield (
            "NAP and Tau-U use only the order of the scores, and the verdict also uses their distances and errors. "
            "With few sessions the two can differ, as here. Go by the verdict."
        )
    if change.tau_u * change.size <= 0 and change.verdict is not Verdict.UNCLEAR:
        yield "Tau-U also subtracts the trend of the earlier sessions, which the verdict does not."
