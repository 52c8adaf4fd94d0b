"""A PostgreSQL server of the tests' own on loopback, and a line to it that can be cut."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

import psycopg

PASSWORD = "Tr0ub4dor@/#&3"


def _programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    assert found[-1], "PostgreSQL is missing. On Debian: sudo apt-get install postgresql"
    return Path(found[-1]).parent


class Server:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="fextask-postgres-"))
        self.owner = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root
        self.numbers = count()
        (self.folder / "password").write_text(PASSWORD)
        for path in (self.folder, self.folder / "password") if self.owner else ():
            shutil.chown(path, self.owner)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.run("initdb", "-D", "data", "-U", "admin", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "-N")
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self.run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")
        self.sql("postgres", f"CREATE ROLE lab LOGIN PASSWORD '{PASSWORD}'")

    def run(self, program, *arguments):
        env = {"LC_ALL": "C", "PGPASSWORD": PASSWORD, "PATH": os.environ["PATH"]}
        done = subprocess.run(
            [_programs() / program, *arguments], cwd=self.folder, user=self.owner, env=env, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def close(self):
        self.run("pg_ctl", "-D", "data", "-m", "immediate", "stop")
        shutil.rmtree(self.folder)

    def sql(self, database, statement):
        where = {"host": "127.0.0.1", "port": self.port, "options": "-c search_path=fextask"}
        with psycopg.connect(dbname=database, user="admin", password=PASSWORD, autocommit=True, **where) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        self.sql("postgres", f"CREATE DATABASE {(name := f'pool{next(self.numbers)}')} OWNER lab")
        return name

    def url(self, database, port=None, user="lab", password=PASSWORD):
        return f"postgresql://{user}:{quote(password, safe='')}@127.0.0.1:{port or self.port}/{database}"

    def dump(self, database):
        return self.run("pg_dump", "-h", "127.0.0.1", "-p", str(self.port), "-U", "admin", "--data-only", database)


@contextmanager
def line_to(port, cut_when):
    """Gives a port that leads to `port` for one connection, until `cut_when(all that the client has sent)`."""

    def relay():
        sent = bytearray()
        with suppress(OSError), listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as server:
            while ready := select.select([client, server], [], [], 120)[0]:
                data = ready[0].recv(65536)
                sent += data if ready[0] is client else b""
                if not data or cut_when(sent):
                    return
                (server if ready[0] is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(120)
        thread = threading.Thread(target=relay)
        thread.start()
        yield listener.getsockname()[1]
        thread.join()
