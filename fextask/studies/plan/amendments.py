"""What differs between two of a study's stored plans."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise, zip_longest
from typing import Any

from fextask.results.calibration.finding import calibration_from
from fextask.studies.plan.model import Plan
from fextask.studies.plan.stored import Study
from fextask.wording import listed_up_to

Content = Mapping[str, Any]
_MOST_DETAILS = 8  # of one part: a protocol that is rewritten may differ in hundreds of settings
_LONGEST_VALUE = 120


@dataclass(frozen=True)
class Amendment:
    at: str
    changes: str
    reason: str


def amendments(study: Study) -> list[Amendment]:
    """Each change to the plan since its first lock. If two laptops locked the same plan, that is no change."""
    return [
        Amendment(new.at, changes, new.reason or "it was locked on two laptops")
        for old, new in pairwise(study.locks)
        if (changes := changes_in_words(old.content, new.content))
    ]


def differences(old: Content, new: Content) -> list[str]:
    """The names of the parts that differ, such as "sites" or "visit post"."""
    before, after = _parts(old), _parts(new)
    changed = [name for name in before | after if _identity(before.get(name)) != _identity(after.get(name))]
    in_both = {name for name in before if name.startswith("visit ") and name in after}
    if [name for name in before if name in in_both] != [name for name in after if name in in_both]:
        changed.append("order of visits")
    return changed


def changes_in_words(old: Content, new: Content) -> str:
    """Such as: visit post: window_days from 7 to 14. Empty if nothing differs."""
    before, after = _parts(old), _parts(new)
    for parts, content in ((before, old), (after, new)):
        parts["order of visits"] = [each["name"] for each in content["plan"]["visit"]]
    return "; ".join(_part_in_words(name, before.get(name), after.get(name)) for name in differences(old, new))


@dataclass(frozen=True)
class _Protocol:
    hash: str
    settings: Content


def _identity(part: object) -> object:
    """A protocol is the same as long as its hash is, whatever its title."""
    return part.hash if isinstance(part, _Protocol) else part


def _parts(content: Content) -> dict[str, Any]:
    """Read afresh, so that a key which an earlier version lacked counts as its default."""
    plan = Plan.model_validate(content["plan"]).model_dump(mode="json", by_alias=True)
    analysis = plan.pop("analysis")
    visits = plan.pop("visit")
    return {
        **analysis,
        **plan,
        **{f"visit {each['name']}": each for each in visits},
        **{
            f"protocol {name}": _Protocol(each["hash"], each["settings"]) for name, each in content["protocols"].items()
        },
        "calibration": json.loads(json.dumps(asdict(calibration_from(content["calibration"])))),
        "version": content["version"],
    }


def _part_in_words(name: str, old: Any, new: Any) -> str:
    if old is None:
        days = f", from day {new['day']}" if name.startswith("visit ") else ""
        return f"{name} added{days}"
    if new is None:
        return f"{name} removed"
    if isinstance(old, _Protocol):
        details = list(_details("", old.settings, new.settings)) or [f"hash from {old.hash[:12]} to {new.hash[:12]}"]
    elif isinstance(old, dict):
        details = list(_details("", old, new))
    else:
        return f"{name} from {_shown(old)} to {_shown(new)}"
    return f"{name}: {listed_up_to(_MOST_DETAILS, details)}"


def _details(path: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _details(f"{path} {key}".strip(), old.get(key), new.get(key))
    elif _is_list_of_sections(old) and _is_list_of_sections(new):
        for number, (one, other) in enumerate(zip_longest(old, new), 1):
            if one is None or other is None:
                yield f"{path} {number} {'added' if one is None else 'removed'}"
            else:
                yield from _details(f"{path} {number}", one, other)
    else:
        yield f"{path} from {_shown(old)} to {_shown(new)}"


def _is_list_of_sections(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _shown(value: object) -> str:
    """As it would be typed in the plan."""
    text = "unset" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
