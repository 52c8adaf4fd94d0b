"""A file of norms, which holds curves and no child's data, and the user's folder of them."""

import hashlib
import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from fextask.children.details import MAX_ID, clean_text
from fextask.errors import EntryError, FextaskError, near_match
from fextask.files.home import user_folder
from fextask.files.staging import write_whole
from fextask.files.text import plain_text, read_bytes
from fextask.results.measures import MEASURES
from fextask.stats.centiles import Norms
from fextask.stats.device_kinds import LAPTOP

MAX_MB = 2
CHECKED = (10, 50, 90)  # the percentiles
Words = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Band(_Part):
    """How the curves did on children of these ages who were held out of the fit."""

    youngest: int  # in months
    oldest: int
    n: Annotated[int, Field(ge=1)]
    below: tuple[float, float, float]  # the per cent under each of CHECKED


class Curves(_Part):
    """For one measure, given and scored in one way."""

    protocol: Words
    protocol_hash: Words
    form: Words | None
    device_kind: Words = LAPTOP  # formats 1 and 2 are from before tablets
    input: Words
    accommodations: Words
    measure: Words
    calibration: Words
    unscored: int  # children who finished and got no score
    norms: Norms  # over age in months
    held_out: Annotated[tuple[Band, ...], Field(min_length=1, max_length=10)]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        norms = self.norms
        sizes = {len(norms.coefficients), len(norms.covariance), *map(len, norms.covariance)}
        shaped = len(norms.terms) == 4 and all(0 <= each <= 6 for each in norms.terms) and sizes == {sum(norms.terms)}
        sane = 0 <= norms.youngest <= norms.oldest < 1800 and norms.scale > 0 and min(norms.terms[:2], default=0) > 0
        sane = sane and norms.possible.step >= 0
        if not (shaped and sane and self.measure in MEASURES and all(abs(each) <= 20 for each in norms.coefficients)):
            raise ValueError("the curves are not as they were fitted")
        return self


class NormsFile(_Part):
    # The second adds the floor, ceiling and steps. The third is for a file with any tablet's curves, which an earlier
    # release must refuse, since it would take them for a laptop's.
    format: Literal["fextask norms 1", "fextask norms 2", "fextask norms 3"]
    name: Annotated[Words, Field(min_length=1, max_length=MAX_ID)]
    fitted: date
    version: Words
    simulated: bool
    curves: Annotated[tuple[Curves, ...], Field(min_length=1, max_length=200)]

    @property
    def title(self) -> str:
        return f'"{self.name}" (SIMULATED children)' if self.simulated else f'"{self.name}"'

    def as_bytes(self) -> bytes:
        return self.model_dump_json(indent=1).encode()


def clean_name(typed: str) -> str:
    if name := clean_text(typed, "name", MAX_ID):
        return name
    raise FextaskError("The norms have no name. Give one that says whose sample it is, such as north-schools-2027.")


def path_of(name: str) -> Path:
    """Safe on every system, whatever the name."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.casefold()).strip("-")
    return user_folder() / "norms" / f"{plain}-{hashlib.sha256(name.casefold().encode()).hexdigest()[:6]}.json"


def read_norms(path: Path) -> NormsFile:
    raw = read_bytes(path, MAX_MB << 20, ".json")
    if len(raw) > MAX_MB << 20:
        raise FextaskError(f"{path} is larger than the limit of {MAX_MB} MB. Check that it is the right file.")
    try:
        return NormsFile.model_validate_json(plain_text(raw, path))
    except ValidationError as error:
        raise FextaskError(
            f"{path} is not a file of norms that this version of fextask can read, or has been edited. "
            "Ask for the file as it was saved, or upgrade fextask."
        ) from error


def installed() -> list[NormsFile]:
    """One faulty file does not hide the others."""
    found = []
    for path in sorted((user_folder() / "norms").glob("*.json")):
        with suppress(FextaskError):
            found.append(read_norms(path))
    return found


def find_norms(name_or_path: str) -> NormsFile:
    for path in (path_of(name_or_path), Path(name_or_path).expanduser()):
        if path.is_file():
            return read_norms(path)
    hint = near_match(name_or_path, names) if (names := [each.name for each in installed()]) else "None are loaded."
    raise EntryError(f'There are no norms "{name_or_path}". {hint}', command="Make some with: fextask norms fit NAME")


def require_free(name: str) -> None:
    if path_of(name).exists():
        raise EntryError(f'There are other norms called "{name}". Remove them first.', command="Or add --overwrite.")


def install(norms: NormsFile, overwrite: bool = False) -> Path:
    path = path_of(norms.name)
    if not overwrite and norms not in installed():
        require_free(norms.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, norms.as_bytes(), overwrite=True)
    return path


def remove(name: str) -> None:
    if not path_of(name).is_file():
        raise FextaskError(f'There are no norms "{name}". They may have been removed already.')
    path_of(name).unlink()
    path_of(name).with_suffix(".html").unlink(missing_ok=True)
