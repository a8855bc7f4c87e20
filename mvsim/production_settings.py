"""Checks the site's public address and its proxies, so that a mistake stops the start with one line."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network

from django.core.exceptions import ImproperlyConfigured

LOOPBACK = "127.0.0.0/8,::1"


def site_url(value: str) -> str:
    """As a browser writes it in the Origin header."""
    url = value.strip().lower().rstrip("/").removesuffix(":443")
    if url and not re.fullmatch(r"https://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?", url):
        raise ImproperlyConfigured("MVSIM_SITE_URL must be https:// and a host's name, with no path after it.")
    return url


def host_of(url: str) -> str:
    return re.sub(r":\d+$", "", url.removeprefix("https://"))


def trusted_proxies(value: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(part.strip(), strict=False) for part in (value or LOOPBACK).split(",")]
    except ValueError:
        raise ImproperlyConfigured(
            "MVSIM_TRUSTED_PROXY must list addresses or networks with commas between, such as 10.0.0.5,10.1.0.0/24."
        ) from None
