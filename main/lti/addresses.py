"""Which addresses a platform may have."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

# Stricter than any URL parser, so that no two of them can disagree about the host.
_ADDRESS = re.compile(
    r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?(?:[/?][!-\[\]-~]*)?", re.IGNORECASE | re.ASCII
)
_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}" + (f":{self.port}" if self.port != _PORTS[self.scheme] else "")

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            return ip_address(self.host.strip("[]")).is_loopback
        return self.host == "localhost"


def origin_of(url: str) -> Origin | None:
    """None unless it is an HTTPS address, or an HTTP one on loopback."""
    if not (parts := _ADDRESS.fullmatch(url)):
        return None
    scheme = parts[1].lower()
    origin = Origin(scheme, parts[2].lower(), int(parts[3] or _PORTS[scheme]))
    return origin if 0 < origin.port < 65536 and (scheme == "https" or origin.is_loopback) else None


def origins_of(urls: list[str]) -> set[Origin]:
    return {origin for url in urls if (origin := origin_of(url))}
