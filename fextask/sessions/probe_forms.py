"""Which form of a protocol a child is given. It stays the same until a therapist starts a new series."""

from dataclasses import dataclass, replace
from datetime import date

from fextask.errors import EntryError, near_match
from fextask.play.protocol.base import AnyProtocol, Form
from fextask.results.loading import Results, load_results, load_sessions
from fextask.results.over_time import counting, score_children
from fextask.results.scoring import USUAL
from fextask.stats.rows import in_time_order
from fextask.store.database import Database
from fextask.store.people.children import Child, edit_child, latest_edit
from fextask.store.people.months import age_months, born_about
from fextask.store.played.selection import Selection
from fextask.studies.queries import select_enrolments
from fextask.tasks.catalogue import TASKS


@dataclass(frozen=True)
class FormChoice:
    form: Form
    reason: str  # it follows the form's name in a sentence


def next_form(db: Database, child: Child | None, protocol: AnyProtocol, day: date) -> FormChoice:
    """None is a guest."""
    if child is None:
        return FormChoice(_for_age(protocol, None)[-1], "as for the youngest children")
    return held_form(db, child, protocol) or fitting_form(db, child, protocol, day)


def held_form(db: Database, child: Child, protocol: AnyProtocol) -> FormChoice | None:
    """A session that the child refused, or that is excluded, holds no form."""
    forms = _forms(protocol)
    _, chosen = latest_edit(db, child.uuid, _field(protocol)) or (None, None)
    if chosen in forms:
        return FormChoice(forms[chosen], "as chosen for this series")
    sessions = counting(load_sessions(db, Selection([child.uuid])))
    given = in_time_order(sessions[(sessions["protocol"] == protocol.name) & sessions["form"].isin(forms)])["form"]
    return FormChoice(forms[given.iloc[-1]], "as last time") if len(given) else None


def fitting_form(db: Database, child: Child, protocol: AnyProtocol, day: date) -> FormChoice:
    """From the latest assessment or else by age, but never one with a rule that the child is known not to have."""
    next_session = TASKS[protocol.game].next_session
    assert next_session and _forms(protocol)
    results = load_results(db, Selection([child.uuid]), replace(USUAL, errors=False))
    rung, age = _rung_reached(results, next_session.rung_measure), _age(db, child, day)
    if rung is not None and (reached := _for_rung(protocol, rung)):
        form, reason = reached[-1], f"from the latest assessment, which reached rung {rung}"
    else:
        form = _for_age(protocol, age)[-1]
        reason = "as for the youngest children, with no age or assessment" if age is None else "by age"
    tables = score_children(results.sessions, results.frames)
    easier = protocol.forms[: protocol.forms.index(form) + 1]
    possible = [each for each in easier if not next_session.too_soon(protocol.in_form(each.name), tables)] or easier[:1]
    if possible[-1] != form:
        return FormChoice(possible[-1], "which leaves out a rule that has not been learned")
    return FormChoice(form, reason)


def start_series(db: Database, child: Child, protocol: AnyProtocol, name: str | None) -> str:
    """In the named form, or else the one that fits now. Returns what happened, for the therapist."""
    forms, held = _forms(protocol), held_form(db, child, protocol)
    if name is not None and name not in forms:
        raise EntryError(f'{protocol.name} has no form "{name}". {near_match(name, forms)}', "probe_form")
    choice = FormChoice(forms[name], "as chosen") if name else fitting_form(db, child, protocol, date.today())
    edit_child(db, child.uuid, {_field(protocol): choice.form.name})
    if held and held.form == choice.form:
        return f'The form is still "{choice.form.name}", {choice.reason}, so the series goes on.'
    return f'The next {protocol.name} is in the form "{choice.form.name}", {choice.reason}. Forms are never compared.'


def _forms(protocol: AnyProtocol) -> dict[str, Form]:
    if not protocol.forms:
        raise EntryError(f"{protocol.name} has only one form.", command="Name one with several, such as witch-probe.")
    return {form.name: form for form in protocol.forms}


def _field(protocol: AnyProtocol) -> str:
    return f"form:{protocol.name}"


def _for_rung(protocol: AnyProtocol, rung: int) -> list[Form]:
    return [form for form in protocol.forms if form.from_rung is not None and form.from_rung <= rung]


def _for_age(protocol: AnyProtocol, months: int | None) -> list[Form]:
    """Those that the child is old enough for, or else the one for the youngest."""
    aged = {form: form.from_age_months for form in protocol.forms if form.from_age_months is not None}
    return [form for form, least in aged.items() if least <= (months or 0)] or [*aged, *protocol.forms][:1]


def _age(db: Database, child: Child, day: date) -> int | None:
    """A study's other laptops need not know the birth date."""
    if child.born:
        return age_months(child.born, day)
    enrolled = [each for each in select_enrolments(db, child=child.uuid) if each.age_months is not None]
    return next((age_months(born_about(each.age_months or 0, each.start), day) for each in enrolled), None)


def _rung_reached(results: Results, measure: str) -> int | None:
    """In the latest ladder that the child finished and kept trying at."""
    scores = results.scores[(results.scores["measure"] == measure) & results.scores["value"].notna()]
    ladders = in_time_order(counting(results.sessions).query("status == 'complete'").merge(scores))
    valid = ladders.loc[~ladders["flag"].str.contains("disengaged"), "value"]
    return round(valid.iloc[-1]) if len(valid) else None
