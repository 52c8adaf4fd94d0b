"""A locked plan as a Markdown file: first in words for people, and then whole, as JSON, for programs."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence

from fextask.results.measures import FLAGS
from fextask.stats.trimming import RULES
from fextask.studies.deviations import KINDS
from fextask.studies.plan.amendments import amendments
from fextask.studies.plan.model import VisitSeries
from fextask.studies.plan.stored import Study
from fextask.studies.scoring_method import calibrated_measure

_SOURCE = "Arms are imported from a list, or drawn from a seed that this file does not give."
_ALLOCATION = {
    "child": (
        "In a draw, the children of each site and age band are put in random order, and each joins the arm that is "
        "smallest in that stratum. Ties go to the arm that is smallest in the site, then overall, and then by lot. "
        "No arm takes more than three quarters of a stratum's waiting children. A child who comes later, and alone in "
        "their stratum, gets an arm by a lottery that favours the smaller arm."
    ),
    "cluster": (
        "Whole clusters go to an arm. If no child has a cluster, each site is one. A draw balances the number of "
        "clusters within each site, and then the number of children. Age plays no part. A cluster that comes later, "
        "and alone in its site, gets an arm by a lottery that favours the smaller arm. A child who joins a cluster "
        "later gets its arm. One who moves keeps their arm, and is analysed in their first cluster."
    ),
}
_COUNTING = (
    "Of the remaining sessions for one child, visit and protocol, the earliest complete one counts or, if none is "
    "complete, the earliest. Children who are erased or whose research consent is withdrawn are left out, and counted."
)


def _record(study: Study) -> str:
    return json.dumps(study.stored.content, sort_keys=True, separators=(",", ":")).replace("`", "\\u0060")


def fingerprint(study: Study) -> str:
    return hashlib.sha256(_record(study).encode()).hexdigest()


def _text(typed: object) -> str:
    """Escape typed text, so that it is not read as Markdown."""
    return re.sub(r"[\\`*_\[\]<>|#&!~$]", r"\\\g<0>", " ".join(str(typed).split()))


def _listed(names: Iterable[object]) -> str:
    return ", ".join(map(_text, names))


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (headers, ["---"] * len(headers), *rows))


def _visit_row(series: VisitSeries) -> list[str]:
    first, *rest = series.each()
    name = f"{_text(first.name)} to {_text(rest[-1].name)}" if rest else _text(first.name)
    days = f"{first.first_day} to {first.last_day}" + (f", then every {series.every_days} days" if rest else "")
    played = "; ".join(f"{_text(arm)}: {_listed(names)}" for arm, names in series.by_arm.items())
    return [name, days, played or _listed(series.protocols), "yes" if series.assessor else "no"]


def _loads(loads: Mapping[str, float]) -> list[str]:
    return ["The profile uses these loads, in logits:", _table(list(loads), [list(loads.values())])] if loads else []


def preregistration(study: Study) -> str:
    plan = study.plan
    content = study.stored.content
    locks = study.locks
    calibration = content["calibration"]
    analysis = plan.analysis
    bands = f"cut at {_listed(plan.age_bands_months)} months" if plan.age_bands_months else "none"
    amended = [f"- {each.at[:10]}, {_text(each.changes)}. Reason: {_text(each.reason)}" for each in amendments(study)]
    parts = [
        f"# Locked plan: {_text(study.name)}",
        _text(plan.title),
        f"First locked at {locks[0].at[:16].replace('T', ' ')} UTC, by that computer's clock. "
        f"It is to be run and scored with fextask {content['version']}.",
        f"Fingerprint: `{fingerprint(study)}`",
    ]
    if amended:
        parts += ["## Amendments", "The plan below is the amended one.", "\n".join(amended)]
    parts += [
        "## Design",
        f"- Sites: {_listed(plan.sites)}\n- Arms: {_listed(plan.arms)}\n- Allocated by: {plan.allocate_by}\n"
        f"- Age bands at each child's start: {bands}\n"
        f"- Language and input, unless a child has accommodations: {_text(plan.language)}, {plan.input}",
        f"{_SOURCE} {_ALLOCATION[plan.allocate_by]}",
        "## Visits",
        "Days count from each child's start, which is day 0. A blind assessor is not shown arms, training or scores.",
        _table(("Visit", "Days", "Protocols", "Blind assessor"), map(_visit_row, plan.series)),
        "## Protocols",
        _table(
            ("Protocol", "Title", "SHA-256 of its settings"),
            (
                (_text(name), _text(each["settings"]["title"]), f"`{each['hash']}`")
                for name, each in study.protocols.items()
            ),
        ),
        "## Scoring",
        f"{calibrated_measure(study).label} uses the calibration {_text(calibration['name'])}, "
        f"with a prior SD of {calibration['prior_sd']} and these weights, in logits:",
        _table(list(calibration["weights"]), [list(calibration["weights"].values())]),
        *_loads(calibration.get("loads", {})),
        f"Response times are trimmed by the rule `{analysis.trimming}`. {RULES[analysis.trimming]}",
        "## Exclusions",
        "A session is excluded if it has any of these flags:" if analysis.exclude else "No flag excludes a session.",
        "\n".join(f"- `{flag}`: {FLAGS[flag]}" for flag in analysis.exclude),
        _COUNTING,
        "## What is logged as a deviation",
        "\n".join(f"- `{kind}`: {meaning}" for kind, meaning in KINDS.items()),
        "## The whole plan",
        "This line has every setting, protocols included. The fingerprint is its SHA-256, with no line end.",
        f"```json\n{_record(study)}\n```",
    ]
    return "\n\n".join(part for part in parts if part) + "\n"
