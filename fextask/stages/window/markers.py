"""Event markers for EEG and eye tracking, sent straight after the flip."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fextask.errors import FextaskError

# Promised to users' scripts: add codes, and never change one.
SHARED_CODES = {"gap": 1, "ready": 2, "chosen": 6, "feedback": 14, "lesson": 20, "pause": 21}
OTHER = 99
CONDITIONS_AFTER = 100


@dataclass(frozen=True)
class MarkerPorts:
    lsl: bool = False
    serial: str | None = None
    baud: int = 115_200


NO_PORTS = MarkerPorts()


def all_codes() -> dict[str, int]:
    from fextask.tasks.games import GAMES  # slow to load, and every command imports this module

    return SHARED_CODES | {scene: code for game in GAMES.values() for scene, code in game.markers.items()}


class Markers:
    """A device that cannot be opened is refused at once. One that fails later is dropped, and the session goes on."""

    def __init__(self, ports: MarkerPorts) -> None:
        self._senders: dict[str, Callable[[int, str], object]] = {}
        self._box: Any = None
        self._codes = all_codes()
        if ports.serial:
            self._open_serial(ports.serial, ports.baud)
        if ports.lsl:
            self._open_lsl()

    @property
    def devices(self) -> list[str]:
        return list(self._senders)

    def send(self, phase: str, trial: int) -> list[str]:
        """Returns what has just been lost: a device, or this one marker."""
        return self._send(self._codes.get(phase, OTHER), f"{phase} {trial}")

    def send_condition(self, number: int, name: str, trial: int) -> list[str]:
        return self._send(CONDITIONS_AFTER + number, f"condition {trial} {name}")

    def _send(self, code: int, text: str) -> list[str]:
        lost = []
        for device, sender in list(self._senders.items()):
            try:
                if sender(code, text) is False:
                    lost.append("marker")
            except Exception:  # drivers fail in many ways, and none of them may cost a child's data
                del self._senders[device]
                lost.append(device)
        return lost

    def close(self) -> None:
        self._senders.clear()
        if self._box is not None:
            self._box.close()

    def _open_serial(self, name: str, baud: int) -> None:
        from fextask.stages.window.trigger_box import TriggerBox

        self._box = TriggerBox.open(name, baud)
        self._senders["serial"] = lambda code, _: self._box.pulse(code)

    def _open_lsl(self) -> None:
        try:
            import pylsl

            outlet = pylsl.StreamOutlet(pylsl.StreamInfo("fextask", "Markers", 1, 0, "string", "fextask-markers"))
        except (ImportError, RuntimeError) as error:
            self.close()
            raise FextaskError(
                f"LSL is not available ({error}). Install it with: python -m pip install pylsl"
            ) from error
        self._senders["lsl"] = lambda _, text: outlet.push_sample([text])
