"""Helpers that start `ledger serve`, nginx and other programs on loopback, and talk to them."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.store.conftest import database  # noqa: F401
from tests.support.driver import COMMAND
from tests.support.systems import INTERRUPTIBLE, interrupt

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off; client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:PORT; LOCATION }
}
"""


class Server:
    """`ledger serve` in a process of its own, on loopback."""

    def __init__(self, *words, program=COMMAND):
        self.port = free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.process = subprocess.Popen(
            [*program, *words, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **INTERRUPTIBLE,
        )
        self.printed = ""
        self.until("Ctrl-C")

    def until(self, text):
        """Read what the server prints, until it has printed this text."""
        while text not in self.printed:
            line = self.process.stdout.readline()
            assert line, self.printed
            self.printed += line

    @property
    def links(self):
        return dict(re.findall(r"(?m)^(\S+) +(http\S+)$", self.printed))

    def stop(self):
        interrupt(self.process)
        self.printed += self.process.communicate(timeout=20)[0]
        return self.printed


@pytest.fixture
def start():
    running = []

    def start(*words, **options):
        running.append(Server(*words, **options))
        return running[-1]

    yield start
    for server in running:
        if server.process.poll() is None:
            assert "Traceback" not in server.stop()


@pytest.fixture
def client():
    with httpx.Client(trust_env=False, timeout=20) as client:
        yield client


@pytest.fixture
def club(database):  # noqa: F811
    """Create an empty database, and return its URL."""
    import psycopg

    name = f"club_{uuid.uuid4().hex}"
    with psycopg.connect(database, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{database.rpartition('/')[0]}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running(program, options, settings, port):
    """Run an installed program until the block ends. `settings` has its files' texts, by name."""
    path = shutil.which(program, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    if path is None:
        pytest.skip(f"{program} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        for name, text in settings.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        words = [word.format(folder) for word in options]
        with subprocess.Popen([path, *words], cwd=folder) as process:
            try:
                while process.poll() is None:
                    with socket.socket() as probe:
                        if not probe.connect_ex(("127.0.0.1", port)):
                            break
                    time.sleep(0.02)
                assert process.poll() is None
                yield
            finally:
                process.kill()


@contextmanager
def nginx(port, location):
    settings = {"nginx.conf": NGINX.replace("PORT", str(port)).replace("LOCATION", location)}
    with running("nginx", ["-e", "stderr", "-p", "{}", "-c", "nginx.conf"], settings, port):
        yield


def command(client, link, line, origin=None):
    """Send a typed line, as the search box does."""
    origin = origin or re.match(r"\w+://[^/]+", link)[0]
    typed = {"id": uuid.uuid4().hex, "line": line}
    return client.post(link + "act", json=typed, headers={"Origin": origin})


@contextmanager
def page(client, link):
    """Open a page's stream. Yield a function that returns whether an update brings some text."""
    with client.stream("GET", link + "stream") as response:
        assert response.status_code == 200
        lines = response.iter_lines()

        def shows(text):
            # A keep-alive means that the server has had nothing to send for a while.
            return text in next(line for line in lines if text in line or line == "event: alive")

        assert shows("data: {")
        yield shows
