"""Where a person appears without a foreign key that leads there."""

from collections.abc import Iterator
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db.models import Q, QuerySet

from main.models import CampusIdentity, Job
from main.tournaments.access import EVENT, TRIAL


def runs_with(user: User) -> Iterator[Job]:
    """The tournaments' runs and trials whose parameters hold an entry of theirs, even one that they later changed."""
    for job in Job.objects.filter(kind__in=(EVENT, TRIAL)).order_by("pk").iterator(chunk_size=20):
        if any(entrant.get("student") == user.pk for entrant in job.parameters["entrants"]):
            yield job


def sign_in_attempts(user: User) -> list[QuerySet[Any]]:
    """Attempts are kept under what was typed, which may be any of their names."""
    names = {user.username, user.email, *CampusIdentity.objects.filter(user=user).values_list("name", flat=True)}
    theirs = Q(pk__in=[])
    for name in names - {""}:
        theirs |= Q(username__iexact=name)
    others = User.objects.exclude(pk=user.pk).values("username")
    logs = (AccessAttempt, AccessFailureLog, AccessLog)
    return [log.objects.filter(theirs).exclude(username__in=others) for log in logs]


def admin_entries(user: User) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model
    identities = list(CampusIdentity.objects.filter(user=user))
    names = [user.username, *(identity.name for identity in identities)]
    return LogEntry.objects.filter(
        Q(content_type=kind(User), object_id=str(user.pk))
        | Q(content_type=kind(CampusIdentity), object_id__in=[str(identity.pk) for identity in identities])
        | Q(content_type=kind(CampusIdentity), object_repr__in=names)
    )


def sessions(user: User) -> QuerySet[Session]:
    keys = [one.pk for one in Session.objects.iterator() if one.get_decoded().get(SESSION_KEY) == str(user.pk)]
    return Session.objects.filter(pk__in=keys)
