"""What a request looked like before it passed through the site's proxy."""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]
Address = IPv4Address | IPv6Address


def public_request(get_response: View) -> View:
    """In production, gives every later reader the client's address and scheme, and the site's public name."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.MVSIM_SITE_URL:
            if _is_trusted(parsed_address(request.META.get("REMOTE_ADDR", ""))):
                _believe_forwarded_headers(request)
            request.get_host()  # Refuses a name that is not ours.
            # Links, mail and QR codes are built from this, whatever the proxy calls the server.
            request.META["HTTP_HOST"] = settings.MVSIM_SITE_URL.removeprefix("https://")
        return get_response(request)

    return middleware


def parsed_address(text: str) -> Address | None:
    text = text.strip()
    # Some load balancers add the client's port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def _is_trusted(address: Address | None) -> bool:
    return address is not None and any(address in network for network in settings.MVSIM_TRUSTED_PROXY)


def _believe_forwarded_headers(request: HttpRequest) -> None:
    if request.META.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip().lower() == "https":
        request.META["wsgi.url_scheme"] = "https"
    # Each proxy adds its peer on the right. Entries left of the first untrusted address may be forged.
    for hop in reversed(request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        if (address := parsed_address(hop)) is None:
            break
        request.META["REMOTE_ADDR"] = str(address)
        if not _is_trusted(address):
            break
