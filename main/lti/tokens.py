"""Checks a launch's id_token.

PyJWT checks the signature and the times, since pylti1p3 accepts a token that never expires and allows no clock to be
off. pylti1p3 checks the message inside.
"""

import json
import time
from contextlib import suppress
from http import HTTPStatus

import jwt
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from main.lti.claims import CLAIM, Json, Message
from main.lti.client import PlatformFault
from main.lti.platform_keys import key_sets
from main.lti.refusals import Refused, misconfigured, quoted, stale
from main.models import LmsPlatform

ALGORITHMS = ("RS256", "RS384", "RS512")
CLOCK_SLACK_SECONDS = 90
LONGEST_LIFE_SECONDS = 24 * 3600
LONGEST_TOKEN = 100_000


def verified(token: str, platform: LmsPlatform, nonce: str) -> Message:
    """Raises Refused."""
    claims = _signed_claims(token, platform)
    _check_parties(claims, platform)
    if float(claims["exp"]) > time.time() + LONGEST_LIFE_SECONDS + CLOCK_SLACK_SECONDS:
        raise misconfigured("The token would last for more than a day.")
    if claims["nonce"] != nonce:
        raise stale("The token's nonce belongs to another launch.")
    message = Message(claims)
    _check_message(message)
    _check_deployment(message, platform)
    return message


def _signed_claims(token: str, platform: LmsPlatform) -> Json:
    header = _header(token)
    try:
        for keys in key_sets(platform):
            for key in keys:
                if header.get("kid") in (None, key["kid"]):
                    with suppress(jwt.InvalidSignatureError, jwt.InvalidKeyError, jwt.PyJWKError):
                        return _decode(token, jwt.PyJWK(key, header["alg"]))
    except PlatformFault as fault:
        advice = _("MVSim could not ask your LMS to confirm this link. Please click it again in a minute.")
        cause = f"The platform's keys could not be fetched from {platform.keys_url}. {fault}"
        raise Refused(advice, cause, HTTPStatus.FAILED_DEPENDENCY) from fault
    kid = quoted(header.get("kid"))
    raise misconfigured(f"The token's signature (kid {kid}) fits no key at {platform.keys_url}. Check that address.")


def _header(token: str) -> Json:
    if not 0 < len(token) <= LONGEST_TOKEN:
        raise misconfigured(f"The id_token is missing, or longer than {LONGEST_TOKEN:,} characters.")
    try:
        header = jwt.get_unverified_header(token)
    except (jwt.InvalidTokenError, ValueError, RecursionError):
        raise misconfigured("The id_token is not a JWT.") from None
    if header.get("alg") not in ALGORITHMS:
        raise misconfigured(f"The token's algorithm is {quoted(header.get('alg'))}. Have the platform use RS256.")
    return header


def _decode(token: str, key: jwt.PyJWK) -> Json:
    try:
        claims: Json = jwt.decode(
            token,
            key,
            algorithms=ALGORITHMS,
            leeway=CLOCK_SLACK_SECONDS,
            options={"require": ["iss", "aud", "sub", "exp", "iat", "nonce"], "verify_aud": False},
        )
        json.dumps([claims, float(claims["exp"])], allow_nan=False)  # They are to be stored.
    except jwt.InvalidSignatureError:
        raise
    except jwt.ExpiredSignatureError:
        raise stale("The token has expired. If every launch does, check both servers' clocks.") from None
    except jwt.ImmatureSignatureError:
        raise misconfigured("The token is dated in the future. Check both servers' clocks.") from None
    except jwt.MissingRequiredClaimError as error:
        raise misconfigured(f"The token has no {error.claim} claim.") from None
    except (jwt.InvalidTokenError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise misconfigured(f"The token is malformed: {quoted(str(error))}.") from None
    return claims


def _check_parties(claims: Json, platform: LmsPlatform) -> None:
    if claims["iss"] != platform.issuer:
        raise misconfigured(f"The token's issuer is {quoted(claims['iss'])}, not {quoted(platform.issuer)}.")
    audience = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    # With several audiences, azp must say which one the token was made for.
    party = claims.get("azp", audience[0] if len(audience) == 1 else None)
    if platform.client_id not in audience or party != platform.client_id:
        addressed = f"aud={quoted(claims['aud'])} azp={quoted(claims.get('azp'))}"
        raise misconfigured(f"The token is addressed to {addressed}, not client_id={quoted(platform.client_id)}.")


def _check_message(message: Message) -> None:
    validator = DeepLinkMessageValidator() if message.is_deep_linking else ResourceMessageValidator()
    if not validator.can_validate(message.claims):
        raise misconfigured(f"MVSim takes no message of type {quoted(message.claims.get(CLAIM + 'message_type'))}.")
    try:
        validator.validate(message.claims)
    except LtiException as error:
        raise misconfigured(f"The message is not valid LTI 1.3: {error}.") from None
    except AttributeError:
        raise misconfigured("The message is not valid LTI 1.3: a claim that must be an object is not one.") from None
    if not message.person.subject:
        raise misconfigured("The token's sub is not an ID of at most 255 printable characters.")
    if not message.context_id:
        raise Refused(_("Please open MVSim from inside one of your courses."), "The launch names no context.")


def _check_deployment(message: Message, platform: LmsPlatform) -> None:
    if not message.deployment_id:
        raise misconfigured("The token has no deployment_id claim.")
    if not platform.deployments:
        LmsPlatform.objects.filter(pk=platform.pk, deployment_ids="").update(deployment_ids=message.deployment_id)
        platform.refresh_from_db(fields=["deployment_ids"])
    if message.deployment_id not in platform.deployments:
        raise misconfigured(
            f"deployment_id={quoted(message.deployment_id)} is not registered. "
            "If it is yours, add it to the platform's deployment IDs in the admin."
        )
