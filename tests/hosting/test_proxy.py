"""Serving behind a proxy, and the limits on connections."""

import socket
from contextlib import ExitStack

import pytest

from ledger.web import connections, listeners
from ledger.web.proxy import PublicUrl
from tests.hosting.conftest import command, free_port, nginx, page
from tests.support.driver import Driver


@pytest.fixture
def party():
    return Driver().given("new Test", "add Mira --hp 6", "add Bram --hp 6")


@pytest.mark.parametrize(("folder", "stripped"), [("", ""), ("/ledger", ""), ("/ledger", "/")])
def test_behind_a_plain_proxy_pass_the_page_is_live(party, start, client, folder, stripped):
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    served = start("serve", "--public-url", f"{origin}{folder}/")
    gm = served.links["GM"]
    assert gm.startswith(f"{origin}{folder}/t/")
    with nginx(port, f"location {folder}/ {{ proxy_pass {served.origin}{stripped}; }}"):
        with page(client, served.links["Mira"]) as shows:
            assert command(client, gm, "note the gate opens").is_success
            assert shows("the gate opens")
        links = client.get(gm + "links").text
        assert served.links["Bram"] in links
        assert served.origin not in links
        assert command(client, gm, "gain fear", "http://other.example").status_code == 403


def test_a_proxy_that_was_not_named_is_explained_on_the_page_and_at_the_terminal(
    party, start, client
):
    served = start("serve")
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    gm = served.links["GM"].replace(served.origin, origin)
    with nginx(port, f"location / {{ proxy_pass {served.origin}; }}"):
        assert client.get(gm + "static/live.js", headers={"Origin": origin}).is_success
        assert client.get(gm, headers={"Origin": origin}).status_code == 403
        refused = command(client, gm, "gain fear")
    assert refused.status_code == 403
    assert "--public-url" in refused.text
    assert served.stop().count(f"came from {origin}") == 1


def test_a_name_may_be_a_proxys_and_limits_count_by_seat(party, start, client):
    served = start("serve", "--name", "table.test")
    assert command(client, served.links["GM"], "gain fear", "https://table.test:8443").is_success
    assert "--public-url" in client.get(served.links["GM"], headers={"Host": "x.test"}).text
    for busy in (served.links["Mira"] + "audit?entry=99", served.origin + "/t/none/"):
        assert any(client.get(busy).status_code == 429 for _ in range(5000))
    assert client.get(served.links["Bram"] + "audit?entry=2").is_success


def test_idle_connections_lock_nobody_out_and_a_link_opens_200_pages(party, start, client):
    connections.raise_open_file_limit()
    served = start("serve")
    path = served.links["Mira"].removeprefix(served.origin)
    with ExitStack() as stack:

        def connect():
            return stack.enter_context(socket.create_connection(("127.0.0.1", served.port), 20))

        shows = stack.enter_context(page(client, served.links["Bram"]))
        idle = [connect() for _ in range(connections.MAX_IDLE_CONNECTIONS + 20)]
        assert command(client, served.links["GM"], "note still here").is_success
        assert shows("still here")
        assert idle[0].recv(1) == b""
        pages = [connect() for _ in range(205)]
        for connection in pages:
            connection.sendall(f"GET {path}stream HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        codes = [connection.recv(12)[-3:] for connection in pages]
    assert codes.count(b"200") == 200
    assert codes.count(b"429") == 5


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_every_ipv6_address_takes_the_ipv4_links_that_are_printed():
    with listeners.listen("::", 0).socket as listening:
        assert not listening.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" table.example/ ", "https://table.example"),
        ("HTTPS://Table.Example:443/club/", "https://table.example/club"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
    ],
)
def test_a_public_url_is_read_as_a_browser_would_send_it(typed, meant):
    assert str(PublicUrl.read(typed)) == meant


def test_what_cannot_be_a_public_url_is_refused(party):
    for typed in ("''", "ftp://x.example", "https://x.example:port", "x.example/?a", "'a b'"):
        assert "https://table.example" in party.refused(f"serve --public-url {typed}")
