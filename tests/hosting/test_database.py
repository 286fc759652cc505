"""Campaigns in PostgreSQL: permissions, URLs, shared connections, poolers and dead connections."""

import os
import select
import socket
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from ledger.campaign import Campaign
from ledger.core.refusals import Conflict
from ledger.store import locate
from tests.hosting.conftest import command, free_port, page, running
from tests.support.driver import Driver, ledger

psycopg = pytest.importorskip("psycopg")

PGBOUNCER = """
[databases]
* = host={url.hostname} port={url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 2
"""


@pytest.fixture
def role(club):
    """Return a function that creates a database user, and returns a URL that logs in as them."""
    names = []
    url = urlsplit(club)
    with psycopg.connect(club, autocommit=True) as admin:

        def make(limit=-1):
            name = f"gm@{uuid.uuid4().hex}"
            names.append(name)
            admin.execute(f"CREATE ROLE \"{name}\" LOGIN PASSWORD 'a+b' CONNECTION LIMIT {limit}")
            return f"postgresql://{url.hostname}:{url.port}{url.path}?user={name}&password=a+b"

        admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        yield make
        for name in names:
            admin.execute(f'DROP OWNED BY "{name}"; DROP ROLE "{name}"')


def test_the_grants_that_the_hints_give_are_enough_and_so_is_one_connection(club, role):
    with psycopg.connect(club, autocommit=True) as admin:
        for name, right in (("first", "CREATE ON SCHEMA"), ("second", "SELECT, INSERT")):
            url = f"{role(limit=1)}&campaign={name}"
            grant = "GRANT " + ledger("new T", url).said.partition("GRANT ")[2]
            assert right in grant
            admin.execute(grant)
            assert Driver(url).given("new T", "gain fear")["fear"] == 1


def test_a_url_means_what_it_does_to_psql(club, monkeypatch):
    from ledger.store.postgres import DatabaseLocation

    url = urlsplit(club)
    Path("services").write_text(
        f"[club]\nhost={url.hostname}\nport={url.port}\ndbname={url.path[1:]}\n"
        f"user={url.username}\npassword={url.password}\n",
        encoding="utf-8",
    )
    monkeypatch.setenv("PGSERVICEFILE", str(Path("services").absolute()))
    Driver(f"postgresql://?service=club&campaign={quote('a b&c')}").when("new T")
    assert ledger("campaigns", "postgresql://?service=club").said == "a b&c"
    assert DatabaseLocation(f"{club}/a?ssl=true").options["sslmode"] == "require"
    assert "***" not in ledger("status", "postgresql://a@b@c/d").said


def test_the_campaigns_of_a_process_share_its_connections(club):
    with ExitStack() as stack, psycopg.connect(club, autocommit=True) as admin:
        others = "FROM pg_stat_activity WHERE datname = current_database() AND backend_type"
        others += " = 'client backend' AND pid <> pg_backend_pid()"
        campaigns = [stack.enter_context(Campaign.create(f"{club}/{n}", "T")) for n in range(24)]
        for _ in range(2):
            with ThreadPoolExecutor(24) as threads:
                list(threads.map(lambda campaign: campaign.run("dice d6"), campaigns))
            ended = admin.execute(f"SELECT pg_terminate_backend(pid) {others}").fetchall()
            assert 0 < len(ended) <= 10
        campaigns.pop().close()
        assert {campaign.entry().n for campaign in campaigns} == {3}


def test_all_works_through_pgbouncer_in_transaction_mode(club, start, client):
    url = urlsplit(club)
    port = free_port()
    settings = {
        "settings": PGBOUNCER.format(url=url, port=port),
        "users": f'"{url.username}" "{url.password}"\n',
    }
    pooled = club.replace(f"@{url.hostname}:{url.port}/", f"@127.0.0.1:{port}/")
    # It refuses to run as root.
    user = ["-u", "nobody"] if os.name == "posix" and not os.getuid() else []
    with running("pgbouncer", ["-q", *user, "settings"], settings, port):
        table = Driver(f"{pooled}/ash").given("new Ash", "add Mira --hp 6", "roll mira", "undo")
        served = start("serve", "--all", pooled)
        with page(client, served.links["ash"]) as shows:
            assert command(client, served.links["ash"], "gain fear").is_success
            table.when("note through the pooler")
            assert shows("through the pooler")
        assert table.json("verify")["entries"] == 6
        with psycopg.connect(pooled) as other:
            assert other.execute("SHOW lock_timeout").fetchone() == ("0",)
        served.stop()


class Relay:
    """Passes connections on to the scratch server, until it is told to go silent on them."""

    def __init__(self, url):
        self._server = (url.hostname, url.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._peers = {}
        self._muted = set()
        self._is_open = True
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def go_silent(self, *, only_answers):
        # The ends alternate: a client's, then the server's for that client.
        ends = list(self._peers)
        self._muted.update(ends[1::2] if only_answers else ends)

    def close(self):
        self._is_open = False
        self._thread.join()
        for end in (self._listener, *self._peers):
            end.close()

    def _run(self):
        ended = set()
        while self._is_open:
            open_ends = [self._listener, *self._peers.keys() - ended]
            readable, _, _ = select.select(open_ends, [], [], 0.05)
            for end in readable:
                if end is self._listener:
                    client = end.accept()[0]
                    server = socket.create_connection(self._server)
                    self._peers |= {client: server, server: client}
                elif not (data := end.recv(65536)):
                    ended |= {end, self._peers[end]}
                elif end not in self._muted:
                    self._peers[end].sendall(data)


@pytest.fixture
def relayed(club, monkeypatch):
    """Return a relay, and a campaign's URL that goes through it."""
    monkeypatch.setattr("ledger.store.postgres_connection.SILENCE_SECONDS", 1)
    Driver(f"{club}/ash").when("new Ash")
    url = urlsplit(club)
    with closing(Relay(url)) as relay:
        yield (
            relay,
            club.replace(f"@{url.hostname}:{url.port}/", f"@127.0.0.1:{relay.port}/") + "/ash",
        )


def test_play_goes_on_over_a_new_connection_when_the_open_ones_go_silent(relayed):
    relay, url = relayed
    with ExitStack() as stack:
        campaigns = [stack.enter_context(Campaign.open(url)) for _ in range(4)]
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda campaign: campaign.run("note before"), campaigns))
        relay.go_silent(only_answers=False)
        assert campaigns[0].run("note after").entry.n == 6


def test_a_write_whose_answer_is_lost_is_made_once(relayed, monkeypatch):
    from ledger.store.postgres_recorder import Recorder

    relay, url = relayed
    insert = Recorder.insert_events

    def insert_unanswered(recorder, events):
        relay.go_silent(only_answers=True)
        insert(recorder, events)

    monkeypatch.setattr(Recorder, "insert_events", insert_unanswered)
    with Campaign.open(url) as campaign:
        assert campaign.run("note once").entry.n == 2
        assert campaign.entry().n == 2


def test_the_system_is_asked_to_find_dead_connections_unless_the_url_says_otherwise(club):
    options = locate(f"{club}/ash?keepalives_idle=99").options
    assert options["keepalives_idle"] == "99"
    assert options["tcp_user_timeout"] == 25_000


def test_the_text_of_a_write_that_loses_a_race_holds_none_of_its_entry(club):
    """PostgreSQL writes a failed statement's text to its log, so that must hold no secret."""
    url = Driver(f"{club}/ash").given("new Ash").location
    with psycopg.connect(club, autocommit=True) as admin, closing(locate(url).open()) as store:
        with pytest.raises(Conflict):
            store.append([("entries", 1, b"zzyzx")])
        inserts = "SELECT query FROM pg_stat_activity WHERE datname = current_database()"
        [(text,)] = admin.execute(f"{inserts} AND pid <> pg_backend_pid() AND query ~ 'INSERT'")
    assert b"zzyzx".hex() not in text
    assert "zzyzx" not in text
    assert "$1" in text
