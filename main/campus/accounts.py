"""Which account a person from the campus signs in to. Sharing a name with an account gives no right to it."""

import re
import unicodedata
from itertools import count

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction

from main.campus.server import Person
from main.models import CampusIdentity, Invitation, RosterEntry
from main.people.enrolment import default_section
from main.people.students import admit, remove_students
from main.rosters.planning import is_unclaimed
from main.rosters.students import LONGEST_USERNAME


@transaction.atomic
def identity_of(person: Person) -> CampusIdentity:
    if identity := CampusIdentity.objects.select_related("user").filter(name=person.name).first():
        _fill_blanks(identity.user, person)
        return identity
    user = User.objects.filter(username=person.name).first()
    if user is None or not _is_placeholder(user):
        user = User.objects.create_user(_free_username(person.name))
    if not user.get_full_name():
        user.first_name, user.last_name = person.first_name, person.last_name
    # Whoever wrote the roster chose the address, so the campus's is the one to trust.
    user.email = person.email or user.email
    user.save()
    # A roster without usernames names people by their addresses.
    entries = RosterEntry.objects.filter(username__in=[person.name, person.email]).exclude(user=user)
    for entry in entries.select_related("course", "user"):
        _follow(entry, user)
    return CampusIdentity.objects.create(user=user, name=person.name)


def was_removed(user: User, course: Course) -> bool:
    """They were in the course once, as its roster or their games show, and have not been asked back."""
    return (
        not course.is_true_member(user)
        and not user.invitations.filter(course=course).exists()
        and (
            user.roster_entries.filter(course=course, made_account=True).exists()
            or user.games.filter(course=course).exists()
        )
    )


def _fill_blanks(user: User, person: Person) -> None:
    """A campus may begin to release an attribute after people have signed in."""
    if not user.get_full_name() and (person.first_name or person.last_name):
        user.first_name, user.last_name = person.first_name, person.last_name
        user.save(update_fields=["first_name", "last_name"])
    if not user.email and person.email:
        user.email = person.email
        user.save(update_fields=["email"])


def _is_placeholder(user: User) -> bool:
    """Whether a roster made the account and nobody has used it since."""
    return (
        is_unclaimed(user)
        and user.roster_entries.filter(made_account=True).exists()
        and not user.groups.filter(faculty_of__isnull=False).exists()
        and not user.assistantships.exists()
        and not user.invitations.of_staff().exists()
        and not CampusIdentity.objects.filter(user=user).exists()
    )


def _free_username(name: str) -> str:
    stem = re.sub(r"[^\w.@+-]", "-", unicodedata.normalize("NFKC", name))[: LONGEST_USERNAME - 10]
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(
        candidate
        for candidate in candidates
        if not User.objects.filter(username__iexact=candidate).exists()
        and (candidate == name or not RosterEntry.objects.filter(username=candidate).exists())
    )


def _follow(entry: RosterEntry, user: User) -> None:
    """Bring the user into a course whose roster names them but was matched to another account."""
    course, other = entry.course, entry.user
    if was_removed(other, course) or user.roster_entries.filter(course=course).exists():
        return
    invitation = other.invitations.filter(course=course).first()
    section = invitation.section if invitation else other.sections.filter(course=course).first()
    section = section or default_section(course)
    is_in_use = course.is_true_member(other) and not _is_placeholder(other)
    if is_in_use or (invitation and invitation.is_for_staff):
        # The other account stays in the course, though it may be the same person's.
        Invitation.objects.get_or_create(course=course, user=user, defaults={"section": section})
        return
    remove_students([other.pk], course)
    admit(user, section)
    entry.user, entry.made_account = user, False
    entry.save()
