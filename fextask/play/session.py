"""Play one session, on any Stage and into any Recorder."""

from dataclasses import dataclass, field
from typing import Any

from fextask.play.director import Director
from fextask.play.game import Game
from fextask.play.language import Language
from fextask.play.log import State, StoredRows
from fextask.play.ports import Recorder, Stage
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Ending, Settings
from fextask.play.runner import Permission, Runner
from fextask.play.stopwatch import Stopwatch


@dataclass(frozen=True)
class SoFar:
    """What was stored of a session that is being resumed."""

    rows: StoredRows = field(default_factory=dict)
    active_ms: float = 0.0


class Session:
    """Making one replays what is stored, so a session that cannot be resumed is refused before a window opens."""

    def __init__(
        self, game: Game[Any, Any], protocol: AnyProtocol, seed: int, start: State, settings: Settings, so_far: SoFar
    ) -> None:
        self._game = game
        self._protocol = protocol
        self._settings = settings
        self._active_ms = so_far.active_ms
        self._course = game.course(protocol, seed, start, so_far.rows)

    def play(self, stage: Stage, language: Language, recorder: Recorder, permission: Permission) -> Ending:
        director = Director(stage, language, self._settings, self._protocol.patch or self._settings.patch)
        stopwatch = Stopwatch(stage.now_ms, self._active_ms)
        presenter = self._game.presenter(self._course, director, recorder, stopwatch)
        remind = presenter.trials_done > 0 and self._protocol.greet
        return Runner(presenter, director, recorder, stopwatch, permission, remind).run()
