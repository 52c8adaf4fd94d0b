"""What a course can show: how many sessions of each assessment fall before treatment, and how many after."""

from dataclasses import dataclass

from fextask.children.courses.files import LoadedCourse
from fextask.stats.care_phases import UNTREATED, CarePhase


@dataclass
class Comparison:
    protocol: str
    before: int = 0
    after: int = 0

    @property
    def remark(self) -> str:
        if not self.before:
            return "Change cannot be judged, since no session comes before treatment."
        if not self.after:
            return "Change cannot be judged, since no session comes after treatment has begun."
        return "With one session on a side, only a very large change shows." if 1 in (self.before, self.after) else ""


def comparisons(loaded: LoadedCourse) -> list[Comparison]:
    found = {name: Comparison(name) for name, each in loaded.protocols.items() if each.purpose == "assessment"}
    treated, phase = False, None
    for visit in loaded.course.visits():
        phase = visit.phase or phase
        treated = treated or phase not in (None, *UNTREATED)
        for name in visit.protocols:
            treated = treated or name in loaded.training
            if name in found and treated:
                found[name].after += 1
            elif name in found and phase is not CarePhase.FAMILIARISATION:
                found[name].before += 1
    return list(found.values())
