"""Refuses the requests that would change an archived course."""

from datetime import datetime
from typing import cast

from courseaffils.models import Course
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

REOPENING_ROUTE = "archive_course"
COPYING_ROUTE = "copy_course"


class ArchivedCourseRequest(HttpRequest):
    """A request for a page of an archived course. Templates ask whether the attribute is defined."""

    course_archived: datetime


class CourseIsArchived(PermissionDenied):
    def __init__(self, course_id: int) -> None:
        super().__init__("The course is archived.")
        self.course_id = course_id


def refuse_if_archived(request: HttpRequest, course_id: int, archived: datetime | None) -> None:
    """Refuse a request that could change an archived course, and have any other's page say that it is archived."""
    route = request.resolver_match and request.resolver_match.url_name
    if archived is None or route in (REOPENING_ROUTE, COPYING_ROUTE):
        return
    if request.method not in ("GET", "HEAD"):
        raise CourseIsArchived(course_id)
    cast(ArchivedCourseRequest, request).course_archived = archived


class RefusalPage(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, CourseIsArchived):
            return None
        teaches = Course.objects.filter(pk=error.course_id, faculty_group__user=request.user).exists()
        return render(request, "courses/refused.html", {"course_id": error.course_id, "teaches": teaches}, status=403)
