"""Record consent from a pile of signed forms: all of them, or none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from fextask.children.consent import record_consent, withdrawn_since
from fextask.errors import FextaskError, StoreError
from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.wording import listed


@dataclass(frozen=True)
class SignedForm:
    child: Child
    scopes: Sequence[Scope]
    day: date | None


class RefusedFormsError(FextaskError):
    """`faults` says what is wrong with each refused form."""

    def __init__(self, faults: Mapping[Child, str]) -> None:
        lines = "".join(f"\n  {child.code}: {fault}" for child, fault in faults.items())
        super().__init__(f"Nothing was recorded for anybody. Put this right and try again:{lines}")
        self.faults = faults


def record_forms(db: Database, forms: Sequence[SignedForm], version: str | None) -> list[Child]:
    """It only grants. Returns the children for whom something new was recorded."""
    recorded, faults = [], {}
    with db.writing():
        for form in forms:
            try:
                _require_not_withdrawn(db, form)
                left_alone = record_consent(db, form.child, form.scopes, [], form.day, version)
            except FextaskError as error:
                if isinstance(error, StoreError):
                    raise
                faults[form.child] = error.problem
                continue
            if len(left_alone) < len(form.scopes):
                recorded.append(form.child)
        if faults:
            raise RefusedFormsError(faults)
    return recorded


def _require_not_withdrawn(db: Database, form: SignedForm) -> None:
    """A family's withdrawal must not be undone in passing, by something that was done for the whole class."""
    if withdrawn := withdrawn_since(db, form.child, form.scopes, None):
        raise FextaskError(
            f"Consent for {listed(withdrawn)} was withdrawn. If the family has agreed again, record that for this "
            "child alone."
        )
