"""Adding and deleting sections."""

from courseaffils.models import Course
from django.db import transaction
from django.utils.translation import gettext as _

from main.models import Assignment, CourseSection, TermException
from main.people.enrolment import default_section, move_games

MOST_SECTIONS = 200


def add_section(course: Course, name: str) -> CourseSection:
    return CourseSection.objects.create(course=course, name=name)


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
    students = list(section.students.values_list("pk", flat=True))
    for assignment in Assignment.objects.of(section.course_id).filter(exceptions__section=section):
        _keep_terms(assignment, students, section, default)
    default.students.add(*students)
    move_games(section.games.filter(is_practice=True), default)
    # Its own assignments stay if they were played, so that faculty can still close and grade those games.
    section.offerings.filter(games__is_practice=False).update(section=default, is_visible=False)
    section.delete()


def _keep_terms(assignment: Assignment, students: list[int], old: CourseSection, new: CourseSection) -> None:
    """Turn a section's exception into one for each of its students."""
    table = assignment.terms_table()
    for student in students:
        had, gets = table.of(old.pk, student), table.of(new.pk, student)
        if changed := {name: value for name, value in had._asdict().items() if value != getattr(gets, name)}:
            TermException.objects.update_or_create(assignment=assignment, student_id=student, defaults=changed)
