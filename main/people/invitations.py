"""An existing account enters a course only by its own choice."""

from django.contrib.auth.models import User
from django.db import transaction

from main.enrolment import default_section
from main.models import Invitation
from main.people.faculty import add_teacher
from main.people.students import admit


def invitations_for(user: User) -> list[Invitation]:
    """What templates/people/invitations.html shows."""
    return list(Invitation.objects.filter(user=user).select_related("course", "section").order_by("pk"))


@transaction.atomic
def accept(invitation: Invitation) -> None:
    invitation.delete()
    if invitation.as_faculty:
        add_teacher(invitation.course, invitation.user)
    else:
        admit(invitation.user, invitation.section or default_section(invitation.course))
