"""Adding and deleting sections."""

from courseaffils.models import Course
from django.db import transaction
from django.utils.translation import gettext as _

from main.models import CourseSection, Offering
from main.models.games import new_seed
from main.people.enrolment import default_section
from main.people.students import move_games

MOST_SECTIONS = 200


@transaction.atomic
def add_section(course: Course, name: str) -> CourseSection:
    """It offers what the default section does, with luck of its own."""
    section = CourseSection.objects.create(course=course, name=name)
    offerings = list(default_section(course).offerings.all())
    for offering in offerings:
        offering.pk, offering.section, offering.seed = None, section, new_seed()
    Offering.objects.bulk_create(offerings)
    return section


def why_kept(section: CourseSection) -> str:
    """Why the section cannot be deleted, or nothing if it can."""
    if section.is_default:
        return _("This is the default section, which holds every student who is in no other. You can rename it.")
    if section.games.filter(is_practice=False).exists():
        return _(
            "This section has games. Move its students to another section first, and their games go with them. "
            "The games of students who were removed from the course stay here."
        )
    return ""


@transaction.atomic
def delete_section(section: CourseSection) -> None:
    default = default_section(section.course)
    default.students.add(*section.students.all())
    move_games(section.games.filter(is_practice=True), default)
    section.delete()
