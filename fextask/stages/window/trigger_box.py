"""A serial trigger box. It holds its lines at the last byte, so each code is followed by 0."""

import threading
from contextlib import suppress

import serial

from fextask.errors import FextaskError

PULSE_S = 0.01
WRITE_LIMIT_S = 0.005  # so that a full buffer cannot hold up a trial
MOST_SLOW_WRITES = 10  # in a row, after which the box is given up


class TriggerBox:
    def __init__(self, port: serial.Serial) -> None:
        self._port = port
        self._writing = threading.Lock()
        self._reset: threading.Timer | None = None
        self._slow_writes = 0

    @classmethod
    def open(cls, name: str, baud: int) -> "TriggerBox":
        try:
            return cls(serial.Serial(name, baud, write_timeout=WRITE_LIMIT_S))  # PsychoPy's device adds a newline
        except (OSError, ValueError) as error:
            raise FextaskError(
                f"Cannot open the serial port {name}: {error}. Check its name, that no other program has it open, "
                "and on Linux that you are in the dialout group."
            ) from error

    def pulse(self, code: int) -> bool:
        """False if this one code may not have gone out. Raises if the box has failed."""
        with self._writing:
            self._reset = threading.Timer(PULSE_S, self._return_to_zero)
            try:
                self._port.write(bytes([code]))
                self._slow_writes = 0
            except serial.SerialTimeoutException:
                self._slow_writes += 1
                if self._slow_writes >= MOST_SLOW_WRITES:
                    raise
            finally:
                self._reset.start()
        return self._slow_writes == 0

    def close(self) -> None:
        if self._reset:
            self._reset.join()
        with suppress(OSError):
            self._port.close()

    def _return_to_zero(self) -> None:
        with self._writing, suppress(OSError):  # the next code finds out that the box has failed
            if threading.current_thread() is self._reset:  # or else a later code is still on the lines
                self._port.write(b"\0")
