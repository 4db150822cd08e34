"""The names by which the server may be reached, and the one to put in an invite."""

import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

from outplay.errors import InvalidInput, printable

_EVERYWHERE = ("0.0.0.0", "::")


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def name_in(host_header: str) -> str:
    """The name without its port, or nothing if the header is more than those two."""
    try:
        parts = urlsplit(f"//{host_header}")
        _ = parts.port
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == host_header and "@" not in host_header else ""


def own_addresses() -> list[str]:
    """This machine's addresses on its networks, first those that a home or a school uses."""
    states = psutil.net_if_stats()
    found = [
        address.address
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for address in addresses
        if address.family in (socket.AF_INET, socket.AF_INET6) and not is_loopback(address.address)
    ]
    usable = (text for text in found if not ipaddress.ip_address(text).is_link_local)
    return sorted(usable, key=lambda text: (":" in text, not text.startswith(("192.168.", "10."))))


def url_of(name: str, port: int) -> str:
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def public_url(text: str) -> str:
    """What was given as `--url`, as a browser writes an origin."""
    scheme, _, rest = text.strip().rstrip("/").lower().partition("://")
    if scheme not in ("http", "https") or not name_in(rest):
        raise InvalidInput(
            f'"{printable(text)}" will not do for --url. Give a scheme and a name with no path, '
            "such as https://games.example.org."
        )
    return f"{scheme}://{rest.removesuffix(':80' if scheme == 'http' else ':443')}"


@dataclass(frozen=True)
class Site:
    """Where the server listens, and its address behind a proxy, if it has one."""

    host: str
    port: int
    url: str | None = None

    def answers_to(self, name: str) -> bool:
        """A name that is not ours is some other site's, pointed here to get at this one."""
        if is_loopback(name) or name == self.host.lower():
            return True
        if self.url and name == urlsplit(self.url).hostname:
            return True
        if self.host not in _EVERYWHERE:
            return False
        machine = socket.gethostname().lower()
        return name in (machine, f"{machine.partition('.')[0]}.local") or name in own_addresses()

    @property
    def own_url(self) -> str:
        """For a browser on this machine."""
        return url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), self.port)

    def shared_url(self, host_header: str = "localhost") -> str | None:
        """For another device, if it can reach the server."""
        if self.url:
            return self.url
        if not is_loopback(name_in(host_header)):
            return f"http://{host_header}"
        names = own_addresses() if self.host in _EVERYWHERE else [self.host]
        names = [n for n in names if not is_loopback(n) and (":" not in n or ":" in self.host)]
        return url_of(names[0], self.port) if names else None
