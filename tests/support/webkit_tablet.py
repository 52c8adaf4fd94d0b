"""The player in WebKitGTK, which has Safari's engine, driven by plain WebDriver. Its pointer is a mouse."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from tests.support.chromium_tablet import OVERHEARING
from tests.support.young_child import PATIENCE_S, until

_MIDDLE_OF_BUTTON = """(() => {
  const named = (each) => (each.getAttribute("aria-label") ?? each.textContent) === NAME;
  const button = [...document.querySelectorAll("button")].find(named);
  if (!button) return null;
  const box = button.getBoundingClientRect();
  const middle = [box.x + box.width / 2, box.y + box.height / 2];
  return button.contains(document.elementFromPoint(...middle)) ? middle : null;
})()"""


class DriverError(Exception):
    pass


class WebKitTablet:
    def __init__(self, port):
        self._port = port
        self._session = ""
        until(self._is_listening, "WebKitWebDriver")
        started = self._send("POST", "", capabilities={})
        self._session = f"/{started['sessionId']}"
        self._send("POST", "/window/rect", x=0, y=0, width=1024, height=768)

    def go_to(self, address):
        self._send("POST", "/url", url=address)

    def reload(self):
        self._send("POST", "/refresh")

    def overhear(self):
        """Call this after each load of the page."""
        self._send("POST", "/execute/sync", script=OVERHEARING, args=[])

    def evaluate(self, expression):
        return self._send("POST", "/execute/sync", script=f"return {expression}", args=[])

    def waits_for(self, expression):
        def is_true():
            with suppress(DriverError):  # the player reloads itself once it is installed
                return self.evaluate(expression)

        until(is_true, expression)

    def shows(self, text):
        self.waits_for(f"document.body.innerText.includes({json.dumps(text)})")

    def leave_goodbye(self):
        """On a slow machine it may leave by itself first."""
        self.waits_for("!!document.querySelector('[aria-label=Back], .children')")
        self.evaluate("document.querySelector('[aria-label=Back]')?.click()")

    def tap(self, name):
        self.touch(*until(lambda: self.evaluate(_MIDDLE_OF_BUTTON.replace("NAME", json.dumps(name))), name))

    def touch(self, x, y):
        steps = [
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self._send("POST", "/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def _send(self, method, path, **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)
        try:
            connection.request(method, f"/session{self._session}{path}", json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise DriverError(value)
        return value


@contextmanager
def webkit_tablet(xvfb):
    assert shutil.which("WebKitWebDriver"), "WebKit is missing. On Debian: sudo apt-get install webkit2gtk-driver"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Safari turns SharedArrayBuffer on for an isolated page. WebKitGTK must be told to.
    environment = xvfb.env | {"JSC_useSharedArrayBuffer": "1"}
    driver = subprocess.Popen(["WebKitWebDriver", f"--port={port}"], env=environment, start_new_session=True)
    try:
        yield WebKitTablet(port)
    finally:
        os.killpg(driver.pid, signal.SIGKILL)  # with the browser that it started
        driver.wait()
