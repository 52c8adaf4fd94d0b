"""Which form of a protocol a child is given. It stays the same until a therapist starts a new series."""

from dataclasses import dataclass
from datetime import date

from fextask.errors import EntryError, near_match
from fextask.play.protocol.base import AnyProtocol, Form
from fextask.store.database import Database
from fextask.store.people.children import Child, edit_child, latest_edit
from fextask.store.people.months import age_months, born_about
from fextask.studies.queries import select_enrolments

PROBE = "witch-probe"  # the one whose form the console shows


@dataclass(frozen=True)
class FormChoice:
    form: Form
    reason: str  # it follows the form's name in a sentence


def next_form(db: Database, child: Child | None, protocol: AnyProtocol, day: date) -> FormChoice:
    """For a guest, `child` is None."""
    if child is None:
        return FormChoice(protocol.form_for_age(None), "as for the youngest children")
    return held_form(db, child, protocol) or fitting_form(db, child, protocol, day)


def held_form(db: Database, child: Child, protocol: AnyProtocol) -> FormChoice | None:
    """The form of the series that the child is in: as a therapist chose it, or else as it was last given."""
    forms = _forms(protocol)
    _, chosen = latest_edit(db, child.uuid, _field(protocol)) or (None, None)
    if chosen in forms:
        return FormChoice(forms[chosen], "as chosen for this series")

    from fextask.sessions.past_results import last_form  # slow to load

    last = last_form(db, child, protocol)
    return None if last is None else FormChoice(forms[last], "as last time")


def fitting_form(db: Database, child: Child, protocol: AnyProtocol, day: date) -> FormChoice:
    """From the latest assessment or else by age, but never one with a rule that the child is known not to have."""
    from fextask.sessions.past_results import readiness  # slow to load

    forms = list(_forms(protocol).values())
    ready = readiness(db, child, protocol)
    if ready.assessed:
        form, reason = ready.assessed
    else:
        age = _age(db, child, day)
        form = protocol.form_for_age(age)
        reason = "as for the youngest children, with no age or assessment" if age is None else "by age"
    possible = [each for each in forms[: forms.index(form) + 1] if each not in ready.too_soon]
    hardest = possible[-1] if possible else forms[0]
    if hardest != form:
        return FormChoice(hardest, "which leaves out a rule that has not been learned")
    return FormChoice(form, reason)


def start_series(db: Database, child: Child, protocol: AnyProtocol, name: str | None) -> str:
    """In the named form, or else the one that fits now. Returns what happened, for the therapist."""
    forms = _forms(protocol)
    held = held_form(db, child, protocol)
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


def _age(db: Database, child: Child, day: date) -> int | None:
    """In months. A study's other laptops may have no birth date, and then go by the age at enrolment."""
    if child.born:
        return age_months(child.born, day)
    for enrolment in select_enrolments(db, child=child.uuid):
        if enrolment.age_months is not None:
            return age_months(born_about(enrolment.age_months, enrolment.start), day)
    return None
