"""Row locks, which last until the transaction ends. On SQLite every transaction has the database to itself anyway."""

from courseaffils.models import Course
from django.contrib.auth.models import User


def lock_course(course_id: int) -> None:
    """Make other edits of the course wait."""
    Course.objects.select_for_update(no_key=True).filter(pk=course_id).first()


def lock_user(user_id: int) -> User:
    """Make the user's other requests wait here, such as the second of a double click."""
    return User.objects.select_for_update(no_key=True).get(pk=user_id)
