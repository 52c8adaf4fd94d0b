"""The player, built and served from a folder of a plain host that sends no special headers."""

import functools
import os
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from player.building.site import site_files, write_site

FOLDER = "some/folder"


@pytest.fixture(scope="session")
def built_player(tmp_path_factory):
    """The host's root. It is built once for all of pytest's workers, so copy it before changing anything."""
    own = tmp_path_factory.getbasetemp()
    root = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "player host"
    with FileLock(root.with_suffix(".lock")):
        if not root.exists():
            write_site(site_files(), root / FOLDER)
    return root


class Host:
    """`asked` has the method and the path of every request that reached it."""

    def __init__(self, root):
        self.asked = asked = []

        class Handler(SimpleHTTPRequestHandler):
            def log_request(self, *_):
                asked.append((self.command, self.path))

            def log_message(self, *_):
                pass

        self._handler = functools.partial(Handler, directory=root)
        self._port = 0
        self._server = None

    @property
    def address(self):
        return f"http://127.0.0.1:{self._port}/{FOLDER}/"

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), self._handler)
        self._port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
        self._server = None


@contextmanager
def hosted(root):
    host = Host(root)
    host.start()
    try:
        yield host
    finally:
        host.stop()
