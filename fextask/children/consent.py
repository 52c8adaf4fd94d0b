"""Record consent, and hold sessions to it."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from itertools import pairwise

from fextask.children.consent_forms import usual_version
from fextask.children.details import MAX_ID, check_born_by, check_not_long_ago, clean_text
from fextask.errors import EntryError, FextaskError, near_match
from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.consents import Consent, consent_history, insert_consents, insert_correction
from fextask.store.people.erased_ids import consent_ended_on


def parse_scopes(typed: Iterable[str]) -> list[Scope]:
    names = dict.fromkeys(" ".join(typed).lower().replace(",", " ").split())
    for name in names:
        if name not in tuple(Scope):
            raise FextaskError(f'Unknown scope "{name}". {near_match(name, Scope)}')
    return [Scope(name) for name in names]


def record_consent(
    db: Database,
    child: Child,
    grant: Collection[Scope],
    withdraw: Collection[Scope],
    day: date | None,
    form: str | None,
) -> list[Scope]:
    """`day` and `form` are the signed form's date and version, where the user stated them. A change takes effect now.

    A scope that stands granted is granted again only on a new form: another version, or a later date.
    Returns the scopes that were left alone.
    """
    if both := set(grant) & set(withdraw):
        raise FextaskError(f"{', '.join(sorted(both))} is both granted and withdrawn. Choose one.")
    signed_on = plausible_day(child, day or date.today())
    version = usual_version(db) if form is None else clean_form_version(form)

    def is_new(earlier: Consent) -> bool:
        other_version = form is not None and version != earlier.form_version
        later = day is not None and day.isoformat() > earlier.day
        return other_version or later

    with db.writing():
        before = standing(db, child)
        _require_in_order(before, grant, withdraw, day)
        new = [scope for scope in grant if scope not in before or not before[scope].granted or is_new(before[scope])]
        insert_consents(db, child.uuid, new, True, signed_on, version)
        insert_consents(db, child.uuid, withdraw, False, signed_on, version)
    return [scope for scope in grant if scope not in new]


def _require_in_order(
    stands: Mapping[Scope, Consent], grant: Collection[Scope], withdraw: Collection[Scope], day: date | None
) -> None:
    """Nobody withdraws what they have not yet given, and a form from before a withdrawal cannot undo it."""
    if day is None or day == date.today():  # always possible, even if another laptop's clock ran ahead
        return
    for scope, entry in stands.items():
        if day.isoformat() >= entry.day:
            continue
        if entry.granted and scope in withdraw:
            raise EntryError(
                f"Consent for {scope} was given on {entry.day}, so it cannot have been withdrawn on {day}. "
                "Nothing was recorded. Give the day of the withdrawal, or today's date.",
                field="day",
            )
        if not entry.granted and scope in grant:
            raise EntryError(
                f"Consent for {scope} was withdrawn on {entry.day}, so a form of {day} cannot give it again. "
                "Nothing was recorded. If the family has agreed again, or never withdrew, give the day you learned so.",
                field="day",
            )


def withdrawn_since(db: Database, child: Child, scopes: Iterable[Scope], day: date | None) -> list[Scope]:
    """The scopes that were withdrawn on or after `day` or, without a day, at any time.

    An imported list must not grant these again, since its form may have been signed before the withdrawal.
    Erasing a child counts as withdrawing everything, for whoever is next given their ID.
    """
    stands = standing(db, child)

    def ended_on(scope: Scope) -> date | None:
        if scope not in stands:
            return consent_ended_on(db, child.code, scope)
        return None if stands[scope].granted else date.fromisoformat(stands[scope].day)

    withdrawn = []
    for scope in scopes:
        ended = ended_on(scope)
        if ended and (day is None or day <= ended):
            withdrawn.append(scope)
    return withdrawn


def correct_consent(db: Database, child: Child, entries: Iterable[Consent], day: date, form: str) -> list[Consent]:
    """Give entries of the history another date and version. Returns those that differed."""
    signed_on = plausible_day(child, day).isoformat()
    version = clean_form_version(form)
    differing = [each for each in entries if (each.day, each.form_version) != (signed_on, version)]
    with db.writing():
        for entry in differing:
            _require_after_its_grant(consent_history(db, child.uuid), entry, day)
            insert_correction(db, child.uuid, entry, day, version)
    return differing


def _require_after_its_grant(history: Iterable[Consent], entry: Consent, day: date) -> None:
    """A correction must not put a withdrawal before the consent that it ended, whichever of the two is moved."""
    of_scope = [each for each in history if each.scope == entry.scope]
    for given, ended in pairwise(of_scope):
        if not given.granted or ended.granted or day.isoformat() == entry.day:
            continue
        given_on = day.isoformat() if given.uuid == entry.uuid else given.day
        ended_on = day.isoformat() if ended.uuid == entry.uuid else ended.day
        if entry.uuid in (given.uuid, ended.uuid) and ended_on < given_on:
            raise EntryError(
                f"Consent for {entry.scope} would be withdrawn on {ended_on}, before it was given on {given_on}. "
                "Check both dates.",
                field="day",
            )


def clean_form_version(typed: str) -> str:
    if not (version := clean_text(typed, "form's version", MAX_ID)):
        raise FextaskError("The form's version is empty. Give the version printed on the signed form.")
    return version


def plausible_day(child: Child, day: date) -> date:
    check_born_by(child, day)
    return plausible_signing(day)


def plausible_signing(day: date) -> date:
    if day > date.today():
        raise FextaskError(f"{day} is in the future. Give the date on the signed form.")
    check_not_long_ago(day)
    return day


def standing(db: Database, child: Child) -> dict[Scope, Consent]:
    return {each.scope: each for each in consent_history(db, child.uuid)}


def granted(db: Database, child: Child) -> dict[Scope, Consent]:
    return {scope: each for scope, each in standing(db, child).items() if each.granted}


def missing_scopes(db: Database, child: Child, needed: Iterable[Scope]) -> list[Scope]:
    if child.simulated:
        return []
    signed = granted(db, child)
    return [scope for scope in needed if scope not in signed]


def require_consent(db: Database, child: Child, needed: Iterable[Scope]) -> None:
    if missing := missing_scopes(db, child, needed):
        raise EntryError(
            f'Child "{child.code}" has no consent for {" and ".join(missing)}. '
            "Record it first, under Consent in the console.",
            command=f"Or run: fextask consent ID --grant {','.join(missing)}",
        )
