"""Play a protocol where only the standard library and pydantic can be imported, and print what was logged as JSON.

python -m tests.support.play_alone PROTOCOL_FILE SEED LANGUAGE_JSON
"""

import json
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from random import Random

PYDANTIC = {"pydantic", "pydantic_core", "annotated_types", "typing_extensions", "typing_inspection"}


class NoOtherLibrary:
    def find_spec(self, name, path=None, target=None):
        package = name.partition(".")[0]
        if package not in {*sys.stdlib_module_names, *PYDANTIC, "fextask"} and not package.startswith("_sysconfig"):
            raise ModuleNotFoundError(f"{name} is not installed here", name=name)


def play(path, seed, described):
    from fextask.play.language import Clip, Language
    from fextask.play.log import Amend, Replace
    from fextask.play.records import Settings
    from fextask.play.runner import Permission
    from fextask.play.session import Session, SoFar
    from fextask.stages.virtual.people import Person, seated
    from fextask.stages.virtual.stage import VirtualStage
    from fextask.tasks.games import GAMES, parse_protocol

    tables = defaultdict(list)

    class InMemory:
        def write(self, *changes, active_ms=None, state=None):
            for change in changes:
                rows = tables[change.table]
                if isinstance(change, Amend):
                    for row in rows:
                        if change.where.items() <= row.items():
                            row.update(change.values)
                    continue
                if isinstance(change, Replace):  # only a game of Soup is, and its number is its key
                    rows[:] = [row for row in rows if row["game"] != change.row["game"]]
                rows.append(json.loads(json.dumps(change.row)))

        def note(self, kind, trial):
            pass

        def finish(self, ending, active_ms):
            pass

    for kind in ("clips", "sounds"):
        described[kind] = {name: Clip(Path(name), duration_ms) for name, duration_ms in described[kind].items()}
    protocol = parse_protocol({"name": path.stem, **tomllib.loads(path.read_text("utf-8"))}, path.name)
    stage = VirtualStage(seated(protocol, [Person.typical()] * protocol.players, Random(seed)))
    session = Session(GAMES[protocol.game], protocol, seed, {}, Settings(), SoFar())
    ending = session.play(stage, Language(**described), InMemory(), Permission((), False, lambda: True))
    return {"status": ending.status, "tables": tables}


if __name__ == "__main__":
    sys.meta_path.insert(0, NoOtherLibrary())
    for library in ("numpy", "pandas", "scipy", "sqlalchemy"):
        try:
            __import__(library)
        except ModuleNotFoundError:
            continue
        sys.exit(f"{library} can still be imported")
    print(json.dumps(play(Path(sys.argv[1]), int(sys.argv[2]), json.loads(Path(sys.argv[3]).read_text("utf-8")))))
