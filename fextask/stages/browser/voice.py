"""A voice: the user's recordings in one language, as they travel to a tablet.

It is far too large for a QR code. So it is a line of a file, after `#voice=`, alone or below a class's tickets.
"""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from fextask.errors import FextaskError
from fextask.stages.browser.packing import packed, unpacked
from fextask.stages.browser.ticket import Part

LARGEST_VOICE_BYTES = 12_000_000  # once unpacked; every line fits, at the longest that the console records


class VoiceError(FextaskError):
    """The player words each `reason` in the adult's language."""

    def __init__(self, reason: Literal["damaged", "too_large", "newer"]) -> None:
        super().__init__(f"The voice cannot be read: {reason}.")
        self.reason = reason


class Recording(Part):
    mp3: str  # in Base64
    duration_ms: Annotated[float, Field(ge=0)]  # of the original, so that a scene lasts as long as on the laptop


class Voice(Part):
    format: Literal[1]
    language: str  # its code. A tablet has one voice for each.
    name: str  # the language's
    made: date
    recordings: dict[str, Recording]  # by line

    def as_text(self) -> str:
        return f"#voice={packed(self)}"


def voices_in(text: str) -> list[Voice]:
    return [_voice(each) for each in re.findall(r"#voice=([\w-]*)", text, re.ASCII)]


def _voice(text: str) -> Voice:
    if len(text) > LARGEST_VOICE_BYTES * 4 / 3:
        raise VoiceError("too_large")
    written = unpacked(text, LARGEST_VOICE_BYTES)
    if written is None:
        raise VoiceError("damaged")
    try:
        return Voice.model_validate(written)
    except ValidationError as error:  # it is whole, so a later version wrote it
        raise VoiceError("newer") from error
