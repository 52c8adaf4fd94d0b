"""Where a session is shown, and where its markers go."""

from dataclasses import dataclass

from fextask.stages.window.markers import NO_PORTS, MarkerPorts


@dataclass(frozen=True)
class Screen:
    windowed: bool = False
    number: int = 0  # 0 is the main screen
    ports: MarkerPorts = NO_PORTS
