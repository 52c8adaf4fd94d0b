"""Read a file of results, as player/src/results.ts writes it, and open its sealed parts."""

import base64
import json
import zlib
from dataclasses import dataclass
from typing import Any

import pyrage
from pydantic import ValidationError

from fextask import __version__
from fextask.errors import FextaskError
from fextask.stages.browser.journal import RESULTS_FORMAT, Results

MB = 1_000_000
LARGEST_FILE_BYTES = 100 * MB
LARGEST_PART_BYTES = 100 * MB  # one ticket's, once unpacked
LARGEST_UNPACKED_BYTES = 1000 * MB  # all of our parts together
MOST_PARTS = 2000
SEND_AGAIN = "Send the results from the tablet again: a new file repeats all that this one held."
UPGRADE = "Upgrade fextask on this laptop, then collect it again."
_GZIP = 16 + zlib.MAX_WBITS
_STEP_BYTES = 4 * MB


class Refusal(FextaskError):
    """The cause and the remedy, to follow the file's name."""


@dataclass(frozen=True)
class SealedPart:
    ticket: str
    sealed: str


@dataclass(frozen=True)
class OpenedPart:
    ticket: str
    packed: bytes
    size: int  # once unpacked


def too_large() -> Refusal:
    return Refusal(
        f"It is larger than a file of results can be: {LARGEST_FILE_BYTES // MB} MB, and once unpacked "
        f"{LARGEST_PART_BYTES // MB} MB for a ticket and {LARGEST_UNPACKED_BYTES // MB} MB in all. "
        "Check that it is the tablet's file. If it is, give the tablet new tickets, so that it leaves out what has "
        "been collected."
    )


def sealed_parts(raw: bytes) -> list[SealedPart]:
    if len(raw) > LARGEST_FILE_BYTES:
        raise too_large()
    outer = _outer(raw)
    version, parts = outer.get("format"), outer.get("parts")
    if type(version) is int and version > RESULTS_FORMAT:
        raise _newer()
    if type(version) is not int or version != RESULTS_FORMAT or not isinstance(parts, list):
        raise _damaged()
    if len(parts) > MOST_PARTS:
        raise Refusal(f"It has parts for more than {MOST_PARTS} tickets, which no tablet holds. {SEND_AGAIN}")
    for part in parts:
        if not (isinstance(part, dict) and all(isinstance(part.get(key), str) for key in ("ticket", "sealed"))):
            raise _damaged()
    if len({part["ticket"] for part in parts}) < len(parts):
        raise _damaged()
    return [SealedPart(part["ticket"], part["sealed"]) for part in parts]


def _outer(raw: bytes) -> dict[str, Any]:
    """An editor or a mail program may have saved it again, with a byte order mark or in UTF-16."""
    ends = (raw[:2000] + raw[-2000:]).replace(b"\0", b"")  # enough to refuse another kind of file without parsing it
    if b'"fextask"' in ends:
        try:
            outer = json.loads(raw)
        except (ValueError, RecursionError) as error:
            raise _damaged() from error
        if isinstance(outer, dict) and outer.get("fextask") == "results":
            return outer
    if b"#ticket=" in ends:
        raise Refusal("It holds tickets, which go to the tablet. Collect the file that the tablet sends back.")
    what = "It is not a tablet's file of results" if raw.strip() else "It is empty"
    raise Refusal(f"{what}. Choose the file that the tablet sent, whose name begins fextask-results.")


def opened(part: SealedPart, secret: str) -> OpenedPart:
    """It is measured and its checksum is tested, but it is left packed, so that a class's parts fit in memory."""
    inflater, size = zlib.decompressobj(_GZIP), 0
    try:
        sealed = base64.b64decode(part.sealed, validate=True)
        packed = rest = pyrage.decrypt(sealed, [pyrage.x25519.Identity.from_str(secret)])
        while not inflater.eof and size <= LARGEST_PART_BYTES:
            more = inflater.decompress(rest, _STEP_BYTES)
            size, rest = size + len(more), inflater.unconsumed_tail
            if not more:
                break
    except (ValueError, OSError, pyrage.DecryptError, zlib.error) as error:
        raise _damaged() from error
    if size > LARGEST_PART_BYTES:
        raise too_large()
    if not inflater.eof or inflater.unused_data:
        raise _damaged()
    return OpenedPart(part.ticket, packed, size)


def results_in(part: OpenedPart) -> Results:
    text = zlib.decompress(part.packed, _GZIP)
    try:
        results = Results.model_validate_json(text, strict=True)
    except ValidationError as error:
        if _says_it_is_newer(text):
            raise _newer() from error
        raise Refusal(f"What is sealed in it is not as the player writes it. {SEND_AGAIN}") from error
    if results.ticket != part.ticket:
        raise _damaged()
    return results


def is_later_version(version: object) -> bool:
    def numbers(text: object) -> list[int]:
        return [int(each) for each in str(text)[:40].split(".") if each.isdecimal()]

    return numbers(version) > numbers(__version__)


def _says_it_is_newer(text: bytes) -> bool:
    try:
        written = json.loads(text)
        if written["format"] > RESULTS_FORMAT:
            return True
        entries = (entry for journal in written["journals"] for entry in journal["entries"])
        return any(is_later_version(entry.get("version")) for entry in entries)
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return False


def _newer() -> Refusal:
    return Refusal(f"It comes from a newer player than this fextask, {__version__}, can follow. {UPGRADE}")


def _damaged() -> Refusal:
    return Refusal(f"It is damaged or cut short, or was changed on its way. {SEND_AGAIN}")
