"""Keeps a model's requests away from this machine and its networks.

The check is made on the very address that a socket is about to be given. So it holds for each redirect, for
every way to spell an address, and for a name whose answer changes between two look-ups.
"""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

GLOBAL_UNICAST, NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
# Not public, though some versions of Python say so. The last is Azure's platform address.
NOT_PUBLIC = [ip_network(block) for block in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16")]


class NotPublicError(OSError):
    pass


def is_public(host: str) -> bool:
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        if address in NAT64:  # How a network with only IPv6 reaches IPv4.
            return is_public(str(IPv4Address(address.packed[-4:])))
        if address not in GLOBAL_UNICAST or address.sixtofour or address.teredo:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in NOT_PUBLIC)


def check(address: tuple[Any, ...]) -> None:
    if not is_public(address[0]):
        raise NotPublicError("its address is not public")


def public_socket(target: tuple[int, int, int, str, tuple[Any, ...]]) -> socket.socket:
    family, kind, protocol, _, address = target
    check(address)
    return socket.socket(family, kind, protocol)
