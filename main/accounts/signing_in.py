"""Which account a typed name means, who may set a first password by mail, and what follows a sign-in."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from main.models import FixedZone, JoinedAccount
from main.people.forms import accounts_named
from main.people.password_links import has_password
from main.web import zones


def account_meant(typed: str) -> User | None:
    """By username, or else by address.

    It is settled before any password is tried. Trying one against every account with the address would either give
    uncounted guesses at them, or let one holder's sign-ins lock the others out.
    """
    named = accounts_named(typed)
    if "@" in typed and not any(map(has_password, named)):
        holders = [user for user in User.objects.filter(email__iexact=typed, is_active=True) if has_password(user)]
        # Anyone can type an address, so one that a course's roster gave counts for more.
        for is_better in (lambda user: user.groups.exists(), _has_address_from_roster):
            holders = (list(filter(is_better, holders)) or holders) if len(holders) > 1 else holders
        named = holders or named
    return named[0] if len(named) == 1 else None


def _has_address_from_roster(user: User) -> bool:
    return user.roster_entries.filter(made_account=True, email__iexact=user.email).exists()


def awaiting_password() -> QuerySet[User]:
    """Rostered students who have never signed in.

    A teacher chose their addresses, so, as with a password link, none of them may be more than a student.
    """
    is_more = (
        Q(is_staff=True)
        | Q(is_superuser=True)
        | Q(campus_identity__isnull=False)
        | Q(lms_identity__isnull=False)
        | Q(groups__faculty_of__isnull=False)
        | Q(groups__permissions__isnull=False)
        | Q(user_permissions__isnull=False)
        | Q(invitations__as_faculty=True)
        | Q(invitations__as_assistant=True)
        | Q(assistantships__isnull=False)
    )
    rostered = User.objects.filter(is_active=True, last_login=None, roster_entries__isnull=False)
    return rostered.exclude(pk__in=User.objects.filter(is_more).values("pk")).distinct()


def after_sign_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if zone := FixedZone.objects.filter(user=user).first():
        request.session[zones.SESSION_KEY] = zone.name
    left = JoinedAccount.objects.filter(former=user, course__archive=None).exclude(course__group__user=user)
    for joined in {one.course_id: one for one in left.select_related("course", "user").order_by("pk")}.values():
        text = _("Your work in %(course)s is now under the account %(name)s. If that is wrong, tell your instructor.")
        messages.info(request, text % {"course": joined.course.title, "name": joined.user.username}, fail_silently=True)
