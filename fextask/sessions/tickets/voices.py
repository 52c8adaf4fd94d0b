"""What a tablet needs of a language: the user's words, which go in the ticket, and their recordings, in a file."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from fextask.errors import FextaskError
from fextask.files.languages import (
    SECTIONS,
    SHIPPED,
    Script,
    english_script,
    language_folders,
    load_script,
    read_clip,
    script_in,
)
from fextask.sessions.line_groups import line_groups
from fextask.stages.browser.ticket import Ticket, Words
from fextask.stages.browser.voice import LARGEST_VOICE_BYTES, Recording, Voice
from fextask.tasks.lines import AT_A_TABLE, lines_of
from fextask.wording import listed

_HEADING = "A voice for the fextask player. On each tablet, tap For adults, Add a ticket and Choose a file."


@dataclass(frozen=True)
class Hearing:
    """What a child would hear of their ticket's games."""

    every_line: bool
    needs_file: bool


def words_to_carry(script: Script) -> Words | None:
    """None if the player has them all."""
    if not script.builds_on_shipped:
        return Words.model_validate(script.sections)
    shipped = script_in(SHIPPED / script.code).lines
    corrected = {
        name: {line: words for line, words in script.sections[name].items() if words != shipped.get(line)}
        for name in SECTIONS
    }
    return Words.model_validate(corrected | {"corrections": True}) if any(corrected.values()) else None


def remarks_on_voice(script: Script) -> list[str]:
    remarks = []
    if script.own_recordings:
        remarks.append(
            f"A card cannot hold your recordings in {script.name}. Add the file of tickets to the tablet too."
        )
    lacking = [each.title for each in line_groups() if each.name != AT_A_TABLE and each.unrecorded(script)]
    if not script.recordings:
        remarks.append(
            f"{script.name} has no voice, so somebody must read the captions to a child who cannot. "
            "You can record one under Voice in the console."
        )
    elif lacking:
        remarks.append(
            f"{script.name} has lines without a recording, under {listed(lacking)}. "
            "Somebody must read those to a child who cannot."
        )
    return remarks


def hearing_of(ticket: Ticket) -> Hearing:
    """By the recordings that this laptop has now."""
    code, english = ticket.settings.language, english_script().sections
    if code not in language_folders():  # the ticket came from another laptop
        return Hearing(every_line=False, needs_file=False)
    script, needed = load_script(code), set(english["tablet"])
    for carried in ticket.protocols:
        needed.update(lines_of(carried.protocol(), english["speech"]))
    return Hearing(needed <= script.recordings.keys(), not needed.isdisjoint(script.own_recordings))


def voice_file(code: str) -> str:
    """It holds no ticket, so any family may have it."""
    script = load_script(code)
    if not script.own_recordings:
        raise FextaskError(f"You have recorded nothing in {script.name} yet. Record some lines first.")
    return f"{_HEADING}\n{_voice(script).as_text()}\n"


def packed_voices(codes: Iterable[str]) -> list[str]:
    """A line of a file for each of these languages in which the user has recorded something."""
    scripts = [load_script(code) for code in sorted(set(codes) & language_folders().keys())]
    return [_voice(script).as_text() for script in scripts if script.own_recordings]


def _voice(script: Script) -> Voice:
    from fextask.files.mp3 import as_mp3  # loads NumPy, which listing tickets need not wait for

    recordings = {
        line: Recording(mp3=base64.b64encode(as_mp3(path)).decode(), duration_ms=read_clip(path).duration_ms)
        for line, path in script.own_recordings.items()
    }
    voice = Voice(format=1, language=script.code, name=script.name, made=date.today(), recordings=recordings)
    if len(voice.model_dump_json().encode()) >= LARGEST_VOICE_BYTES:
        longest = max(recordings, key=lambda line: recordings[line].duration_ms)
        raise FextaskError(
            f"The recordings in {script.name} take more than the {LARGEST_VOICE_BYTES // 10**6} MB that a tablet "
            f'accepts. Record the long ones again under Voice, beginning with "{script.spoken[longest]}"'
        )
    return voice
