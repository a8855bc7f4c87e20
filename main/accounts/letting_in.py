"""Letting in a student for whom no teacher can make a password link.

A link opens a whole account, so it is refused for one that reaches beyond its maker's courses. Their teacher can
always give them an account that does not.
"""

from itertools import count

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from main.accounts.merging import Joining, comes_from_lms, join, section_in
from main.models import Invitation, RosterEntry
from main.people.enrolment import enrol
from main.people.password_links import links_for
from main.people.second_accounts import Account
from main.people.students import admit
from main.rosters.planning import is_unclaimed
from main.rosters.students import LONGEST_USERNAME, split_name


def why_not(course: Course, account: Account) -> str:
    if comes_from_lms(course, account):
        return _("They come in through this course’s link in the LMS, so they need no password here.")
    if account.is_campus:
        return _("They use campus sign-in, so they need no password here.")
    return "" if account.user.is_active else _("Their account has been switched off. Only an admin can change that.")


@transaction.atomic
def let_in(course: Course, account: Account, teacher: User) -> User:
    """The student's account in the course from now on, for which the teacher can make a link."""
    user = account.user
    if account.is_member and _can_make_link(course, user, teacher):
        return user
    if not account.is_member and _adopt(course, account, teacher):
        return user
    separate = User.objects.create_user(_free_username(user.username))
    _describe(separate, account)
    enrol(separate, section_in(course, account))
    join(Joining(course, Account(separate, None, is_member=True), account), teacher)
    return separate


def _can_make_link(course: Course, user: User, teacher: User) -> bool:
    return not links_for(User.objects.filter(pk=user.pk), course, teacher)[0].refusal


def _adopt(course: Course, account: Account, teacher: User) -> bool:
    """Admit an account that a roster made, that nobody has used, and that no other teacher has or is waiting for."""
    user = account.user
    elsewhere = Invitation.objects.filter(user=user).exclude(course__faculty_group__user=teacher)
    if not (is_unclaimed(user) and user.roster_entries.filter(made_account=True).exists()) or elsewhere.exists():
        return False
    # A joining may have given it games that someone played under another account, and an LMS may yet sign in to it.
    if user.games.exclude(course=course).exists() or hasattr(user, "lms_identity"):
        return False
    with transaction.atomic():
        admit(user, section_in(course, account))
        if not _can_make_link(course, user, teacher):
            transaction.set_rollback(True)
            return False
    # Whoever wrote the other roster chose its address, may correct it, and could reset its password through it.
    _describe(user, account)
    user.roster_entries.update(made_account=Q(course=course))
    return True


def _describe(user: User, account: Account) -> None:
    """Give the user the name and address that the course has for the account."""
    if account.is_member:
        user.first_name, user.last_name = account.user.first_name, account.user.last_name
    else:
        user.first_name, user.last_name = split_name(account.entry.name if account.entry else "")
    user.email = (account.entry and account.entry.email) or account.email
    user.save(update_fields=["first_name", "last_name", "email"])


def _free_username(taken: str) -> str:
    stem = taken.partition("@")[0][: LONGEST_USERNAME - 10]
    names = (f"{stem}-{number}" for number in count(2))
    return next(
        name
        for name in names
        if not User.objects.filter(username__iexact=name).exists()
        and not RosterEntry.objects.filter(username__iexact=name).exists()
    )
