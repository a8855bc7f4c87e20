"""Dynamic registration: a platform that is given a one-time link tells us its addresses, and we tell it ours.

pylti1p3's own class is not used: it sends no token for the configuration, which Canvas requires, and checks no address.
"""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from main.lti.addresses import origin_of, origins_of
from main.lti.claims import Json, identifier, object_or_empty
from main.lti.client import PlatformFault, calling, object_in
from main.lti.own_keys import current_key
from main.lti.platforms import PlatformForm
from main.lti.refusals import Refused, forbidden, quoted
from main.lti.tool import TOOL_CONFIGURATION, Tool
from main.models import LmsPlatform, LmsRegistrationLink
from main.models.lti import LONGEST_URL

PLATFORM_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-platform-configuration"
LONGEST_TOKEN = 8000
SECONDS_TO_ANSWER = 10.0
# Where the hosted products keep what all their customers share.
VENDORS = [
    "https://canvas.instructure.com",
    "https://sso.canvaslms.com",
    "https://blackboard.com",
    "https://developer.blackboard.com",
    "https://auth.brightspace.com",
]
ADDRESSES = {
    "issuer": "issuer",
    "auth_url": "authorization_endpoint",
    "token_url": "token_endpoint",
    "keys_url": "jwks_uri",
}


def usable_link(secret: str) -> LmsRegistrationLink:
    links = LmsRegistrationLink.objects.filter(used=None, expires__gt=timezone.now())
    if link := links.filter(secret=identifier(secret)).first():
        return link
    raise _spent()


def register(link: LmsRegistrationLink, tool: Tool, configuration_url: str, token: str) -> LmsPlatform:
    """Raises Refused, and the link can then be used again."""
    stored = LmsRegistrationLink.objects.filter(pk=link.pk)
    if not stored.filter(used=None).update(used=timezone.now()):
        raise _spent()
    try:
        return _save(_exchange(link, tool, configuration_url, token))
    except Exception:
        stored.update(used=None)
        raise


def _exchange(link: LmsRegistrationLink, tool: Tool, configuration_url: str, token: str) -> dict[str, Any]:
    """Gives the fields of the platform."""
    if len(token) > LONGEST_TOKEN or not (token.isascii() and token.isprintable()):
        raise _failed(f"The registration_token is not ASCII text of at most {LONGEST_TOKEN:,} characters.")
    allowed = link.service_urls.split()
    if not all(origin.is_loopback for origin in origins_of(allowed)):
        allowed += VENDORS
    _check_address("openid_configuration", configuration_url, allowed)
    current_key()  # The platform may fetch it before it answers.
    try:
        with calling(allowed, SECONDS_TO_ANSWER) as session:
            session.headers.update(
                {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
            )
            offered = object_in(session.get(configuration_url))
            for name in (*ADDRESSES.values(), "registration_endpoint"):
                _check_address(name, offered.get(name), allowed)
            family = object_or_empty(offered.get(PLATFORM_CONFIGURATION)).get("product_family_code")
            ours = tool.registration(is_canvas=family == "canvas")
            granted = object_in(session.post(offered["registration_endpoint"], json=ours))
    except PlatformFault as fault:
        raise _failed(f"{fault} {quoted(fault.body) if fault.body else ''}".strip()) from fault
    deployment = object_or_empty(granted.get(TOOL_CONFIGURATION)).get("deployment_id") or granted.get("deployment_id")
    return {
        **{field: offered[name] for field, name in ADDRESSES.items()},
        "name": link.name,
        "client_id": identifier(granted.get("client_id")),
        "deployment_ids": identifier(deployment),
        "token_audience": _audience(offered),
        "service_urls": link.service_urls,
        "is_active": True,
    }


def _audience(offered: Json) -> str:
    """Canvas gives a bare host name here, and takes its token URL as the audience."""
    audience = identifier(offered.get("authorization_server"), LONGEST_URL)
    return audience if origin_of(audience) else ""


def _check_address(name: str, address: object, allowed: list[str]) -> None:
    origin = origin_of(identifier(address, LONGEST_URL + LONGEST_TOKEN))
    if origin is None:
        raise _failed(f"The platform's {name} is missing, or is not an HTTPS address.")
    if origin not in origins_of(allowed):
        raise _failed(
            f"The platform's {name} is at {origin}. If that is your LMS, add it to the link in MVSim's admin."
        )


def _save(fields: dict[str, Any]) -> LmsPlatform:
    """It never replaces a registration, which would hand over that platform's accounts."""
    form = PlatformForm(fields)
    if not form.is_valid():
        raise _failed(f"The platform's answer cannot be used. {form.faults()}")
    try:
        with transaction.atomic():
            platform: LmsPlatform = form.save()
    except IntegrityError:
        raise _failed("That issuer and client ID are registered already.") from None
    return platform


def _failed(cause: str) -> Refused:
    return Refused(_("MVSim has not registered your LMS. The same link will work once this is put right."), cause)


def _spent() -> Refused:
    advice = _("This registration link has been used or has expired. MVSim’s admin can make another.")
    return forbidden(advice, "The registration link is missing, unknown, used or more than seven days old.")
