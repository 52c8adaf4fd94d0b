"""Find, read and write the files of courses."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from fextask.assets import shipped_folder
from fextask.children.courses.model import Course
from fextask.children.visits import check_protocols
from fextask.errors import FextaskError, near_match
from fextask.files.home import user_folder
from fextask.files.protocols import named_protocols, plain_name, without_name, write_new
from fextask.files.staging import write_whole
from fextask.files.text import read_text
from fextask.files.toml import read_toml
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.faults import validated
from fextask.tasks.games import GAMES
from fextask.tasks.protocols import load_protocol

USUAL_COURSE = "weekly"
NO_COURSE = "none"


@dataclass(frozen=True)
class LoadedCourse:
    course: Course
    protocols: Mapping[str, AnyProtocol]  # of its visits

    @property
    def training(self) -> tuple[str, ...]:
        return tuple(name for name, each in self.protocols.items() if each.purpose == "training")

    @property
    def untrained(self) -> tuple[str, ...]:
        return tuple(name for name, each in self.protocols.items() if GAMES[each.game].is_untrained)


def shipped_courses() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("courses").glob("*.toml"))}


def own_courses() -> dict[str, Path]:
    """Those in the user's data folder, where the console saves them."""
    shipped = shipped_courses()
    return {path.stem: path for path in sorted(_own_folder().glob("*.toml")) if path.stem not in shipped}


def named_courses() -> dict[str, Path]:
    return shipped_courses() | own_courses()


def _own_folder() -> Path:
    return user_folder() / "courses"


def own_path(name: str) -> Path:
    return _own_folder() / f"{name}.toml"


def find_course(name_or_path: str) -> Path:
    named = named_courses()
    if name_or_path in named:
        return named[name_or_path]
    path = Path(name_or_path).expanduser()
    if not path.is_file():
        raise FextaskError(f'There is no course or file "{name_or_path}". {near_match(name_or_path, named)}')
    return path


def load_course(name_or_path: str) -> LoadedCourse:
    path = find_course(name_or_path)
    return parse_course({"name": path.stem[:64], **read_toml(path)}, name_or_path)


def usable_courses() -> dict[str, LoadedCourse]:
    """One faulty file does not hide the others."""
    usable = {}
    for name in named_courses():
        with suppress(FextaskError):
            usable[name] = load_course(name)
    return usable


def parse_course(written: Mapping[str, Any], source: str) -> LoadedCourse:
    if isinstance(written.get("visit"), dict):
        raise FextaskError(f"{source}: write [[visit]] in double brackets, once for each visit.")
    course = validated(Course, written, source)
    protocols: dict[str, AnyProtocol] = {}
    for section in course.sections:
        try:
            protocols |= {name: named_protocol(name) for name in section.protocols if name not in protocols}
            check_protocols([protocols[name] for name in section.protocols])
        except FextaskError as error:
            raise FextaskError(f'{source}, visit "{section.name}": {error}') from error
    if course.practice:
        try:
            _check_practice(named_protocol(course.practice.protocol))
        except FextaskError as error:
            raise FextaskError(f"{source}, practice: {error}") from error
    return LoadedCourse(course, protocols)


def named_protocol(name: str) -> AnyProtocol:
    """A course knows a protocol by its name alone, both to play it and to tell that it has been played."""
    named = named_protocols()
    if name not in named:
        raise FextaskError(
            f'There is no protocol "{name}" on this computer. {near_match(name, named)}',
            command=f"A course can use the shipped ones, and those in {user_folder() / 'protocols'}.",
        )
    protocol = load_protocol(name)
    if protocol.name != name:
        raise FextaskError(f'The file of "{name}" calls it "{protocol.name}". Make the two the same.')
    return protocol


def _check_practice(protocol: AnyProtocol) -> None:
    check_protocols([protocol])
    if protocol.purpose != "training":
        raise FextaskError(f"{protocol.name} is not for training. Choose one that is, such as witch-coach.")


def free_course_name(typed: str) -> str:
    name = plain_name(typed, "spring-term")
    if name in (*named_courses(), NO_COURSE):
        raise FextaskError(f'The name "{name}" is taken. Choose another.')
    return name


def copy_course(original: str, destination: Path) -> None:
    """Comments included. The copy takes its name from its file."""
    if destination.stem in shipped_courses():
        raise FextaskError(f'"{destination.stem}" is a shipped course. Choose another name.')
    write_new(destination, without_name(read_text(find_course(original))))


def save_course(name: str, written: Mapping[str, Any]) -> None:
    """Change one of the user's own. Its comments are lost."""
    if not written["visit"]:
        raise FextaskError("No visit has a game. Give at least one, or delete the course.")
    parse_course({"name": name, **written}, "Not saved")
    write_whole(own_path(name), tomli_w.dumps(written).encode(), overwrite=True)


def delete_course(name: str) -> None:
    """Children who are on it keep their own copies."""
    if name not in own_courses():
        raise FextaskError(f'"{name}" is not one of your own courses, so it cannot be deleted.')
    own_courses()[name].unlink()
