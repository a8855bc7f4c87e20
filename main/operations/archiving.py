"""An archived course can be read but not changed."""

import logging

from courseaffils.models import Course

from main.models import CourseArchive

logger = logging.getLogger(__name__)


def archive(course: Course) -> None:
    if CourseArchive.objects.get_or_create(course=course)[1]:
        logger.info("Course archived: course=%d", course.pk)


def reopen(course: Course) -> None:
    if CourseArchive.objects.filter(course=course).delete()[0]:
        logger.info("Course reopened: course=%d", course.pk)
