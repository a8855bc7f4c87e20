"""Which account a person from a platform signs in to. Sharing a name or an address gives no right to one."""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string
from django.utils.text import slugify
from django.utils.translation import gettext as _

from main.lti.claims import Person
from main.models import LmsIdentity, LmsPlatform


def known(platform: LmsPlatform, subject: str) -> LmsIdentity | None:
    return platform.identities.select_related("user").filter(subject=subject).first()


def identity_of(platform: LmsPlatform, person: Person) -> LmsIdentity:
    identity = known(platform, person.subject) or _new_identity(platform, person)
    if details := new_details(identity, person):
        for name, value in details.items():
            setattr(identity.user, name, value)
        identity.user.save(update_fields=details)
    return identity


def _new_identity(platform: LmsPlatform, person: Person) -> LmsIdentity:
    """The username ends in random letters, so that it takes no name that a roster or the campus may bring."""
    stem = slugify(f"{person.first_name} {person.last_name}")[:40] or "lms"
    username = f"{stem}-{get_random_string(6, 'bcdfghjkmnpqrstvwxz23456789')}"
    try:
        with transaction.atomic():
            user = User.objects.create_user(
                username, person.email, first_name=person.first_name, last_name=person.last_name
            )
            return platform.identities.create(subject=person.subject, user=user, made_account=True)
    except IntegrityError:  # Another launch of theirs was quicker.
        return platform.identities.get(subject=person.subject)


def new_details(identity: LmsIdentity, person: Person) -> dict[str, str]:
    """What the platform withholds stays. Mail can reset a password, so an account with one keeps its address."""
    user = identity.user
    details: dict[str, str] = {}
    if not identity.made_account or why_barred(user):
        return {}
    if person.first_name or person.last_name:
        details |= {"first_name": person.first_name, "last_name": person.last_name}
    if person.email and not user.has_usable_password():
        details["email"] = person.email
    return {name: value for name, value in details.items() if getattr(user, name) != value}


def why_barred(user: User) -> str:
    """Why no platform may sign in to this account, or nothing if one may."""
    if not user.is_active:
        return _("Your account here has been switched off. Please ask the site’s admin.")
    # Permissions do nothing without one of these.
    if user.is_staff or user.is_superuser:
        return _("An LMS cannot sign in to an admin’s account. Use one account for teaching and another for the admin.")
    return ""
