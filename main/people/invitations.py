"""An existing account enters a course only by its own choice."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from main.models import CourseArchive, Invitation
from main.people.assistants import add_assistant
from main.people.enrolment import default_section
from main.people.faculty import add_teacher
from main.people.students import admit


def open_invitations(user: User) -> QuerySet[Invitation]:
    return Invitation.objects.filter(user=user).exclude(course__in=CourseArchive.objects.values("course"))


def invitations_for(user: User) -> list[Invitation]:
    """What templates/people/invitations.html shows."""
    return list(open_invitations(user).select_related("course", "section").order_by("pk"))


@transaction.atomic
def accept(invitation: Invitation) -> None:
    invitation.delete()
    if invitation.as_faculty:
        add_teacher(invitation.course, invitation.user)
    elif invitation.as_assistant:
        ids, course = invitation.assisted_sections, invitation.course
        add_assistant(course, invitation.user, None if ids is None else course.sections.filter(pk__in=ids))
    else:
        admit(invitation.user, invitation.section or default_section(invitation.course))
