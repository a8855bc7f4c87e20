"""The keys with which this site signs what it sends to platforms."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from main.models import LmsKey

KEY_BITS = 2048
OLD_KEY_STAYS = timedelta(days=7)


def current_key() -> LmsKey:
    """Made when it is first needed."""
    if key := LmsKey.objects.filter(is_current=True).first():
        return key
    private, public = generate_key_pair(KEY_BITS)
    with suppress(IntegrityError), transaction.atomic():  # Another process may have been quicker.
        LmsKey.objects.create(private_pem=private, public_pem=public)
    return LmsKey.objects.get(is_current=True)


def rotate(old_key_id: int) -> bool:
    """Sign with a new key from now on, unless that one has been replaced already."""
    private, public = generate_key_pair(KEY_BITS)
    now = timezone.now()
    with transaction.atomic():
        old = LmsKey.objects.filter(pk=old_key_id, is_current=True)
        if not old.update(is_current=False, private_pem="", published_until=now + OLD_KEY_STAYS):
            return False
        LmsKey.objects.filter(published_until__lte=now).delete()
        LmsKey.objects.create(private_pem=private, public_pem=public)
    return True


def withdraw_old_keys() -> None:
    LmsKey.objects.filter(is_current=False).delete()


def published_keys() -> QuerySet[LmsKey]:
    current_key()
    return LmsKey.objects.filter(Q(is_current=True) | Q(published_until__gt=timezone.now())).order_by("-pk")


def jwk_of(key: LmsKey) -> Mapping[str, Any]:
    return Registration.get_jwk(key.public_pem)
