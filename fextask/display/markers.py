"""Event markers for EEG and eye tracking, sent straight after the flip."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fextask.errors import FextaskError

# Promised to users' scripts: add codes, and never change one.
CODES = {
    **{"gap": 1, "ready": 2, "dice": 3, "delay": 4, "move": 5, "chosen": 6, "search": 7},
    **{"act": 10, "explain": 11, "solution": 12, "potion": 13, "lesson": 20, "pause": 21},
    **{"roll": 30, "throw": 31, "drop": 32, "call": 33, "reveal": 34, "gift": 35},
    **{"ask_throw": 40, "ask_judge": 41, "ask_open": 42, "ask_give": 43, "ask_guess": 44, "ask_salt": 45},
}
OTHER = 99


@dataclass(frozen=True)
class MarkerPorts:
    lsl: bool = False
    serial: str | None = None
    baud: int = 115_200


NO_PORTS = MarkerPorts()


class Markers:
    """A device that cannot be opened is refused at once. One that fails later is dropped, and the session goes on."""

    def __init__(self, ports: MarkerPorts) -> None:
        self._senders: dict[str, Callable[[str, int], object]] = {}
        self._box: Any = None
        if ports.serial:
            self._open_serial(ports.serial, ports.baud)
        if ports.lsl:
            self._open_lsl()

    @property
    def devices(self) -> list[str]:
        return list(self._senders)

    def send(self, phase: str, trial: int) -> list[str]:
        """Returns what has just been lost: a device, or this one marker."""
        lost = []
        for device, sender in list(self._senders.items()):
            try:
                if sender(phase, trial) is False:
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
        from fextask.display.trigger_box import TriggerBox

        self._box = TriggerBox.open(name, baud)
        self._senders["serial"] = lambda phase, _: self._box.pulse(CODES.get(phase, OTHER))

    def _open_lsl(self) -> None:
        try:
            import pylsl

            outlet = pylsl.StreamOutlet(pylsl.StreamInfo("fextask", "Markers", 1, 0, "string", "fextask-markers"))
        except (ImportError, RuntimeError) as error:
            self.close()
            raise FextaskError(
                f"LSL is not available ({error}). Install it with: python -m pip install pylsl"
            ) from error
        self._senders["lsl"] = lambda phase, trial: outlet.push_sample([f"{phase} {trial}"])
