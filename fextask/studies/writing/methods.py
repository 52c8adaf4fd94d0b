"""A study's methods in prose, for a paper. It says only what the locked plan and the records show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import mean

from fextask.errors import FextaskError
from fextask.results.calibration.finding import calibrating_tasks
from fextask.results.session_table import session_frame
from fextask.stats.device_kinds import LAPTOP, kind_names
from fextask.stats.trimming import RULES
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.studies.allocation.allocating import IMPORTED, WITH_CLUSTER
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.allocation.drawing import TICKETS, AllocatedHow
from fextask.studies.deviations import deviations
from fextask.studies.plan.amendments import amendments
from fextask.studies.plan.model import VisitSeries
from fextask.studies.plan.stored import Study, plan_in_force
from fextask.studies.queries import Enrolment, GivenSession, given_sessions
from fextask.studies.schedule import VisitStatus, diaries
from fextask.studies.tables import Diary, flow
from fextask.studies.writing.preregistration import fingerprint
from fextask.tasks.catalogue import TASKS
from fextask.tasks.games import GAMES
from fextask.wording import SIMULATED, counted, flag_names, listed

_YOURS_TO_ADD = (
    "[For you to add, since fextask has no record of them: ethical approval, registration, recruitment and "
    "eligibility, the sample size's rationale, the primary outcome, who allocated and how that was concealed, and "
    "whether children and trainers knew their arm.]"
)


def methods_text(db: Database, study: Study, today: date) -> str:
    if not study.locks:
        raise FextaskError(
            f'The study "{study.name}" is not locked, so its plan may still change.', command="Run: fextask study lock"
        )
    everyone = list(diaries(db, study))
    children = [child for child, _ in everyone]
    clusters = Clusters.of(db, study)
    given = given_sessions(db, study.uuid)
    sessions = [each for child in children for each in given[child.child] if each.study == study.uuid and each.visit]
    counts = {(row["group"], row["stage"]): row for row in flow(db, study, everyone, today)}
    paragraphs = [
        [SIMULATED] if any(child.simulated for child in children) else [],
        [*_design(study), *_allocation(study, children, clusters), *_numbers(study, counts, clusters)],
        [*_visits(study), *_tablets(db, study), *_blinding(study, sessions)],
        [*_attendance(study, everyone, sessions, today)],
        [*_scoring(study), *_analysis(study)],
        [*_record(db, study), *_lateness(study, children)],
        [_software(study, sessions)],
        [_YOURS_TO_ADD],
    ]
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs if sentences)


def _design(study: Study) -> Iterator[str]:
    plan = study.plan
    arms = f"{len(plan.arms)} parallel arms" if len(plan.arms) > 1 else "one arm"
    title = " ".join(plan.title.split()) or plan.name
    yield (
        f'The study "{title}" was planned with {arms} ({listed(plan.arms)}) '
        f"at {counted(len(plan.sites), 'site')} ({listed(plan.sites)})."
    )
    if len(plan.arms) > 1:
        yield f"The unit of allocation was the {plan.allocate_by}."


def _allocation(study: Study, children: Sequence[Enrolment], clusters: Clusters) -> Iterator[str]:
    """By the source of each child's present arm. That of an erased child is not kept."""
    allocated = [each for each in children if each.arm and each.allocated_by]
    if len(study.plan.arms) == 1:
        return
    in_whole_sites = all(each.allocated_in == (each.allocated_site or each.site) for each in allocated)
    if study.plan.by_cluster and allocated and in_whole_sites:
        yield "Each site was one cluster."
    drawn = [each for each in allocated if each.allocated_by not in (IMPORTED, WITH_CLUSTER)]
    sources = Counter(each.allocated_by for each in allocated)
    if drawn:
        yield from _draw(study, drawn)
    if sources[IMPORTED]:
        yield (
            f"The arms of {_children(sources[IMPORTED])} were imported from a list made outside fextask "
            "[say how that list was made]."
        )
    if sources[WITH_CLUSTER]:
        yield f"{_children(sources[WITH_CLUSTER])} joined a cluster that already had an arm, and got that arm."
    if moved := sum(len(set(each.arms)) > 1 for each in children):
        yield f"{_children(moved)} had been given another arm before."
    if across := sum(map(clusters.moved_across, children)):
        yield f"{_children(across)} later moved to a cluster of another arm."


def _draw(study: Study, drawn: Sequence[Enrolment]) -> Iterator[str]:
    """Each draw is described by the plan that stood when it was made."""
    seeds = sorted({each.allocated_by or "" for each in drawn})
    source = listed(seeds) if len(seeds) <= 3 else f"{len(seeds)} recorded seeds"
    yield f"The arms of {_children(len(drawn))} were drawn at random by fextask ({source})."
    methods = Counter(_method_of(study, each) for each in drawn)
    for method, count in methods.items():
        yield f"For {count} of them, {method}" if len(methods) > 1 else method[0].upper() + method[1:]


def _method_of(study: Study, child: Enrolment) -> str:
    earlier = [each for each in study.history if each.at <= (child.allocated_at or "")] or [study.history[0]]
    plan = study.versions[plan_in_force(earlier).uuid].plan
    strata = "site"
    if plan.age_bands_months and not plan.by_cluster:
        strata += f" and age band (cut at {listed(map(str, plan.age_bands_months))} months)"
    if child.allocated_how == AllocatedHow.LOTTERY:
        return (
            f"a biased coin favoured the smaller arm, by odds of {TICKETS[0] // TICKETS[1]} to 1 up to "
            f"{TICKETS[0] // TICKETS[-1]} to 1, judged first within {strata}, and then overall."
        )
    if plan.by_cluster:
        within = "" if child.allocated_in == child.allocated_site else " within each site"
        return (
            f"randomisation was constrained: of draws that balanced the numbers of clusters{within}, one was chosen "
            "by lot from those that best balanced the numbers of children."
        )
    return f"the children of each {strata} were taken in random order, and dealt to the arms so as to balance them."


def _numbers(study: Study, counts: dict[tuple[str | None, str], dict[str, int]], clusters: Clusters) -> Iterator[str]:
    def total(stage: str) -> int:
        return sum(counts[arm, stage]["children"] for arm in study.plan.arms)

    def by_arm(stage: str) -> str:
        parts = []
        for arm in study.plan.arms:
            row = counts[arm, stage]
            where = "" if row["clusters"] is None else f" in {counted(row['clusters'], 'cluster')}"
            parts.append(f"{arm}: {_children(row['children'])}{where}")
        return "; ".join(parts)

    enrolled = counts[None, "enrolled"]["children"]
    if not total("allocated"):
        yield f"[So far {_children(enrolled)} enrolled, and none has an arm.]"
        return
    yield f"Of {_children(enrolled)} enrolled, {total('allocated')} had an arm ({by_arm('allocated')})."
    if erased := total("erased"):
        yield f"How the arm was given is no longer recorded for {_children(erased)} of these, who had been erased."
    if lost := total("allocated") - total("in_analysis"):
        yield (
            f"The data of {_children(lost)} could not be used, after erasure or the withdrawal of research consent, "
            f"which left {total('in_analysis')} ({by_arm('in_analysis')})."
        )
    usable = [[child for child in each.members if child.studied] for each in clusters.allocated.values()]
    sizes = [len(members) for members in usable if members]
    if sizes:
        spread = f"{mean(sizes):.1f} on average (range {min(sizes)} to {max(sizes)})"
        yield f"The number of children with usable data in a cluster was {spread}."


def _children(number: int) -> str:
    return counted(number, "child", "children")


def _days(first: int, last: int) -> str:
    return f"day {first}" if first == last else f"days {first} to {last}"


def _visits(study: Study) -> Iterator[str]:
    in_order = sorted(study.plan.series, key=lambda each: each.day)
    yield "Visits were planned in days from each child's start (day 0)."
    for series in in_order:
        first, *rest = series.each()
        days = _days(first.first_day, first.last_day)
        if rest:
            yield (
                f'The {series.repeat} visits "{series.name}" came every {counted(series.every_days, "day")}, the first '
                f"on {days} and the last on {_days(rest[-1].first_day, rest[-1].last_day)}: {_played(study, series)}."
            )
        else:
            yield f'The visit "{series.name}" was open on {days}: {_played(study, series)}.'
    titled = []
    for name, protocol in study.protocols.items():
        title = " ".join(protocol["settings"]["title"].split())
        titled.append(f'{name}, "{title}"' if title else name)
    yield f"The plan fixed every setting of these protocols: {'; '.join(titled)}."
    yield (
        f'The language was "{study.plan.language}" and answers were given by {study.plan.input}, '
        "unless a child had settings of their own."
    )


def _tablets(db: Database, study: Study) -> Iterator[str]:
    sessions = session_frame(db, Selection(study=study.uuid, research_only=True)).dropna(subset="visit")
    on_tablets = sessions[sessions["device_kind"] != LAPTOP]
    if on_tablets.empty:
        return
    kinds = listed(
        f"{number} on {kind_names(str(kind))}" for kind, number in on_tablets.groupby("device_kind").size().items()
    )
    yield (
        f"Of {counted(len(sessions), 'session')} at visits, {len(on_tablets)} ran in a web browser ({kinds}), "
        f"{on_tablets['unsupervised'].sum() or 'none'} of them without an adult's PIN."
    )


def _played(study: Study, series: VisitSeries) -> str:
    if series.protocols:
        return f"all children were to play {listed(series.protocols)}"
    return listed(
        f"the arm {arm} was to play {listed(series.by_arm[arm])}" if arm in series.by_arm else f"the arm {arm} had none"
        for arm in study.plan.arms
    )


def _blinding(study: Study, sessions: Sequence[GivenSession]) -> Iterator[str]:
    names = [f'"{each.name}"' for each in study.plan.series if each.assessor]
    if not names:
        yield "The plan did not blind assessors."
        return
    yield f"The plan had {listed(names)} given in assessor's mode, in which fextask hides arms, training and scores."
    assessors_visits = {name for name, visit in study.visits.items() if visit.assessor}
    assessed = [each for each in sessions if each.visit in assessors_visits]
    if assessed:
        blind = sum(each.blind for each in assessed)
        yield f"That mode was on for {blind} of the {counted(len(assessed), 'session')} recorded at those visits."


def _attendance(
    study: Study, everyone: Sequence[Diary], sessions: Sequence[GivenSession], today: date
) -> Iterator[str]:
    """Of the children whose data can be used."""
    kept = [(child, diary) for child, diary in everyone if child.studied]
    if not kept:
        return
    starts = sorted(child.start for child, _ in kept)
    yield f"Children started from {starts[0]} to {starts[-1]}."
    if days := sorted(each.day for each in sessions):
        yield f"The visits' sessions were played from {days[0]} to {days[-1]}."
    else:
        yield "No session of any visit is recorded."
    if left := Counter(child.left for child, _ in kept if child.left):
        reasons = "; ".join(f"{flag_names([reason])}: {count}" for reason, count in sorted(left.items()))
        yield f"{_children(left.total())} left the study ({reasons})."
    for series in sorted(study.plan.series, key=lambda each: each.day):
        names = {visit.name for visit in series.each()}
        planned = [each.standing(today) for _, diary in kept for each in diary if each.visit.name in names]
        still_open = sum(each in (VisitStatus.DUE, VisitStatus.UPCOMING) for each in planned)
        to_come = f", and {still_open} were not yet over on {today}" if still_open else ""
        yield f'Of {len(planned)} visits "{series.name}", {planned.count(VisitStatus.DONE)} were completed{to_come}.'


def _lateness(study: Study, children: Sequence[Enrolment]) -> Iterator[str]:
    """Say if children had started before the lock. A reader would otherwise assume that the plan came first."""
    locked_on = date.fromisoformat(study.locks[0].at[:10])
    if started := sum(child.start < locked_on for child in children if child.studied):
        yield f"By the day of the lock, {_children(started)} had already started."


def _scoring(study: Study) -> Iterator[str]:
    analysis = study.plan.analysis
    played = {study.protocol(name).game for name in study.protocols}
    for game in calibrating_tasks():
        if game not in played:
            continue
        rule = RULES[analysis.trimming]
        yield (
            f"For {GAMES[game].title}, the plan set the calibration of {TASKS[game].scoring.headline} "
            f"({analysis.calibration}) and the rule for response times: {rule[0].lower()}{rule[1:]}"
        )
    if analysis.exclude:
        flags = listed((f'"{flag_names([flag])}"' for flag in analysis.exclude), "or")
        yield f"A session was excluded if it was flagged as {flags}."
    else:
        yield "No flag excluded a session."
    yield (
        "For each child, visit and protocol, the earliest complete session that was not excluded counted or, failing "
        "that, the earliest."
    )


def _analysis(study: Study) -> Iterator[str]:
    if len(study.plan.arms) == 1:
        return
    model = "analysis of covariance"
    if study.plan.by_cluster:
        model = (
            "a linear mixed model with a random intercept for each cluster (restricted maximum likelihood, with "
            "degrees of freedom from the number of clusters)"
        )
    yield (
        "[The plan does not fix the analysis. Keep the next sentence only if you used fextask's.] Arms were compared "
        f"by intention to treat, using {model}, adjusted for baseline, age and, where sites had several arms, site."
    )


def _record(db: Database, study: Study) -> Iterator[str]:
    first = study.versions[study.locks[0].uuid]
    yield f"The plan was locked on {first.stored.at[:10]}, by that computer's clock (SHA-256 {fingerprint(first)})."
    changes = amendments(study)
    for each in changes:
        yield f'It was amended on {each.at[:10]} ({each.changes}), with the reason "{each.reason}".'
    yield f"The amended plan is described here (SHA-256 {fingerprint(study)})." if changes else "It was not amended."
    kinds = Counter(each.kind for each in deviations(db, study) if each.kind != "amendment")
    tally = "; ".join(f"{flag_names([kind])}: {count}" for kind, count in kinds.most_common())
    if kinds:
        yield f"The records show {counted(kinds.total(), 'deviation')} from it ({tally})."
    else:
        yield "No recorded session or allocation departs from it."


def _software(study: Study, sessions: Sequence[GivenSession]) -> str:
    locked = study.stored.content["version"]
    others = sorted({version for each in sessions for version in each.versions} - {locked})
    also = f" Sessions were also given with {listed(others)}." if others else ""
    reference = f"The fextask maintainers. fextask (version {locked}). Computer software."
    return f"The plan was locked to fextask {locked}.{also} [To cite it, as in its file CITATION.cff: {reference}]"
