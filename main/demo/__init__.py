"""The demo course, and its sign-in without a password."""

import ipaddress
from typing import Any

from courseaffils.models import Course
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.request import split_domain_port

from main.models.courses import create_course

ROLES = ("student", "instructor", "admin")
GROUP = "Demo accounts"
COURSE = "Demo course: Sustainable Development"
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def is_available(request: HttpRequest) -> bool:
    """Only in demo mode, to a browser on this machine that is talking to the server directly."""
    return (
        settings.MVSIM_DEMO
        and not settings.MVSIM_SITE_URL
        and is_loopback(request.META.get("REMOTE_ADDR", ""))
        and is_loopback(split_domain_port(request.get_host())[0])
        and not any(header in request.headers for header in PROXY_HEADERS)
    )


def accounts() -> QuerySet[User]:
    """Known by their group, so that a real account that happens to have such a name is never signed in."""
    return User.objects.filter(groups__name=GROUP, is_active=True)


def username(role: str) -> str:
    return f"demo-{role}"


@transaction.atomic
def install() -> Course:
    """Add what is missing. The course is known by its group's name, which outlasts a change of title."""
    group, _created = Group.objects.get_or_create(name=GROUP)
    for role in ROLES:
        if not User.objects.filter(username=username(role)).exists():
            is_admin = role == "admin"
            User.objects.create_user(
                username(role), first_name="Demo", last_name=role.capitalize(), is_staff=is_admin, is_superuser=is_admin
            ).groups.add(group)
    course: Course = Course.objects.filter(group__name__startswith=COURSE).first() or create_course(COURSE)
    for user in group.user_set.all():
        user.groups.add(course.group)
        if user.username != username("student"):
            user.groups.add(course.faculty_group)
    return course


class DemoBackend(ModelBackend):
    """Holds the sessions of demo sign-ins, so that they end when demo mode does."""

    def authenticate(self, *args: Any, **kwargs: Any) -> None:
        return None

    def get_user(self, user_id: Any) -> User | None:
        return super().get_user(user_id) if settings.MVSIM_DEMO else None
