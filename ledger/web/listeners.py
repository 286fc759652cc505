"""Opens listening sockets, and finds the addresses at which other devices can reach them."""

import ipaddress
import socket
from dataclasses import dataclass
from typing import NamedTuple

import ifaddr

from ledger.core.refusals import Refusal
from ledger.web import connections

LOOPBACK = "127.0.0.1"
# The ranges that home networks use, the commonest first.
HOME_NETWORKS = ("192.168.", "10.")


class Listener(NamedTuple):
    socket: socket.socket
    host: str  # as it was given to --host
    address: str  # the URL that people open, such as http://192.168.1.20:8420
    is_open: bool  # whether other machines can connect


@dataclass
class ServerAddress:
    """Where links point. `ledger app` changes `url` when the GM opens the table to the room."""

    url: str
    has_home_page: bool = False


def listen(host: str, port: int) -> Listener:
    """Open the listening socket, or refuse if this host and port cannot be used."""
    is_ipv6 = ":" in host
    is_every_ipv6_address = is_ipv6 and not host.strip(":0")
    try:
        listening_socket = socket.create_server(
            (host, port),
            family=socket.AF_INET6 if is_ipv6 else socket.AF_INET,
            backlog=connections.BACKLOG,
            # A server that listens on every address prints IPv4 links, so those must work too.
            dualstack_ipv6=is_every_ipv6_address,
        )
    except (OSError, ValueError, TypeError) as error:
        raise Refusal(
            f"cannot listen on {host}, port {port}: {error}.", "Try another --port or --host."
        ) from None
    bound_host, bound_port = listening_socket.getsockname()[:2]
    ip_address = ipaddress.ip_address(bound_host)
    if ip_address.is_unspecified:
        url_host = next(iter(network_addresses()), LOOPBACK)
    elif ip_address.version == 6:
        url_host = f"[{bound_host}]"
    else:
        url_host = bound_host
    address = f"http://{url_host}:{bound_port}"
    return Listener(listening_socket, host, address, is_open=not ip_address.is_loopback)


def network_addresses() -> dict[str, str]:
    """Map this machine's IPv4 addresses to their adapters' names, with the likeliest first."""
    adapters = {
        interface.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for interface in adapter.ips
        # ifaddr gives an IPv6 address as a tuple. Loopback and link-local ones reach no phone.
        if isinstance(interface.ip, str) and not interface.ip.startswith(("127.", "169.254."))
    }
    return {address: adapters[address] for address in sorted(adapters, key=_unlikeliness)}


def _unlikeliness(address: str) -> tuple[bool, ...]:
    # A router takes the address that ends in 1. If this machine has one, it is a virtual network's.
    return address.endswith(".1"), *(not address.startswith(each) for each in HOME_NETWORKS)
