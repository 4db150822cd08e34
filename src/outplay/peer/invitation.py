"""The code that a host hands to a friend: where to call, whom to expect, and a secret.

After the word "outplay" come these bytes in Crockford's base 32:

    length  version  key  secret  mode  size  relay  address...      CRC-32
      2        1      32    16     1     1    size   4|6, IP, port      4
"""

import base64
import ipaddress
import re
import unicodedata
import zlib
from dataclasses import dataclass
from typing import Literal, TypeAlias
from urllib.parse import urlsplit

from outplay.errors import InvalidInput, printable

Mode: TypeAlias = Literal["direct", "public", "relay"]
"""No relay; the relays and the directory of iroh's makers; one relay that the user names."""

MODES: tuple[Mode, ...] = ("direct", "public", "relay")
MAX_ADDRESSES = 8
MAX_TEXT = 10_000

_VERSION = 1
_PREFIX = "outplay"
_SHORTEST = 57
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_WRITE = str.maketrans(_STANDARD, _ALPHABET, "=")
_READ = str.maketrans(_ALPHABET, _STANDARD)
_LOOKALIKES = str.maketrans("oil", "011")
_AGAIN = "Ask your friend to copy it again, whole."


class CutShort(InvalidInput):
    """The text may be the beginning of a code."""


@dataclass(frozen=True)
class Address:
    """An IP address and a UDP port."""

    ip: ipaddress.IPv4Address | ipaddress.IPv6Address
    port: int

    @staticmethod
    def parse(text: str) -> "Address":
        """Read `10.0.0.5`, `10.0.0.5:4433`, `::1`, `[::1]:4433`, or a port alone."""
        plain = text.strip().replace("localhost", "127.0.0.1")
        found = (
            re.fullmatch(r"():?(\d{1,5})", plain)
            or re.fullmatch(r"\[(.+)\](?::(\d{1,5}))?", plain)
            or re.fullmatch(r"([^:]+):(\d{1,5})", plain)
        )
        ip, port = (found[1] or "0.0.0.0", int(found[2] or 0)) if found else (plain, 0)
        try:
            if port < 2**16:
                return Address(ipaddress.ip_address(ip), port)
        except ValueError:
            pass
        raise InvalidInput(
            f'"{printable(text)}" is not an address. Write 10.0.0.5, 10.0.0.5:4433 or 4433.'
        )

    def __str__(self) -> str:
        return f"{self.ip}:{self.port}" if self.ip.version == 4 else f"[{self.ip}]:{self.port}"


@dataclass(frozen=True)
class Route:
    """Which outside services may be used."""

    mode: Mode
    relay: str = ""


def relay_url(text: str) -> str:
    """A relay's URL, checked."""
    url = text.strip()
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not (sound and re.fullmatch("[!-~]{1,200}", url)):
        raise InvalidInput(
            f'"{printable(text)}" is not a relay\'s URL. Write one like https://relay.example.org'
        )
    return url


@dataclass(frozen=True)
class Invitation:
    key: bytes
    """The host's public key."""
    secret: bytes
    route: Route
    addresses: tuple[Address, ...]

    @property
    def code(self) -> str:
        relay = self.route.relay.encode()
        body = bytes([_VERSION, *self.key, *self.secret, MODES.index(self.route.mode), len(relay)])
        body += relay
        for address in self.addresses:
            body += bytes([address.ip.version]) + address.ip.packed + address.port.to_bytes(2)
        body = (len(body) + 6).to_bytes(2) + body
        return _PREFIX + _spell(body + zlib.crc32(body).to_bytes(4, "little"))


def _spell(data: bytes) -> str:
    return base64.b32encode(data).decode().translate(_WRITE)


def _unspell(text: str) -> bytes:
    return base64.b32decode(text.translate(_READ) + "A" * (-len(text) % 8))[: len(text) * 5 // 8]


def read_code(text: str) -> Invitation:
    """The invitation in a pasted text, in any case, however wrapped, quoted or surrounded."""
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"The code is longer than {MAX_TEXT:,} characters, the limit.")
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", text).lower())
    # No code holds a "u", so the prefix cannot occur inside one.
    tails = letters.split(_PREFIX)[1:]
    if not tails:
        raise InvalidInput(
            f'"{printable(text.strip(), 30)}" is not a code. A code begins with "{_PREFIX}", '
            "and `outplay host` prints it."
        )
    errors = []
    for tail in sorted(tails, key=len, reverse=True):
        try:
            return _unpack(_checked(tail.translate(_LOOKALIKES)))
        except InvalidInput as error:
            errors.append(error)
    raise errors[0]


def _checked(text: str) -> bytes:
    """The bytes between the length and the checksum."""
    mistyped = InvalidInput(f"The code is mistyped: its checksum does not match. {_AGAIN}")
    if len(text) < 4:
        raise CutShort(f"The code is cut short. {_AGAIN}")
    size = 0 if "u" in text[:4] else int.from_bytes(_unspell(text[:4]))
    if not _SHORTEST <= size < 1024:
        raise mistyped
    width = -(-size * 8 // 5)
    if len(text) < width:
        raise CutShort(f"The code is cut short or mistyped. {_AGAIN}")
    if "u" in text[:width]:
        raise mistyped
    data = _unspell(text[:width])
    if _spell(data) != text[:width] or zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
        raise mistyped
    return data[2:-4]


def _unpack(data: bytes) -> Invitation:
    if data[0] != _VERSION:
        raise InvalidInput("The code is from another release of outplay. Install the same one.")
    try:
        mode, end = MODES[data[49]], 51 + data[50]
        relay = relay_url(data[51:end].decode()) if data[50] or mode == "relay" else ""
        addresses, rest = [], data[end:]
        while rest:
            size = {4: 4, 6: 16}[rest[0]]
            port = rest[size + 1] << 8 | rest[size + 2]
            addresses.append(Address(ipaddress.ip_address(rest[1 : size + 1]), port))
            rest = rest[size + 3 :]
        if len(addresses) > MAX_ADDRESSES or (mode == "direct" and relay):
            raise ValueError
    except (LookupError, ValueError):
        raise InvalidInput("The code was not made by outplay.") from None
    return Invitation(data[1:33], data[33:49], Route(mode, relay), tuple(addresses))
